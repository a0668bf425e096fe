"""Muting the text console, switching away from it, lending the display, and mending."""

import pytest

import inputs
from displays import background
from guest_daemon import blitd_command
from harness import pixels
from inputs import hold, strike
from machines import assert_shows
from vm import eventually

CONSOLE_GREEN = 0xff00aa00


@pytest.fixture(scope="module", autouse=True)
def udev(bochs):
    with inputs.udev_with_input(bochs):
        yield


@pytest.fixture
def typed(guest):
    for number in 1, 2:
        guest.run(rf"printf '\033[42m\033[2J' >/dev/tty{number}")
    with inputs.reading_tty(guest) as typed:
        yield typed
    guest.run("timeout 20 chvt 1")


def paint(blitd, color):
    blitd.ctl("box", "all", "width=100%", "height=100%", f"color=#{color:06x}", "input=keys")
    return pixels.picture(640, 480, (0, 0, 640, 480, pixels.OPAQUE | color))


def assert_console(guest, number):
    def check():
        assert guest.run("cat /sys/class/tty/tty0/active").output == f"tty{number}\n"
        assert (guest.screendump() == CONSOLE_GREEN).mean() > 0.9

    eventually(check, 20)


def assert_tty_reads_only(guest, typed, key):
    """Keys arrive in order, so any that leaked before would come first."""
    def check():
        assert typed() == key

    strike(guest, key)
    eventually(check, 20)


def test_switching_away_and_back(guest, typed, start_blitd):
    blitd = start_blitd(mode="640x480")
    assert_shows(guest, paint(blitd, 0x0000ff))
    with inputs.listening(guest) as events:
        hold(guest, "ctrl", "alt", "f2")
        assert_console(guest, 2)
        released = [events.through(value=0)[-1]["key"] for _ in range(2)]
        assert sorted(released) == ["Alt_L", "Control_L"]
        hold(guest, "f2", "alt", "ctrl", down=False)
        assert blitd.status()["outputs"][0]["state"] == "paused"
        red = paint(blitd, 0xff0000)
        strike(guest, "s")
        assert_console(guest, 2)
        strike(guest, "alt+f1")
        assert_shows(guest, red)
        strike(guest, "b")
        assert "s" not in [event["key"] for event in events.through(key="b", text="b")]
    blitd.stop()
    assert_console(guest, 1)
    assert_tty_reads_only(guest, typed, "x")


def test_a_kiosk_stays_in_front_and_mute_even_when_lent(guest, typed, start_blitd):
    blitd = start_blitd(mode="640x480", lock_vt=True)
    blue = paint(blitd, 0x0000ff)
    with inputs.listening(guest) as events:
        strike(guest, "ctrl+alt+f2", "b")
        events.through(key="b", value=0)
    assert guest.run("timeout 1 chvt 2", status=None).status != 0
    assert_shows(guest, blue)
    blitd.ctl("release")
    strike(guest, "ctrl+alt+f2", "s")
    blitd.ctl("acquire")
    assert_shows(guest, blue)
    blitd.stop()
    assert_console(guest, 1)
    assert_tty_reads_only(guest, typed, "x")


def test_reloading_locks_and_unlocks(guest, typed, start_blitd):
    def reload(setting):
        def check():
            assert blitd.log.count("reloaded") > before

        before = blitd.log.count("reloaded")
        guest.run(f"echo lock-vt = {setting} >/tmp/blitd.conf; kill -HUP {blitd.pid}")
        eventually(check, 20)

    guest.run(": >/tmp/blitd.conf")
    blitd = start_blitd(mode="640x480", config="/tmp/blitd.conf")
    blue = paint(blitd, 0x0000ff)
    reload("on")
    with inputs.listening(guest) as events:
        strike(guest, "ctrl+alt+f2", "b")
        events.through(key="b", value=0)
    assert guest.run("timeout 1 chvt 2", status=None).status != 0
    assert_shows(guest, blue)

    reload("off")
    strike(guest, "ctrl+alt+f2")
    assert_console(guest, 2)

    # Whoever locks it from another console is left there, until they switch back.
    reload("on")
    assert_console(guest, 2)
    strike(guest, "alt+f1")
    assert_shows(guest, blue)
    assert guest.run("timeout 1 chvt 2", status=None).status != 0

    # Unlocked in a loan, it cannot hear Control, Alt and F2, but must not stand in the way.
    blitd.ctl("release")
    reload("off")
    guest.run("timeout 20 chvt 2")
    assert_console(guest, 2)
    blitd.ctl("acquire")
    assert_shows(guest, blue)


def test_acquire_comes_back_from_another_console(guest, typed, start_blitd):
    blitd = start_blitd(mode="640x480")
    blue = paint(blitd, 0x0000ff)
    blitd.ctl("release")
    strike(guest, "alt+f2")
    assert_console(guest, 2)
    blitd.ctl("acquire")
    assert_shows(guest, blue)
    with inputs.listening(guest) as events:
        strike(guest, "b")
        events.through(key="b", value=0)
    blitd.stop()
    assert_tty_reads_only(guest, typed, "x")


def test_a_lent_display_serves_another_program(guest, typed, start_blitd):
    blitd = start_blitd(mode="640x480")
    blue = paint(blitd, 0x0000ff)
    assert_shows(guest, blue)
    with inputs.listening(guest) as events:
        blitd.ctl("release")
        assert_console(guest, 1)
        assert_tty_reads_only(guest, typed, "s")
        borrower = blitd_command(mode="640x480", background="#f00", socket="/tmp/borrower.sock")
        with background(guest, f"{borrower} 2>/dev/null"):
            assert_shows(guest, pixels.picture(640, 480, (0, 0, 640, 480, 0xffff0000)))
        blitd.ctl("acquire")
        assert_shows(guest, blue)
        strike(guest, "b")
        assert [event["key"] for event in events.through(key="b")] == ["b"]
    assert typed() == "s"


def test_reset_mends_the_console_after_a_kill(guest, typed, start_blitd):
    blitd = start_blitd(mode="640x480")
    assert_shows(guest, paint(blitd, 0x0000ff))
    blitd.stop("KILL")
    strike(guest, "s")
    guest.run("blitd --reset-console")
    assert_console(guest, 1)
    assert_tty_reads_only(guest, typed, "x")
    guest.run("timeout 20 chvt 2 && timeout 20 chvt 1")


def test_a_successor_that_never_finds_a_display_mends_its_terminal(guest, typed, start_blitd):
    on_own_terminal = "<>/dev/tty3 /usr/bin/setsid --ctty"
    blitd = start_blitd(mode="640x480", wrapper=on_own_terminal)
    assert_shows(guest, paint(blitd, 0x0000ff))
    blitd.stop("KILL")
    start_blitd(device="/dev/dri/card9", wrapper=on_own_terminal).stop()
    assert_console(guest, 1)
    assert_tty_reads_only(guest, typed, "x")
