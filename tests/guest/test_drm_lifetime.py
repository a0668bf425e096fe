"""Taking the display, failing to, and giving it back."""

import pytest

from guest_daemon import blitd_command
from harness import pixels
from machines import assert_shows
from vm import eventually

BLUE_SCREEN = pixels.picture(640, 480, (0, 0, 640, 480, 0xff0000ff))
CONSOLE_COLORS = {"red": (41, 0xffaa0000), "green": (42, 0xff00aa00)}


def paint_blue(blitd):
    blitd.ctl("box", "all", "width=100%", "height=100%", "color=#00f")


def fill_console(guest, color):
    guest.run(rf"printf '\033[{CONSOLE_COLORS[color][0]}m\033[2J' >/dev/tty1")


def assert_console_shows(guest, color):
    def check():
        assert (guest.screendump() == CONSOLE_COLORS[color][1]).mean() > 0.9

    eventually(check, 20)


def assert_refused(guest, command, *phrases):
    line, = guest.run(command, status=1).output.splitlines()
    for phrase in phrases:
        assert phrase in line


@pytest.mark.parametrize("signal", ["TERM", "INT"])
def test_the_console_is_hidden_and_comes_back(guest, start_blitd, signal):
    fill_console(guest, "red")
    assert_console_shows(guest, "red")
    blitd = start_blitd(mode="640x480")
    paint_blue(blitd)
    fill_console(guest, "green")
    assert_shows(guest, BLUE_SCREEN)
    blitd.stop(signal)
    assert_console_shows(guest, "green")


def test_another_run_mends_the_console_after_a_kill(guest, start_blitd):
    fill_console(guest, "red")
    assert_console_shows(guest, "red")
    start_blitd().stop("KILL")
    fill_console(guest, "green")
    assert_console_shows(guest, "red")  # Still in graphics mode, the console does not draw.
    start_blitd().stop()
    assert_console_shows(guest, "green")


def test_a_missing_permission_names_the_group(guest):
    guest.run("chgrp video /dev/dri/card* && chmod 660 /dev/dri/card*")
    command = blitd_command(socket="/tmp/user.sock")
    assert_refused(guest, f"/usr/bin/setpriv --reuid 1000 --regid 1000 --clear-groups {command}",
                   "no permission to open /dev/dri/card", "usermod -aG video")


@pytest.mark.parametrize("options, phrases", [
    ({"format": "RGB565"}, ["cannot show the format RGB565", "--format one of XRGB8888"]),
    ({"mode": "123x45"}, ["no mode 123x45", "--mode one of", "1024x768, "]),
    ({"mode": "640x480@20"}, ["no mode 640x480@20", "--mode one of 640x480@60"]),
    ({"connector": "HDMI-A-9"}, ["no connector HDMI-A-9", "--connector one of Virtual-"]),
    ({"device": "/dev/null"}, ["/dev/null is not a card", "leave out --device"]),
    ({"device": "/dev/card0"}, ["cannot open /dev/card0", "No such file", "--device"]),
], ids=lambda value: str(value) if isinstance(value, dict) else "")
def test_what_the_card_lacks_is_explained(guest, options, phrases):
    assert_refused(guest, blitd_command(**options), *phrases)


@pytest.mark.parametrize("machine", ["cirrus"])
def test_a_buffer_that_the_driver_rejects_is_explained(start_blitd):
    log = start_blitd(mode="640x480", format="RGB565", pitch=8192).log
    assert "refused 640x480 RGB565" in log and "another --format or --pitch" in log


def test_a_service_waits_for_a_display_that_has_its_mode(start_blitd):
    log = start_blitd(mode="123x45", wrapper="NOTIFY_SOCKET=/none").log
    assert "no mode 123x45" in log and "waiting for a display that suits" in log
