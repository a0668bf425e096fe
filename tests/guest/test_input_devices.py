"""Input devices beyond those of test_input.py, whose rig this shares."""

import pytest

import test_input
from inputs import EV_ABS, EV_KEY, EV_REL, fields
from test_input import BTN_LEFT, BTN_SOUTH, GAMEPAD, MOUSE, X, Y

rig, blitd, events, plug = test_input.rig, test_input.blitd, test_input.events, test_input.plug

# As resistive screens and virtual machines' pointers report themselves.
ABSOLUTE_POINTER = {"keys": [BTN_LEFT], "absolute": [(X, 0, 4095, 0), (Y, 0, 4095, 0)]}


def click(device):
    device.send((EV_KEY, BTN_LEFT, 1))
    device.send((EV_KEY, BTN_LEFT, 0))


def test_a_mouse_goes_on_from_where_an_absolute_pointer_was(events, plug):
    pointer, mouse = plug("Pointer", ABSOLUTE_POINTER), plug("Mouse", MOUSE)
    pointer.send((EV_ABS, X, 1024), (EV_ABS, Y, 3072))
    click(pointer)
    there = events.through(type="click", name="bottom-left")[-1]
    assert (there["x"], there["y"]) == pytest.approx((160, 120), abs=1)
    mouse.send((EV_REL, X, 20))
    click(mouse)
    beside = events.through(type="click", name="bottom-left")[-1]
    assert beside["x"] > there["x"] and beside["y"] == there["y"]


def test_two_gamepads_are_told_apart_also_after_lending(blitd, events, plug):
    pads = plug("First", GAMEPAD), plug("Second", GAMEPAD)
    pads[1].send((EV_KEY, BTN_SOUTH, 1))
    assert fields(events.through(type="button"), "id", "value") == [(2, 1)]
    blitd.ctl("release")
    assert fields(events.through(type="button"), "id", "value") == [(2, 0)]
    blitd.ctl("acquire")
    pads[1].send((EV_KEY, BTN_SOUTH, 0))
    for pad in pads:
        pad.send((EV_ABS, X, 100))
    assert {events.through(type="axis")[-1]["id"] for pad in pads} == {1, 2}
