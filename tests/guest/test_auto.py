"""What blitd finds by itself: the back end, and the backlight."""

import pytest

from displays import await_states, background, draw_scene, scene
from guest_daemon import blitd_command
from harness import pixels
from machines import assert_shows
from vm import eventually

RED = pixels.picture(640, 480, (0, 0, 640, 480, 0xffff0000))


def test_a_card_that_was_found_is_lent_and_taken_back(guest, start_blitd):
    blitd = start_blitd(backend="auto", mode="640x480")
    draw_scene(blitd)
    blitd.ctl("release")
    await_states(blitd, "paused")
    borrower = blitd_command(mode="640x480", background="#f00", socket="/tmp/borrower.sock")
    with background(guest, f"{borrower} 2>/dev/null"):
        assert_shows(guest, RED)
    blitd.ctl("acquire")
    assert_shows(guest, scene())


def test_the_backlight_is_chosen_by_its_type(guest, start_blitd):
    """Folders in a tmpfs stand in for drivers."""
    def brightness(name):
        return guest.run(f"cat /sys/class/backlight/{name}/brightness").output

    guest.run("mount -t tmpfs none /sys/class/backlight")
    try:
        blitd = start_blitd(backend="headless")
        assert "load the panel's driver" in guest.run("blitctl output backlight=0.5", 1).output
        for type in "raw", "platform", "firmware":
            guest.run(f"(mkdir /sys/class/backlight/{type} && cd /sys/class/backlight/{type} && "
                      f"echo {type} >type && echo 200 >max_brightness && : >brightness)")
        guest.run("mv /sys/class/backlight/firmware /sys/class/backlight/video")
        blitd.ctl("output", "backlight=0.5")
        assert list(map(brightness, ["raw", "platform", "video"])) == ["", "", "100\n"]
    finally:
        guest.run("umount /sys/class/backlight")


@pytest.mark.parametrize("machine", ["cirrusfb"])
def test_a_cards_framebuffer_waits_while_the_card_has_a_master(guest, start_blitd):
    blitd = start_blitd(backend="auto", device="/dev/fb1")
    draw_scene(blitd)
    master = blitd_command(socket="/tmp/master.sock")
    with background(guest, f"{master} 2>/dev/null"):
        eventually(lambda: guest.run("blitctl --socket /tmp/master.sock status | grep active"))
        blitd.ctl("set", "mark", "x=100")
        await_states(blitd, "paused")
        assert "refuses to pan" in blitd.log
        blitd.ctl("release")
        blitd.ctl("acquire")
        assert "does not take its mode back" in blitd.log
    await_states(blitd, "active")
    offsets = set()
    for x in range(2):
        blitd.ctl("set", "mark", f"x={x}")
        offsets.add(guest.run("cat /sys/class/graphics/fb1/pan").output)
    assert offsets == {"0,0\n", "0,768\n"} and blitd.log.count("refuses to pan") == 1


@pytest.mark.parametrize("wrapper, device, fix", [
    ("", "/dev/null", "is not a framebuffer; give --device"),
    ("/usr/bin/setpriv --reuid 1000 --regid 1000 --clear-groups", "/dev/fb0",
     "join the group video")])
def test_a_framebuffer_that_cannot_be_used_is_explained(guest, wrapper, device, fix):
    command = blitd_command(backend="fbdev", device=device, socket="/tmp/other.sock")
    assert fix in guest.run(f"{wrapper} {command}", status=1).output
