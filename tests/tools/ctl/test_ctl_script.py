"""blitctl run: words, comments, transactions, and life as a coprocess."""

import json
import os
import select
import subprocess

import pytest

from harness import BLITCTL, PATIENCE


def objects(blitctl):
    return {entry["name"]: entry for entry in json.loads(blitctl("list", "--json").stdout)}


@pytest.mark.parametrize("word, name", [
    ("'a b'", "a b"), ('"a b"', "a b"), (r"a\ b", "a b"), ("a'b'\"c\"", "abc"),
    (r'"\"\\\$\n"', r'"\$\n'), (r"'\'", "\\"), ("$HOME*~`x`", "$HOME*~`x`"), ("#f00", "#f00"),
    ("C# z=1", "C#"), ("'# a'", "# a"), ("a # it's a comment", "a"), ("a #\tcomment", "a"),
    ("x=1", "x=1"), ("--help", "--help"), ("a\\\nb", "ab"), ("'a\n\n# b'", "a\n\n# b"),
    ("\\\n  a", "a"),
])
def test_words(blitctl, word, name):
    blitctl("run", "-", input=f"#!/usr/bin/blitctl run\n  #it's\n\nbox {word}\n")
    assert list(objects(blitctl)) == [name]


def test_any_string_survives_quote(blitctl, rng):
    pieces = [*"'\"\\#$=- \t\r\né\ufeff", "\r\n", "# "]
    names = {"--help", "x=1"} | {"".join(rng.choices(pieces, k=8)) for _ in range(20)}
    words = [blitctl("quote", name, input=b"").stdout[:-1] for name in names]
    blitctl("run", "-", input=b"".join(b"box " + word + b"\n" for word in words))
    assert set(objects(blitctl)) == names
    shell = subprocess.run(["sh", "-c", b"printf '%s\\0' " + b" ".join(words)], capture_output=True)
    assert shell.stdout.decode().split("\0")[:-1] == list(names)


CLEAN = "# a scene\nbox a x=1 color=#f00 # red\n\nbox 'b\nc' \\\n y=2\nlist --json\n"


@pytest.mark.parametrize("script", [
    CLEAN.replace("\n", "\r\n"), "\ufeff" + CLEAN, CLEAN.replace(" ", "\t"), CLEAN.rstrip()])
def test_a_script_as_editors_save_it(blitctl, script, tmp_path):
    (tmp_path / "scene").write_bytes(script.encode())
    listed = json.loads(blitctl("run", tmp_path / "scene").stdout)
    assert [(o["name"], o["x"], o["y"]) for o in listed] == [("a", 1, 0), ("b\nc", 0, 2)]


@pytest.mark.parametrize("bad, status", [
    ("bxo b", 2), ("box 'b", 2), ("box \0", 2), ("status --jsno", 2), ("run other", 2),
    ("set nobody x=1", 1), ("box b opacity=2", 1), ("load p missing.png", 1), ("begin", 1),
    ("draw nothing clear", 1),
])
def test_a_failure_names_its_line_and_drops_the_transaction(blitctl, tmp_path, bad, status):
    (tmp_path / "scene").write_text(f"box done\ncommit\nbox \\\n lost\n{bad}\nbox late\n")
    error = blitctl("run", "scene", cwd=tmp_path, status=status).stderr
    assert error.startswith("scene:5: ") and error.count("\n") == 1
    assert list(objects(blitctl)) == ["done"]


def test_a_load_does_not_take_the_blame_for_an_earlier_line(blitctl, tmp_path):
    blitctl("screenshot", tmp_path / "a.png")
    result = blitctl("run", "-", input="set nobody x=1\nload a a.png\n", cwd=tmp_path, status=1)
    assert result.stderr.startswith("-:1: ") and "nobody" in result.stderr


