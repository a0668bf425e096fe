"""Two cards at once: bochs on the left and virtio-gpu on the right."""

import pytest

import displays
from displays import (BLUE, RED, assert_heard, await_states, background, draw_scene, forced, scene,
                      states, unbound)
from harness import pixels
from machines import assert_shows
from vm import eventually

LEFT_CARD = "/dev/dri/$(basename /sys/bus/pci/drivers/bochs-drm/0000:*/drm/card*)"

pytestmark = pytest.mark.parametrize("machine", ["two cards"])


@pytest.fixture(autouse=True)
def first_names(guest):
    """Once nothing has it open, the left card gets its first number and name back."""
    yield
    with unbound(guest):
        pass


def start_side_by_side(start_blitd):
    blitd = start_blitd(mode="640x480", layout="extend")
    draw_scene(blitd)
    return blitd


def halves(x):
    whole = pixels.picture(1280, 480, (0, 0, 640, 480, BLUE), (x, 20, 30, 40, RED))
    return whole[:, :640], whole[:, 640:]


def assert_cards_show(guest, left, right):
    assert_shows(guest, left, device="left")
    assert_shows(guest, right, device="right")


def test_one_card_goes_on_while_the_other_is_away(guest, udevd, start_blitd):
    blitd = start_side_by_side(start_blitd)
    blitd.ctl("set", "mark", "x=630")
    assert_cards_show(guest, *halves(630))
    with assert_heard(guest, "lost", "restored"), unbound(guest):
        await_states(blitd, "lost", "active")
        blitd.ctl("set", "mark", "x=620")
        assert_shows(guest, halves(620)[1], device="right")
    assert_cards_show(guest, *halves(620))


def test_a_card_that_returns_under_another_name_has_its_old_place(guest, udevd, start_blitd):
    blitd = start_side_by_side(start_blitd)
    blitd.ctl("set", "mark", "x=630")
    # A card that is still open keeps its number and the names of its connectors taken.
    with background(guest, f"sleep 1000 <>{LEFT_CARD}"):
        with assert_heard(guest, "lost", "removed", "added"), unbound(guest):
            await_states(blitd, "lost", "active")
    assert_cards_show(guest, *halves(630))
    assert states(blitd) == ["active", "active"]


def test_news_of_a_card_may_overtake_that_of_its_predecessor(guest, start_blitd):
    with displays.udevd(guest):
        start_side_by_side(start_blitd)
    with unbound(guest):
        pass
    with displays.udevd(guest), assert_heard(guest, "lost", "removed", "added"):
        guest.run(f"udevadm trigger --action add {LEFT_CARD}")
    assert_cards_show(guest, *halves(10))


def test_a_named_card_is_awaited_although_another_is_there(guest, udevd, start_blitd):
    with unbound(guest):
        blitd = start_blitd(mode="640x480", device="/dev/dri/card0", connector="Virtual-1")
        draw_scene(blitd)
        assert states(blitd) == []
    assert_shows(guest, scene(), device="left")
    assert states(blitd) == ["active"]


def test_a_busy_card_does_not_hold_up_the_other(guest, udevd, start_blitd):
    # Whoever opens a free card is its master.
    with background(guest, f"exec 9<>{LEFT_CARD}; sleep 1000"):
        guest.run("exec 9<&-")
        blitd = start_blitd(mode="640x480")
        draw_scene(blitd)
        assert_shows(guest, scene(), device="right")
    assert_cards_show(guest, scene(), scene())
    assert blitd.log.count("is busy") == 1


def test_both_cards_are_lent_and_taken_back(guest, udevd, start_blitd):
    blitd = start_side_by_side(start_blitd)
    blitd.ctl("release")
    assert states(blitd) == ["paused", "paused"]
    blitd.ctl("set", "mark", "x=630")
    blitd.ctl("acquire")
    assert_cards_show(guest, *halves(630))


def test_a_named_connector_leaves_the_other_card_alone(guest, udevd, start_blitd):
    def check():
        assert guest.run(f"ls -l /proc/{blitd.pid}/fd | grep -c {LEFT_CARD}", None).output == "0\n"

    with forced(guest, "off", "Virtual-2"):
        blitd = start_blitd(mode="640x480", connector="Virtual-2")
        displays.announce_change(guest)
        guest.run("udevadm settle")
        draw_scene(blitd)
        line, = blitd.log.splitlines()
        assert "no display is plugged into Virtual-2" in line
    assert_shows(guest, scene(), device="right")
    assert states(blitd) == ["active"]
    eventually(check, 20)


def test_a_service_awaits_the_card_that_has_its_connector(guest, udevd, start_blitd):
    with unbound(guest):
        blitd = start_blitd(mode="640x480", connector="Virtual-1", wrapper="NOTIFY_SOCKET=/none")
        draw_scene(blitd)
        assert "waiting for another card to bring Virtual-1" in blitd.log
    assert_shows(guest, scene(), device="left")
