"""blitd's own command line, as people mistype it."""

import pytest

from harness import BLITD
from harness.daemon import command_line, run

KEY_Y = 21


@pytest.mark.parametrize("words, hint", [
    ("--rotat 90", "unknown option '--rotat'; blitd --help"),
    ("headless", "unknown option 'headless'"),
    ("--rotate", "--rotate needs a value; give "),
    ("--outputs 2", "add --backend headless"),
    ("--output rotate=90", "give NAME:key=value"),
    ("--output A:rotat=90", "no key 'rotat'; use one such as"),
    ("--output A:position=99999999,0", "position"),
    ("--pitch 30", "a multiple of 4"),
])
def test_a_mistake_is_one_line_with_the_fix(socket_folder, words, hint):
    result = run(BLITD, "--check-config", "--config", "/dev/null", *words.split(),
                 socket=socket_folder / "socket", status=2)
    assert hint in result.stderr and result.stderr.count("\n") == 1


def test_a_refresh_may_have_decimals(start_daemon):
    output, = start_daemon(mode="64x48@59.94").connect().outputs
    assert output.refresh == 59940


def test_a_socket_in_a_folder_that_cannot_be_made(socket_folder):
    socket = socket_folder / "a/b/socket"
    result = run(BLITD, *command_line(socket=socket), socket=socket, status=1)
    assert "create its folder" in result.stderr


def test_a_state_folder_that_cannot_be_made(start_daemon):
    daemon = start_daemon(state_dir="/dev/null/a")
    assert "give --state-dir a folder" in daemon.log
    assert "/dev/null/a" in daemon.ctl("box", "a", status=1).stderr
    assert [entry.name for entry in daemon.connect().list()] == ["a"]


def test_a_mistyped_keyboard_layout_gives_way_to_us(start_daemon):
    daemon = start_daemon(keyboard_layout="german")
    client = daemon.connect()
    client.create("group", input="keys")
    client.commit()
    client.query("inject", "done", action="key", code=KEY_Y, value=1)
    assert client.wait("input").text == "y"
    assert "no keyboard layout 'german'" in daemon.log
