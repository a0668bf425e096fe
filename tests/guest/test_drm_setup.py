"""The mode, CRTC and colours that a display is lit with, and what follows a refusal."""

import pytest

import displays
from displays import BOTH_INTERFACES, await_states, forced, only_output, scene, states
from machines import assert_shows
from vm import eventually

MONITOR = "1024x768@60* 800x600@60 640x480@60"
BENT_COLORS = {"CTM": 71, "DEGAMMA_LUT": 72, "HDR_OUTPUT_METADATA": 73, "Colorspace": 9,
               "Broadcast RGB": 2}


def mode_of(blitd):
    output = only_output(blitd)
    return "{width}x{height}@{refresh:g}".format(**output)


def test_the_aim_is_60_hertz(guest, start, faults):
    faults.set("modes", "1280x800@30 1024x768@120 1024x768@60 800x600@120 800x600@60 800x600@30")
    blitd = start(mode=None)
    assert mode_of(blitd) == "1024x768@60"
    blitd.ctl("output", "mode=1280x800")
    assert mode_of(blitd) == "1280x800@30"
    blitd.ctl("output", "mode=800x600")
    assert mode_of(blitd) == "800x600@60"
    blitd.stop()
    assert mode_of(start(mode="800x600")) == "800x600@60"
    assert_shows(guest, scene(10, 800, 600))


@BOTH_INTERFACES
def test_a_refused_mode_gives_way_to_a_smaller_one(guest, start, faults):
    faults.set("modes", MONITOR)
    faults.set("widest-mode", 700)
    blitd = start(mode=None)
    assert_shows(guest, scene())
    assert blitd.log.count("refused") == 1
    assert "refused 1024x768 XRGB8888 on Virtual-" in blitd.log


def test_a_smaller_mode_serves_until_there_is_memory(guest, start, faults):
    faults.set("modes", MONITOR)
    faults.set("widest-buffer", 800)
    blitd = start(mode="1024x768")
    assert_shows(guest, scene(10, 800, 600))
    assert "no buffers for 1024x768 XRGB8888" in blitd.log and "allocate memory" in blitd.log
    faults.set("widest-buffer", 0)
    assert_shows(guest, scene(10, 1024, 768))


@pytest.mark.parametrize("fault, legacy", [("widest-buffer", 0), ("widest-mode", 1)])
def test_with_no_way_to_light_it_blitd_serves_and_tries_again(guest, start, faults, fault):
    def gave_up():
        assert blitd.log.count("cannot show any mode on") == 1

    faults.set("modes", MONITOR)
    faults.set(fault, 1)
    blitd = start(mode=None)
    eventually(gave_up, 20)
    guest.run("sleep 1")  # Long enough for it to have tried again.
    faults.set(fault, 0)
    assert_shows(guest, scene(10, 1024, 768))
    gave_up()


def test_buffers_that_fail_at_a_hotplug_are_tried_again_without_another(guest, start, faults):
    with displays.udevd(guest):
        blitd = start()
        with forced(guest, "off"):
            await_states(blitd, "lost")
            faults.set("widest-buffer", 1)
        guest.run("udevadm settle")
    assert states(blitd) == ["lost"] and "cannot show any mode" in blitd.log
    faults.set("widest-buffer", 0)
    assert_shows(guest, scene())


@pytest.mark.parametrize("backend", ["drm", "fbdev"])
def test_a_display_whose_shadow_frame_does_not_fit_is_tried_again(guest, start, backend):
    blitd = start(backend=backend, mode="1280x800", size="16384x16384")
    assert states(blitd) == ["lost"] and "dark for lack of memory" in blitd.log
    blitd.ctl("output", "size=1280x800")
    assert_shows(guest, scene(10, 1280, 800))


@BOTH_INTERFACES
@pytest.mark.parametrize("machine", ["virtio"])
def test_another_crtc_is_tried_before_a_smaller_mode(guest, start, faults):
    """It is the kernel that refuses the first CRTC, which cannot drive the second head."""
    faults.set("any-crtc")
    with forced(guest, "on", "Virtual-2"):
        blitd = start(mode="800x600", connector="Virtual-2")
        assert_shows(guest, scene(10, 800, 600), device="gpu", head=1)
    assert "refused 800x600" in blitd.log


@pytest.mark.parametrize("machine", ["virtio"])
def test_the_33rd_plane_is_not_taken_for_the_first(guest, start, faults):
    """The second head's plane is the second, since this kernel lists no cursors to blitd."""
    faults.set("many-planes")
    with forced(guest, "on", "Virtual-2"):
        start()
        for head in 0, 1:
            assert_shows(guest, scene(), device="gpu", head=head)


@BOTH_INTERFACES
def test_inherited_colors_are_reset_and_the_range_is_set(guest, start, faults, legacy):
    # Without atomic mode setting, gamma is a table that is set by a call of its own.
    bent = BENT_COLORS if legacy else {**BENT_COLORS, "GAMMA_LUT": 74}
    for name, value in bent.items():
        faults.set(name, value)
    blitd = start()
    assert {name: faults.get(name) for name in bent} == dict.fromkeys(bent, 0)
    for word, value in ("limited", 2), ("auto", 0), ("full", 1):
        blitd.ctl("output", f"range={word}")
        assert faults.get("Broadcast RGB") == value
    assert_shows(guest, scene())
    blitd.stop()
    start(range="limited")
    assert faults.get("Broadcast RGB") == 2
