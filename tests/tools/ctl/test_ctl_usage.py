"""The command line: help, exit status, and what a mistake is told."""

import os
import re
import shlex

import pytest
from PIL import Image

from harness import BLITCTL
from harness.daemon import run


@pytest.fixture
def alone(socket_folder):
    """blitctl with no daemon, and not waiting for one."""
    return lambda *words, **options: run(
        BLITCTL, "--reconnect", "0", *words, socket=socket_folder / "none.sock", **options)


@pytest.mark.parametrize("command, hint", [
    ("", "--help"),
    ("--sockte x box a", "'--socket'"),
    ("--socket", "needs a path"),
    ("--sock x box a", "unknown option '--sock'"),
    ("list --user 0", "before the command"),
    ("run --keep-going -", "'--keep-going' was taken for the first argument"),
    ("bxo a", "did you mean 'box'"),
    ("frobnicate", "screenshot, status"),
    ("sprite a", "usage: sprite NAME SURFACE"),
    ("set a", "usage: set NAME KEY=VALUE"),
    ("box ''", "name is empty"),
    ("box a colour=red", "did you mean 'color'"),
    ("box a crop=0,0,1,1", "blend, color"),
    ("box a red", "KEY=VALUE"),
    ("box a color=gren", "color: unknown colour 'gren'; did you mean 'green'"),
    ("box a color=#12345", "#rrggbb"),
    ("box a anchor=centre", "did you mean 'center'"),
    ("box a keep=forever", "off, restart or reboot"),
    ("box a visible=maybe", "on or off"),
    ("box a x=1,5", "x: '1,5' is not a length"),
    ("box a x=50%20", "100%-20"),
    ("box a x=0x10", "not a length"),
    ("box a opacity=nan", "not a number"),
    ("box a z=1.5", "not a whole number"),
    ("box a clip=1,2,3", "X,Y,W,H"),
    ("box a --socket=x", "before the command"),
    ("surface s 4 4 format=ARGB888", "did you mean 'ARGB8888'"),
    ("surface s 4 4 x=1", "keep, format, palette"),
    ("draw s lien 0 0 1 1", "did you mean 'line'"),
    ("draw s line 0 0 1", "X0 Y0 X1 Y1"),
    ("draw s pixel 0 0 stroke=2", "'stroke' does not suit pixel, which takes: color"),
    ("draw s blit a 0 0 color=red", "'color' does not suit blit"),
    ("draw s triangle 0 0 red 1 1 red 2 0 red index=1", "does not suit a shaded triangle"),
    ("draw s triangle 0 0 1 1", "X Y X Y X Y, or triangle X Y COLOR"),
    ("draw s polygon 0 0 1 1 2", "found 5 arguments"),
    ("draw s polygon 0 0 1 1 rule=evenodd", "did you mean 'even-odd'"),
    ("draw s circle 0 0 1 smoth=on", "did you mean 'smooth'"),
    ("draw s clear color=red index=1", "only one of"),
    ("draw s clear stops=red,blue", "go together"),
    ("draw s clear gradient=0,0,1 stops=red", "X0,Y0,X1,Y1"),
    ("surface s 4 4 palette=a", "format=C1"),
    ("load a a.png format=RGB565", "C1, C2, C4 or C8"),
    ("palette s 0 red 3", "mixes colours with indices"),
    ("palette s 0", "no colour follows"),
    ("output-palette 0 1", "not indices"),
    ("output x=1", "use dither"),
    ("text a", "usage: text NAME STRING"),
    ("text a two words", "quote what has spaces"),
    ("text a b size=4x4", "size: '4x4' is not a number"),
    ("draw s text 0 0", "usage: draw SURFACE text X Y STRING"),
    ("draw s text 0 0 a lines=2", "'lines' does not suit text"),
    ("drawing d rect 0 0", "usage: drawing NAME rect X Y W H"),
    ("animate a x=1 ease=out", "time=500ms"),
    ("animate a time=1s", "nothing to animate"),
    ("animate a x=1 time=1", "time: '1' is not a time"),
    ("animate a x= time=1s", "x: '' is not a length"),
    ("animate a x=1 time=1s ease=inout", "did you mean 'in-out'"),
    ("animate a x=1 time=1s repeat=0", "1 or more, or forever"),
    ("animate a x=1 time=1s pingpong=on", "did you mean 'ping-pong'"),
    ("sequence a time=1s", "no frame"),
    ("sequence a 1:1s 2", "'2' has no time"),
    ("sequence a 1- time=1s", "0-7"),
    ("sequence a '' time=1s", "0-7"),
    ("fade f 0 0 0 ease=in", "needs a time"),
    ("fade f 0 0 time=1s", "blue: 'time=1s' is not a number"),
    ("measure a --jsno", "did you mean '--json'"),
    ("overlaps a by=colour", "box or pixel"),
    ("output HDMI-A-1 rotate", "KEY=VALUE"),
    ("set a dither=on", "unknown key 'dither'"),
    ("sleep 5", "500ms"),
    ("status --jsno", "did you mean '--json'"),
    ("screenshot a.png source=back", "picture or scanout"),
    ("box a 'x=1\n2'", r"'1\x0a2'"),
])
def test_wrong_usage_is_one_line_with_the_fix(alone, command, hint):
    result = alone(*shlex.split(command), status=2)
    assert hint in result.stderr and result.stderr.count("\n") == 1 and not result.stdout


