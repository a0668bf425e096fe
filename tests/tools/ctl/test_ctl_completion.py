"""Completion, through the function that bash calls."""

from harness import BLITCTL, ROOT
from harness.daemon import run

DRIVER = """
    source "$1"; shift
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _blitctl "$1"
    printf '%s\\n' "${COMPREPLY[@]}"
"""


def test_completion(daemon):
    daemon.ctl("run", "-", input="box 'big box'\nsurface sheet 1 1\n")
    for words, expected in [
            (["sl"], ["slideshow", "sleep"]), (["--s"], ["--socket"]),
            (["--reconnect", "1s", "set", ""], ["big\\ box"]), (["sprite", "a", ""], ["sheet"]),
            (["--priority", "low", "bo"], ["box"]),
            (["draw", "sheet", "poly"], ["polygon", "polyline"]), (["image", "a", ""], [""]),
            (["stream", "a", "1", "1", "fp"], ["fps="]), (["list", "--j"], ["--json"]),
            (["image", "a", "a.png", "fit", "=", "co"], ["contain", "cover"]),
            (["box", "a", "x", "=", "1", "visible", "="], ["on", "off"])]:
        script = ROOT / "src/tools/ctl/blitctl.bash"
        result = run("bash", "-c", DRIVER, "bash", script, BLITCTL, *words,
                     socket=daemon.socket)
        assert result.stdout.splitlines() == expected, words
