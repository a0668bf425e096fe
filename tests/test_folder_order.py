"""A folder uses only those above it in its table in docs/hacking/architecture.md."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT

PAGE = (ROOT / "docs/hacking/architecture.md").read_text()
TABLES = {title: re.findall(r"^\| `(src/[\w/]+)`", PAGE.split(f"### {title}\n")[1].split("\n#")[0],
                            re.MULTILINE) for title in ("The daemon", "The libraries and tools")}
SOURCES = [path.relative_to(ROOT) for path in (ROOT / "src").rglob("*.[ch]")]


def rank(path, folders):
    """The place in the table of the nearest folder above a file, or None."""
    return next((folders.index(str(above)) for above in path.parents if str(above) in folders),
                None)


def includes(path):
    for name in re.findall(r'^#include "(.*)"', (ROOT / path).read_text(), re.MULTILINE):
        found = [each for each in (path.parent / name, Path("src", name)) if each in SOURCES]
        yield from ((name, each) for each in found[:1])


def symbols(folders):
    """Gives the source that defines each symbol, and those that each source needs."""
    defined, needed = {}, {}
    sources = {command["output"]: Path(os.path.relpath(BUILD / command["file"], ROOT))
               for command in json.loads((BUILD / "compile_commands.json").read_text())}
    objects = [each for each, source in sources.items() if rank(source, folders) is not None]
    listing = subprocess.run(["nm", "--extern-only", "--portability", "-A", *objects], cwd=BUILD,
                             check=True, capture_output=True, text=True).stdout
    for each, name, type in re.findall(r"^(.*): (\w+) ([BDRTU])", listing, re.MULTILINE):
        if type == "U":
            needed.setdefault(sources[each], []).append(name)
        else:
            defined[name] = sources[each]
    return defined, needed


def test_each_source_is_in_one_table_and_each_row_is_a_folder():
    assert [path for path in SOURCES
            if sum(rank(path, folders) is not None for folders in TABLES.values()) != 1] == []
    assert [row for folders in TABLES.values() for row in folders
            if not (ROOT / row).is_dir()] == []


@pytest.mark.parametrize("table", TABLES)
def test_a_folder_uses_only_those_above_it(table):
    folders = TABLES[table]
    defined, needed = symbols(folders)
    assert needed, "the build has no objects of these folders"
    wrong = []
    for path in SOURCES:
        if rank(path, folders) is None:
            continue
        calls = [(name, defined[name]) for name in needed.get(path, []) if name in defined]
        for name, other in [*includes(path), *calls]:
            if rank(other, folders) is None or rank(other, folders) > rank(path, folders):
                wrong.append(f"{path} uses {name}, of {other.parent}")
    assert not wrong, "\n".join(wrong)