@pytest.mark.parametrize("command", [
    "box a", "set a x=1", "remove a", "draw s clear", "status", "list", "run -", "commit",
    "set a size=", "drawing a clear", "fade a 0 0 0 time=1s", "wait a", "measure a", "events"])
def test_no_daemon(alone, command):
    result = alone(*command.split(), status=3)
    assert "none.sock" in result.stderr and result.stderr.count("\n") == 1


def test_a_daemon_that_never_starts_is_given_up_by_default(socket_folder):
    result = run(BLITCTL, "box", "a", socket=socket_folder / "none.sock", status=3)
    assert "no daemon is running there" in result.stderr and result.stderr.count("\n") == 1


def test_the_socket_option_beats_the_environment(alone, daemon):
    assert "headless" in alone("--socket", daemon.socket, "status").stdout


def test_version(alone):
    assert re.fullmatch(r"blitctl \d+\.\d+\.\d+\n", alone("--version").stdout)


def test_help_for_one_command(alone):
    text = alone("--help", "draw").stdout
    assert "hline X Y LENGTH" in text and "screenshot" not in text


def test_every_example_of_the_help_works(start_daemon, tmp_path):
    blitctl = start_daemon(format="C8").ctl
    for name in "logo.png", "sheet.png", "intro.gif":
        Image.new("RGB", (4, 4)).save(tmp_path / name)
    (tmp_path / "scene.blit").write_text("box a\n")
    blitctl("surface", "sheet", 32, 32)
    examples = re.findall(r"\$ blitctl (.*)", blitctl("--help").stdout)
    assert len(examples) >= 31
    examples.remove("events")  # It never ends.
    examples.remove("calibrate")  # It waits for touches.
    (tmp_path / "photos").mkdir()
    Image.new("RGB", (4, 4)).save(tmp_path / "photos/a.png")
    os.mkfifo(tmp_path / "psplash_fifo")
    with open(tmp_path / "psplash_fifo", "r+b", buffering=0) as fifo:
        fifo.write(b"QUIT\n")
        for example in examples:
            words = shlex.split(example)
            words += ["time=1ms", "repeat=1"] if words[0] == "slideshow" else []
            blitctl(*words, cwd=tmp_path, status=1 if example == "begin" else 0,
                    input=bytes(320 * 180 * 4 if words[0] == "stream" else 0),
                    environment={"PSPLASH_FIFO_DIR": str(tmp_path)})


@pytest.mark.parametrize("command", [
    "box a z=2147483648", "box a x=8388608", "box a x=-1e30", "box a width=4000000%",
    "box a opacity=65537", "box a opacity=1.5", "box a clip=0,0,4294967297,1",
    "surface s 4294967300 4", "surface s 16385 1", "draw s pixel 16777216 0",
    "draw s blit s 0 0 opacity=2", "sleep -1s", "step 1e12s", "set nobody x=1", "sprite a nothing",
    "draw s clear index=256", "draw s circle 0 0 1 stroke=-1", "draw s blit s 0 0 scale=-1",
    "draw s clear gradient=0,0,1,1 stops=50%:red,10%:blue", "draw s blit none 0 0 anchor=center",
    "palette s 0 red", "palette s 255 red red", "output nowhere dither=on", "output-palette 0 red",
    "sequence a 0-2147483647 time=1s", "fade f 0 0 3", "fade f 0 0 3 time=1s", "set nobody size=",
    "text a b size=0", "measure a size=4096", "box a fallback=nobody", "animate a x=1 time=1s",
    "run missing.blit", "run .", "screenshot missing/a.png", "screenshot /dev/full",
])
def test_refusals_change_nothing(blitctl, command, tmp_path):
    blitctl("surface", "s", 4, 4)
    assert blitctl(*command.split(), status=1, cwd=tmp_path).stderr.count("\n") == 1
    assert blitctl("list").stdout == ""
