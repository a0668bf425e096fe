"""Modes, power and legacy drivers, and the faults that drm_faults.c stands in for."""

import errno
import json

import numpy as np
import pytest

import displays
from displays import (BLUE, BOTH_INTERFACES, PRELOAD, assert_heard, await_states, only_output,
                      scene, states)
from harness import pixels
from machines import assert_shows
from vm import eventually

BACKLIGHTS = "/sys/class/backlight"
PIDFD_GETFD = 438


# Cirrus copies only what it is told has changed.
@pytest.mark.parametrize("machine, legacy", [("cirrus", 1)])
@pytest.mark.parametrize("buffers, method", [(2, "legacy flip"), (1, "dirtyfb")])
def test_a_legacy_driver_shows_every_commit(guest, start, buffers, method):
    blitd = start(buffers=buffers)
    assert only_output(blitd)["method"] == method
    assert only_output(blitd)["format"] == "RGB565", "the driver prefers a depth of 16"
    for x in 25, 620:
        blitd.ctl("set", "mark", f"x={x}")
        assert_shows(guest, scene(x), "RGB565")


@BOTH_INTERFACES
def test_the_mode_changes_and_changes_back(guest, start):
    blitd = start()
    listed = {(mode["width"], mode["height"]) for mode in json.loads(blitd.ctl("modes", "--json"))}
    kernel = guest.run("cat /sys/class/drm/card*-*/modes").output.split()
    assert listed == {tuple(map(int, mode.split("x"))) for mode in kernel}
    with assert_heard(guest, "resized", "resized"):
        blitd.ctl("output", "mode=800x600")
        assert_shows(guest, scene(10, 800, 600))
        blitd.ctl("output", "mode=")
        assert_shows(guest, scene())


@BOTH_INTERFACES
@pytest.mark.parametrize("machine", ["virtio"])
def test_power_goes_off_and_on(guest, start):
    def dpms():
        return guest.run("cat /sys/class/drm/card*-Virtual-1/dpms").output.strip()

    blitd = start()
    with assert_heard(guest, "paused", "resumed"):
        blitd.ctl("output", "power=off")
        assert dpms() == "Off"
        displays.assert_scene_is_gone(guest)
        blitd.ctl("set", "mark", "x=100")
        assert dpms() == "Off"
        blitd.ctl("output", "power=on")
    assert dpms() == "On"
    assert_shows(guest, scene(100))


@pytest.mark.parametrize("machine", ["virtio"])
@pytest.mark.parametrize("mode, refresh", [(None, 50), ("800x600", 50), ("800x600@60", 60)])
def test_the_mode_of_the_console_is_kept_if_it_fits(guest, start, mode, refresh):
    assert only_output(start(mode=mode))["refresh"] == pytest.approx(refresh, abs=0.5)
    assert_shows(guest, scene(10, 800, 600))


@BOTH_INTERFACES
def test_the_first_modeset_shows_a_finished_frame_in_the_final_mode(guest, faults, legacy):
    faults.set("no-atomic", legacy)
    faults.set("freeze")
    name = guest.run("basename /sys/class/drm/card*-*").output.strip().split("-", 1)[1]
    command = f"{PRELOAD} blitd --backend drm --background '#0000ff' --output {name}:mode=800x600"
    with displays.background(guest, f"{command} 2>/dev/null"):
        eventually(lambda: guest.run("grep -q 'State:.T' /proc/$!/status"))
        try:
            assert_shows(guest, pixels.picture(800, 600, (0, 0, 800, 600, BLUE)))
        finally:
            guest.run("kill -CONT $!")


def test_a_copy_of_the_second_descriptor_keeps_the_picture_but_not_the_card(guest, start):
    blitd = start()
    _, second = sorted(map(int, guest.run(
        f"/usr/bin/find /proc/{blitd.pid}/fd -lname '/dev/dri/*' -printf '%f '").output.split()))
    keep = (f"import ctypes, os, signal; pidfd = os.pidfd_open({blitd.pid}); "
            f"print(ctypes.CDLL(None).syscall({PIDFD_GETFD}, pidfd, {second}, 0), flush=True); "
            "signal.pause()")
    with displays.background(guest, f"python3 -IS -c '{keep}' >/tmp/kept"):
        eventually(lambda: guest.run("grep -q '^[0-9]' /tmp/kept"))
        blitd.stop("KILL")
        assert_shows(guest, scene())
        start().ctl("set", "mark", "x=100")
        assert_shows(guest, scene(100))


