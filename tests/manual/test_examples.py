"""The shell and C examples, against an installed copy."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest

from harness import PATIENCE, ROOT
from harness.daemon import wait_until
from harness.installation import CFLAGS

EXAMPLES = ROOT / "examples"
SECOND = 10**9
KEY_ESC, KEY_SPACE, KEY_DOWN, BTN_SOUTH, ABS_X = 1, 57, 108, 0x130, 0


@contextmanager
def running(program, daemon, installed):
    process = subprocess.Popen(
        [program], env={**installed, "BLITD_SOCKET": str(daemon.socket)}, start_new_session=True)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def objects(daemon):
    return {entry["name"]: entry for entry in json.loads(daemon.ctl("list", "--json").stdout)}


@pytest.fixture
def board(start_daemon, installed, tmp_path):
    """A daemon that shows the board of 12:03:00, whose script has then died."""
    date = tmp_path / "date"
    date.write_text('#!/bin/sh\n[ "$1" = +%s ] && echo 43380 || exec /bin/date -u "$@"\n')
    date.chmod(0o755)
    daemon = start_daemon(mode="360x640")
    environment = {**installed, "PATH": f"{tmp_path}:{installed['PATH']}"}
    with running(EXAMPLES / "board.sh", daemon, environment):
        wait_until(lambda: "board.row.7" in objects(daemon), "the board is up")
    return daemon


def test_the_board_scrolls_drops_a_train_and_owns_up_when_stale(board):
    client, shown = board.connect(), objects(board)
    assert [shown[f"board.{name}"]["text"] for name in (
        "clock", "row.0.time", "row.0.wait", "row.2.place")] == [
        "12:03", "12:04", "1 min", "St Anne's Bay"]
    before = client.screenshot()
    client.step(29 * SECOND)
    changed = (client.screenshot() != before).any(axis=1)
    assert changed[600:].any() and not changed[:595].any(), "only the ticker moves"
    client.step(2 * SECOND)
    assert {"board.row.0", "board.row.1"} & objects(board).keys() == {"board.row.1"}
    row = 0xff14233b
    assert (client.screenshot() == row).any()
    client.step(91 * SECOND)
    stale = client.screenshot()
    assert not (stale[100:290] == row).any() and (stale[300:340] == 0xffffffff).any()


def test_an_alert_shows_any_text_and_goes(board, installed):
    message = "It's \"late\" # $HOME\nx=1"
    subprocess.run([EXAMPLES / "alert.sh", message, "5"], check=True, timeout=PATIENCE,
                   env={**installed, "BLITD_SOCKET": str(board.socket)})
    client = board.connect()
    client.step(SECOND)
    assert objects(board)["board.alert"]["text"] == message
    assert client.screenshot()[585, 180] == 0xffd92b3a
    client.step(5 * SECOND)
    assert "board.alert" not in objects(board)


def test_the_game_is_played_lost_and_started_again(start_daemon, installed, tmp_path):
    command = re.search(r"cc moth\.c .*", (EXAMPLES / "moth.c").read_text())[0]
    (tmp_path / "moth.c").symlink_to(EXAMPLES / "moth.c")
    subprocess.run(f"{command} {CFLAGS}", shell=True, check=True, cwd=tmp_path, env=installed)
    daemon = start_daemon(mode="320x240")
    client = daemon.connect()

    def entry(name):
        return next((entry for entry in client.list() if entry.name == f"game.{name}"), None)

    def banner():
        return entry("banner").values.get("text", b"")

    def play_until(condition, what):
        wait_until(lambda: client.step(SECOND // 10) or condition(), what)

    def inject(action, code, *values):
        for value in values:
            client.query("inject", "done", action=action, code=code, value=value)

    with running(tmp_path / "moth", daemon, installed) as game:
        wait_until(lambda: entry("banner"), "the title shows")
        assert not (client.screenshot()[150:] & 0xffffff).any(), "it fades in from black"
        client.step(SECOND)
        before = client.screenshot()
        client.step(SECOND)
        moved = client.screenshot() != before
        assert (before & 0xffffff).all() and moved[200:].any() and not moved[:40].any()

        inject("key", KEY_SPACE, 1, 0)
        play_until(lambda: not banner() and entry("moth").x < 60, "it starts")
        start = entry("moth")
        inject("key", KEY_DOWN, 1)
        play_until(lambda: entry("moth").y > start.y, "a key steers")
        inject("key", KEY_DOWN, 0)
        inject("axis", ABS_X, 65536)
        play_until(lambda: entry("moth").x > start.x, "a stick steers")
        inject("axis", ABS_X, 0)
        play_until(lambda: b"Caught" in banner(), "a bat comes")
        inject("button", BTN_SOUTH, 1, 0)
        play_until(lambda: not banner(), "it starts again")
        inject("key", KEY_ESC, 1)
        assert game.wait(PATIENCE) == 0


def bounds_of(entry):
    box = entry["bounds"]
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]


@pytest.mark.parametrize("width, height, columns",
                         [(800, 480, 3), (1920, 1080, 3), (1080, 1920, 2), (3840, 2160, 3)])
def test_the_cafe_fits_any_screen_and_keeps_time_by_itself(
        start_daemon, installed, width, height, columns):
    script = EXAMPLES / "cafe.sh"
    assert len(script.read_text().splitlines()) <= 60
    daemon = start_daemon(mode=f"{width}x{height}", date="2027-01-04T08:59:30Z")
    subprocess.run([script], check=True, timeout=PATIENCE,
                   env={**installed, "BLITD_SOCKET": str(daemon.socket)})
    shown = objects(daemon)
    cards = [name for name, entry in shown.items() if entry.get("parent") == "cafe.menu"]
    assert len(cards) == 6 and len({bounds_of(shown[card])[0] for card in cards}) == columns
    for name, entry in shown.items():
        left, top, right, bottom = bounds_of(entry)
        outer = bounds_of(shown[entry["parent"]]) if entry.get("parent") else (0, 0, width, height)
        assert outer[0] <= left < right <= outer[2] and outer[1] <= top < bottom <= outer[3], name
    daemon.connect().step(31 * SECOND)
    assert objects(daemon)["cafe.time"]["text"] != shown["cafe.time"]["text"]


def test_the_kiosk_is_flung_to_its_end_and_opens_a_dialog(start_daemon, installed):
    daemon = start_daemon(mode="360x640")
    client = daemon.connect()

    def touch(action, y):
        client.query("inject", "done", action=action, contact=1, x=180, y=y)
        client.step(SECOND // 60)

    def tap_until(y, condition, what):
        wait_until(lambda: touch("down", y) or touch("up", y) or condition(), what)

    with running(EXAMPLES / "kiosk.sh", daemon, installed):
        wait_until(lambda: "kiosk.row.499" in objects(daemon), "the list is up")
        for _ in range(40):
            for action, y in ("down", 630), ("move", 600), ("move", 350), ("move", 100), ("up", 90):
                touch(action, y)
            client.step(2 * SECOND)
        assert bounds_of(objects(daemon)["kiosk.row.499"])[3] == 640 - 12
        tap_until(600, lambda: objects(daemon)["kiosk.name"].get("text"), "the dialog opens")
        shown = objects(daemon)
        assert shown["kiosk.name"]["text"] == shown["kiosk.row.499.name"]["text"]
