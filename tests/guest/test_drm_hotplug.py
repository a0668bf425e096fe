"""Monitors, cards and other masters that come and go."""

import re

import pytest

import displays
from displays import (CARD, assert_heard, assert_scene_is_gone, await_states, background,
                      draw_scene, forced, frozen, scene, states, unbound)
from machines import assert_shows
from vm import eventually

DEBUG = "/sys/kernel/debug"
UNPRIVILEGED = "/usr/bin/setpriv --reuid 1000 --regid 44 --clear-groups"

pytestmark = pytest.mark.usefixtures("udevd")


def assert_waits(blitd, phrase):
    draw_scene(blitd)
    assert states(blitd) == []
    line, = blitd.log.splitlines()
    assert phrase in line and "waiting" in line


@pytest.mark.parametrize("device, phrase", [
    (None, "no graphics card"),
    ("/dev/dri/card0", "no card /dev/dri/card0"),
])
def test_a_card_is_awaited(guest, start_blitd, device, phrase):
    with unbound(guest):
        blitd = start_blitd(mode="640x480", device=device)
        assert_waits(blitd, phrase)
    assert_shows(guest, scene())


def test_a_monitor_is_awaited(guest, start_blitd):
    with forced(guest, "off"):
        blitd = start_blitd(mode="640x480")
        displays.announce_change(guest)
        guest.run("udevadm settle")
        assert_waits(blitd, "no display is plugged in")
    assert_shows(guest, scene())


@pytest.mark.parametrize("wrapper", ["", UNPRIVILEGED], ids=["root", "user"])
def test_another_master_is_awaited(guest, start_blitd, wrapper):
    guest.run(f"udevadm settle; chgrp video {CARD} && chmod 660 {CARD}; rm -f $BLITD_SOCKET*")
    # Whoever opens a free card is its master.
    with background(guest, f"exec 9<>$(echo {CARD}); sleep 1000"):
        guest.run("exec 9<&-")
        blitd = start_blitd(mode="640x480", wrapper=wrapper)
        guest.run("sleep 1")  # Long enough for it to have tried again.
        assert_waits(blitd, "is busy")
    assert_shows(guest, scene())


def test_a_mistyped_connector_is_named_once_the_card_is_free(guest, start_blitd):
    def check():
        assert blitd.log.count("no connector HDMI-9; give --connector one of Virtual-") == 1

    with background(guest, f"exec 9<>$(echo {CARD}); sleep 1000"):
        guest.run("exec 9<&-")
        blitd = start_blitd(connector="HDMI-9")
        assert "is busy" in blitd.log
    eventually(check, 20)
    displays.announce_change(guest)
    guest.run("udevadm settle")
    assert states(blitd) == []
    check()


def test_the_scene_and_the_mode_survive_an_unplug(guest, start_blitd):
    blitd = start_blitd(mode="640x480")
    draw_scene(blitd)
    blitd.ctl("output", "mode=800x600")
    with assert_heard(guest, "lost", "restored"), forced(guest, "off"):
        await_states(blitd, "lost")
        blitd.ctl("set", "mark", "x=100")
    assert_shows(guest, scene(100, 800, 600))


def debug_file(guest, name):
    guest.run(f"mountpoint -q {DEBUG} || mount -t debugfs none {DEBUG}")
    return guest.run(f"cat {DEBUG}/dri/[0-9]/{name}").output


def is_lit(guest):
    return "active=1" in debug_file(guest, "state")


@pytest.mark.parametrize("darken, wake", [("power=off", "power=on"), ("idle=100ms", "idle=0")])
def test_a_monitor_that_looks_unplugged_in_standby_stays_dark(guest, start, faults, darken, wake):
    blitd = start()
    blitd.ctl("output", darken)
    await_states(blitd, "off")
    with assert_heard(guest, "lost", "restored"):
        with forced(guest, "off"):
            await_states(blitd, "lost")
            # Without a master, the kernel answers the monitor's return by lighting the console.
            assert re.search(r"blitd +\d+ +\d+ +y ", debug_file(guest, "clients"))
        await_states(blitd, "off")
        faults.set("link-status", 1)
        displays.announce_change(guest)
        guest.run("udevadm settle")
        assert states(blitd) == ["off"] and not is_lit(guest)

    with forced(guest, "off"):
        await_states(blitd, "lost")
        blitd.ctl("output", wake)
    await_states(blitd, "active")
    assert_shows(guest, scene())
    assert is_lit(guest)


def test_a_card_may_return_under_another_number(guest, start_blitd):
    blitd = start_blitd(mode="640x480")
    draw_scene(blitd)
    before = guest.run(f"echo {CARD}").output
    # A card that is still open keeps its number taken.
    with background(guest, f"sleep 1000 <>$(echo {CARD})"):
        with assert_heard(guest, "lost", "removed", "added"), unbound(guest):
            await_states(blitd, "lost")
            blitd.ctl("set", "mark", "x=100")
        assert_shows(guest, scene(100))
        assert guest.run(f"echo {CARD}").output != before
    assert "deleted" not in guest.run(f"ls -l /proc/{blitd.pid}/fd | grep dri").output

    with unbound(guest):
        await_states(blitd, "lost")
    assert_shows(guest, scene(100))


def test_a_flip_finds_out_that_the_card_is_gone_before_udev_tells(guest, udevd, start_blitd):
    blitd = start_blitd(mode="640x480")
    draw_scene(blitd)
    # Not with --stop-exec-queue, from which Debian 12's udevd sometimes does not resume.
    with frozen(guest, udevd), unbound(guest):
        blitd.ctl("set", "mark", "x=100")
        assert states(blitd) == ["lost"]
    assert_shows(guest, scene(100))


def test_a_monitor_that_came_while_the_display_was_lent_is_found(guest, start_blitd):
    blitd = start_blitd(mode="640x480")
    draw_scene(blitd)
    with forced(guest, "off"):
        await_states(blitd, "lost")
        blitd.ctl("release")
    guest.run("udevadm settle")
    assert_scene_is_gone(guest)
    assert states(blitd) == ["lost"]
    blitd.ctl("acquire")
    assert_shows(guest, scene())