@BOTH_INTERFACES
def test_no_frame_is_lost_to_a_flip_that_fails(guest, start, faults):
    blitd = start()
    for x, error in enumerate([errno.EBUSY, errno.ENOMEM, errno.ENOSPC, errno.EACCES], 1):
        faults.set("flip-errno", error)
        blitd.ctl("set", "mark", f"x={100 * x}")
        faults.assert_spent("flip-errno")
        assert_shows(guest, scene(100 * x))
    assert "did not complete" not in blitd.log


@pytest.mark.parametrize("fault, value", [("lose-event", 1), ("flips-errno", errno.EBUSY)])
def test_a_flip_that_never_completes_is_given_up(guest, start, faults, fault, value):
    blitd = start()
    faults.set(fault, value)
    blitd.ctl("set", "mark", "x=100")
    assert blitd.log.count("did not complete") == 1
    assert_shows(guest, scene(100))
    blitd.ctl("set", "mark", "x=200")
    assert_shows(guest, scene(200))


def test_a_refused_mode_gives_way_to_the_default(guest, start, faults):
    blitd = start()
    faults.set("modeset-errno", errno.EINVAL)
    blitd.ctl("output", "mode=800x600")
    assert "refused 800x600" in blitd.log
    assert_shows(guest, scene())


def test_a_refused_default_mode_is_tried_again(guest, start, faults):
    faults.set("modesets-errno", errno.EIO)
    blitd = start()
    await_states(blitd, "paused")
    guest.run("sleep 1")  # Long enough for it to have tried again.
    faults.set("modesets-errno", 0)
    assert_shows(guest, scene())
    assert blitd.log.count("refused 640x480") == 1


def test_a_bad_link_is_trained_again_in_a_mode_that_it_still_has(guest, start, faults):
    with displays.udevd(guest):
        blitd = start(mode=None)
        faults.set("link-status", 1)
        displays.announce_change(guest)
        faults.assert_spent("link-status")
        blitd.ctl("set", "mark", "x=100")
        assert_shows(guest, scene(100, 1280, 800))

        faults.set("modes", "640x480@60")
        faults.set("link-status", 1)
        displays.announce_change(guest)
        assert_shows(guest, scene(100))
        faults.assert_spent("link-status")


@pytest.mark.parametrize("orientation, anticlockwise", [(1, 2), (2, 1), (3, 3)],
                         ids=["upside down", "left side up", "right side up"])
def test_the_picture_is_upright_on_a_turned_panel(guest, start, faults, orientation, anticlockwise):
    faults.set("panel-orientation", orientation)
    start()
    upright = scene(10, 480, 640) if anticlockwise % 2 else scene()
    assert_shows(guest, np.rot90(upright, anticlockwise))


@pytest.mark.parametrize("driver, options", [
    ("simpledrm", {"connector": "HDMI-A-1"}),
    *((driver, {"mode": "123x45"}) for driver in ["efidrm", "vesadrm", "ofdrm", "corebootdrm"]),
], ids=str)
def test_what_a_firmware_display_lacks_is_awaited_from_the_real_driver(start, faults, driver,
                                                                       options):
    faults.set("driver", driver)
    blitd = start(**options)
    assert states(blitd) == []
    assert blitd.log.count("waiting for the card's own driver") == 1


def test_margins_are_black_and_an_idle_display_is_off(guest, start):
    blitd = start()
    blitd.ctl("output", "margin=32,18,16,8", "idle=1s")
    eventually(lambda: guest.run("grep Off /sys/class/drm/card*-*/dpms"), 20)
    blitd.ctl("output", "idle=0s")
    expected = pixels.picture(640, 480)
    expected[18:-8, 32:-16] = scene(10, 592, 454)
    assert_shows(guest, expected)
    assert guest.run("cat /sys/class/drm/card*-*/dpms").output == "On\n"


def test_the_backlight_of_the_best_type_is_chosen(guest, start):
    types = ["raw", "firmware", "platform"]
    guest.run(f"mount -t tmpfs none {BACKLIGHTS}")
    try:
        for number, type in enumerate(types):
            guest.run(f"(mkdir {BACKLIGHTS}/{number} && cd {BACKLIGHTS}/{number} && "
                      f"echo {type} >type && echo 200 >max_brightness && : >brightness)")
        blitd = start()
        for level, best in (0.25, "firmware"), (0.5, "platform"), (1, "raw"):
            blitd.ctl("output", f"backlight={level}")
            assert guest.run(f"cat {BACKLIGHTS}/*/brightness").output == f"{level * 200:g}\n"
            folder = f"{BACKLIGHTS}/{types.index(best)}"
            guest.run(f"test -s {folder}/brightness && rm -r {folder}")
    finally:
        guest.run(f"umount {BACKLIGHTS}")
