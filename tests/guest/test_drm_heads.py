"""Two displays on one card."""

import pytest

import displays
from displays import BLUE, RED, await_states, draw_scene, forced, scene
from harness import pixels
from machines import assert_shows

pytestmark = pytest.mark.parametrize("machine", ["virtio"])


def assert_heads_show(guest, *pictures):
    for head, picture in enumerate(pictures):
        assert_shows(guest, picture, device="gpu", head=head)


def test_two_heads_mirror_each_other(guest, start_blitd):
    with forced(guest, "on", "Virtual-2"):
        blitd = start_blitd(mode="640x480", layout="mirror")
        draw_scene(blitd)
        assert_heads_show(guest, scene(), scene())

        blitd.ctl("output", "Virtual-2", "power=off")
        blitd.ctl("set", "mark", "x=100")
        await_states(blitd, "active", "off")
        assert_heads_show(guest, scene(100))

        blitd.ctl("output", "Virtual-2", "power=on", "rotate=180")
        assert_heads_show(guest, scene(100), scene(100)[::-1, ::-1])


def test_a_second_head_comes_and_goes_beside_the_first(guest, start_blitd):
    def halves(x):
        whole = pixels.picture(1440, 600, (0, 0, 640, 480, BLUE), (x, 20, 30, 40, RED))
        return whole[:480, :640], whole[:, 640:]

    with displays.udevd(guest):
        blitd = start_blitd(mode="640x480", layout="extend", output="Virtual-2:mode=800x600")
        draw_scene(blitd)
        for x in 630, 620:
            blitd.ctl("set", "mark", f"x={x}")
            assert_heads_show(guest, halves(x)[0])
            with forced(guest, "on", "Virtual-2"):
                assert_heads_show(guest, *halves(x))
            await_states(blitd, "active", "lost")


def test_one_head_can_be_chosen(guest, start_blitd):
    with forced(guest, "on", "Virtual-2"):
        blitd = start_blitd(mode="640x480", connector="virtual-2")
        draw_scene(blitd)
        assert [output["name"] for output in blitd.status()["outputs"]] == ["Virtual-2"]
        assert_shows(guest, scene(), device="gpu", head=1)
        displays.assert_scene_is_gone(guest)
