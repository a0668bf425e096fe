"""fill.py PAGE.scd [BODY.md]: prints a man page's source, with Markdown in place of `; body`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^```.*?^```$|(?:^[^\n]+\n?)+", re.MULTILINE | re.DOTALL)


def escape(text: str) -> str:
    return re.sub(r"([\\*_+])", r"\\\1", text)


def inline(text: str) -> str:
    """One line of scdoc: code in bold, emphasis underlined, and links as their words."""
    text = re.sub(r"\[([^][]+)\]\([^()]+\)", r"\1", " ".join(text.split()))
    parts = re.split(r"`([^`]+)`|\*+([^*`]+)\*+", text)
    marks = ("", "*", "_")
    line = "".join(
        marks[i % 3] + escape(part) + marks[i % 3] for i, part in enumerate(parts) if part)
    return re.sub(r"^(?=[-#;:|\[\]])", r"\\", line)


def table(block: str) -> Iterator[str]:
    """Each row as a term and its description, since a terminal is too narrow for the columns."""
    heads, _, *rows = (
        [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        for line in block.splitlines())
    for term, *cells in rows:
        lines = [
            inline(cell if len(cells) == 1 or head == "Meaning" else f"{head}: {cell}")
            for head, cell in zip(heads[1:], cells) if cell]
        title = f"{heads[0]} {term}" if term.isdigit() else term
        yield inline(title) + "\n\t" * bool(lines) + "++\n".join(lines)


def convert(markdown: str) -> Iterator[str]:
    for block in BLOCK.findall(markdown):
        if block.startswith("```"):
            yield re.sub(r"^```\w+", "```", block).replace("\\", "\\\\")
        elif block.startswith("# "):
            yield "# DESCRIPTION"
        elif block.startswith("#"):
            level, title = block.strip().replace("`", "").split(" ", 1)
            yield f"# {title.upper()}" if level == "##" else f"## {title}"
        elif block.startswith("|"):
            yield from table(block)
        elif match := re.match(r"- |1\. ", block):
            items = re.split(r"^(?:-|\d+\.) ", block, flags=re.MULTILINE)[1:]
            yield "\n".join(f"{match[0][-2:]}{inline(item)}" for item in items)
        else:
            yield inline(block)


def main() -> None:
    page, *body = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])
    filled = page.replace("; body", "\n\n".join(convert("".join(body))))
    sys.stdout.buffer.write(filled.encode())


if __name__ == "__main__":
    main()