@pytest.mark.parametrize("command", ["sleep 1ms", "step 0", "status", "list", "screenshot a.png"])
def test_what_commits_first_except_after_begin(blitctl, command, tmp_path):
    blitctl("run", "-", input=f"box a\n{command}\nbxo\n", status=2, cwd=tmp_path)
    blitctl("run", "-", input=f"begin\nbox b\n{command}\n", status=1, cwd=tmp_path)
    assert list(objects(blitctl)) == ["a"]


def test_commit_ends_begin(blitctl):
    blitctl("run", "-", input="begin\nbox a\ncommit\nbox b\n")
    assert "line 1" in blitctl("run", "-", input="begin\nbegin\n", status=2).stderr
    assert list(objects(blitctl)) == ["a", "b"]


def test_a_script_is_one_frame(blitctl):
    before = json.loads(blitctl("status", "--json").stdout)["frames"]
    blitctl("run", "-", input="box a\nbox b color=red\nset a x=3\n")
    assert json.loads(blitctl("status", "--json").stdout)["frames"] == before + 1


def test_names_follow_removal_within_a_transaction(blitctl):
    blitctl("run", "-", input="box a x=1\nremove a\nbox a\nset a y=2\n")
    assert [(o["x"], o["y"]) for o in objects(blitctl).values()] == [(0, 2)]
    script = "group g\nbox child parent=g\nremove g\nset child x=1\n"
    assert blitctl("run", "-", input=script, status=1).stderr.startswith("-:4: ")


def test_a_long_script(blitctl):
    lines = [f"box b{i} width=1 height=1" for i in range(100)]
    lines += [f"set b{i % 100} x={i}" for i in range(100_000)]
    blitctl("run", "-", input="\n".join(lines))
    assert [o["x"] for o in objects(blitctl).values()] == list(range(99_900, 100_000))


@pytest.fixture
def coprocess(daemon):
    with subprocess.Popen([BLITCTL, "--socket", daemon.socket, "--reconnect", "50ms", "run", "-"],
                          bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process
        process.kill()


def ask(process, lines):
    process.stdin.write(f"{lines}\nlist --json\n".encode())
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer"
    return json.loads(process.stdout.readline())


def test_a_coprocess_answers_at_once_and_looks_names_up_afresh(blitctl, coprocess):
    assert ask(coprocess, "box a x=1")[0]["x"] == 1
    blitctl("run", "-", input="remove a\ncommit\ngroup a\n")
    assert [(o["kind"], o["x"]) for o in ask(coprocess, "set a x=2")] == [("group", 2)]


def test_a_coprocess_holds_no_replaced_picture(daemon, coprocess, tmp_path):
    def held():
        with open(f"/proc/{coprocess.pid}/maps") as maps:
            return maps.read().count("memfd:"), len(os.listdir(f"/proc/{coprocess.pid}/fd"))

    daemon.ctl("screenshot", tmp_path / "a.png")
    ask(coprocess, f"image a {tmp_path}/a.png")
    before = held()
    for _ in range(20):
        ask(coprocess, f"image a {tmp_path}/a.png")
    assert held() == before


def test_losing_the_daemon_is_status_3(daemon, coprocess):
    ask(coprocess, "box a")
    daemon.kill()
    coprocess.stdin.write(b"commit\n")
    assert coprocess.wait(PATIENCE) == 3


@pytest.mark.parametrize("script", [b"# two boxes\rbox a\rbox b\r", b"remove a\rremove b\r"])
def test_lines_that_end_in_a_carriage_return_are_not_taken_for_one(blitctl, script):
    assert b"LF or CRLF" in blitctl("run", "-", input=script, status=2).stderr


def test_joined_scripts_may_each_have_a_byte_order_mark(blitctl):
    script = "\ufeffbox a\r\n\ufeff# more\r\ntext b '\n\ufeff'\r\nlist --json"
    a, b = json.loads(blitctl("run", "-", input=script).stdout)
    assert (a["name"], b["text"]) == ("a", "\n\ufeff")
