"""Events from the kernel's input devices, all the way to a client."""

from contextlib import ExitStack

import numpy as np
import pytest

import inputs
from displays import await_states
from guest_daemon import GuestDaemon
from inputs import (BTN_TOUCH, EV_ABS, EV_KEY, EV_REL, MT_X, TOUCHSCREEN, X, Y, fields, finger,
                    hold, lift, strike, tap)
from vm import eventually

KEY_A, KEY_LEFTSHIFT, BTN_LEFT, BTN_SOUTH, BTN_TOOL_PEN = 30, 42, 0x110, 0x130, 0x140
Z, RX, WHEEL = 2, 3, 8

SYNC = (0, 0, 0)

KEYBOARD = {"keys": list(range(1, 89))}
MOUSE = {"keys": [BTN_LEFT], "relative": [X, Y, WHEEL]}
GAMEPAD = {"keys": [BTN_SOUTH], "absolute": [
    (X, -100, 100, 10), (Y, -100, 100, 10), (Z, 0, 200, 0), (RX, -100, 100, 10)]}
PEN = {"keys": [BTN_TOOL_PEN, BTN_TOUCH], "properties": [1], "resolution": 4,
       "absolute": [(X, 0, 639, 0), (Y, 0, 479, 0)]}
QUARTERS = ["top-left", "top-right", "bottom-right", "bottom-left"]  # clockwise


@pytest.fixture(scope="module")
def rig(bochs):
    guest = bochs
    with inputs.udev_with_input(guest), inputs.uinput(guest) as uinput, ExitStack() as stack:
        blitd = GuestDaemon(guest, mode="640x480", keyboard_layout="de", verbose=True)
        stack.callback(blitd.stop)
        blitd.ctl("box", "keys", "width=1", "height=1", "input=keys")
        for name, (x, y) in zip(QUARTERS, [(0, 0), (50, 0), (50, 50), (0, 50)]):
            blitd.ctl("box", name, f"x={x}%", f"y={y}%", "width=50%", "height=50%", "input=touch")
        yield blitd, uinput


@pytest.fixture
def blitd(rig):
    return rig[0]


@pytest.fixture
def events(guest, blitd):
    with inputs.listening(guest) as events:
        yield events


@pytest.fixture
def plug(rig):
    with inputs.plugging(*rig) as plug:
        yield plug


def test_keys_follow_the_layout(guest, events):
    strike(guest, "y", "shift+semicolon", "alt_r+e", "equal", "e", "ctrl+c", "ret")
    heard = events.through(key="Return", value=0)
    presses = [event for event in heard if event["value"] == 1]
    assert fields(presses, "key", "text") == [
        ("z", "z"), ("Shift_L", ""), ("Odiaeresis", "Ö"), ("ISO_Level3_Shift", ""),
        ("EuroSign", "€"), ("dead_acute", ""), ("e", "é"), ("Control_L", ""), ("c", ""),
        ("Return", "")]
    assert {event["name"] for event in heard} == {"keys"}


def test_a_key_repeats_and_a_modifier_does_not(guest, events):
    hold(guest, "a")
    events.through(key="a", value=2, text="a")
    hold(guest, "shift")
    events.through(key="a", value=2, text="A")
    hold(guest, "a", down=False)
    events.through(key="a", value=0)
    guest.run("sleep 0.7")
    hold(guest, "shift", down=False)
    assert fields(events.through(value=0), "key", "value") == [("Shift_L", 0)]


def test_an_unplugged_keyboard_releases_its_keys(events, plug):
    keyboard = plug("Spare keyboard", KEYBOARD)
    keyboard.send((EV_KEY, KEY_LEFTSHIFT, 1), (EV_KEY, KEY_A, 1))
    events.through(key="A", value=1)
    keyboard.unplug()
    events.through(key="A", value=0)
    events.through(key="Shift_L", value=0)


def test_a_tap_lands_on_what_is_under_it_at_every_rotation(blitd, events, plug):
    screen = plug("Turned screen", TOUCHSCREEN)
    # The point (40, 30) of the panel, within the quarter that each rotation brings there.
    for rotation, name, x, y in [(90, "bottom-left", 30, 280), (180, "bottom-right", 280, 210),
                                 (270, "top-right", 210, 40), (0, "top-left", 40, 30)]:
        blitd.ctl("output", f"rotate={rotation}")
        tap(screen, 40, 30)
        heard = events.through(type="click")
        assert fields(heard, "type", "name") == [("down", name), ("up", name), ("click", name)]
        assert (heard[0]["x"], heard[0]["y"]) == pytest.approx((x, y), abs=1)


def test_fingers_are_told_apart_and_cancelled_with_their_screen(events, plug):
    screen = plug("Shared screen", TOUCHSCREEN)
    screen.send(*finger(0, 10, 10), *finger(1, 600, 400))
    first, second = events.through(type="down", name="bottom-right")
    assert first["name"] == "top-left" and first["id"] != second["id"]
    screen.send(*lift(0))
    assert {event["id"] for event in events.through(type="click")} == {first["id"]}
    screen.unplug()
    assert fields(events.through(type="cancel"), "name", "id") == [
        ("bottom-right", second["id"])]


def test_a_pen_hovers_unheard_and_then_taps(events, plug):
    pen = plug("Drawing screen", PEN)
    pen.send((EV_ABS, X, 600), (EV_ABS, Y, 400), (EV_KEY, BTN_TOOL_PEN, 1), SYNC,
             (EV_ABS, X, 601), SYNC, (EV_KEY, BTN_TOUCH, 1), SYNC, (EV_KEY, BTN_TOUCH, 0), SYNC,
             (EV_KEY, BTN_TOOL_PEN, 0))
    heard = events.through(type="click")
    assert fields(heard, "type", "name") == [
        ("down", "bottom-right"), ("up", "bottom-right"), ("click", "bottom-right")]
    assert (heard[0]["scene_x"], heard[0]["scene_y"]) == pytest.approx((601, 400), abs=2)


def test_the_touch_that_wakes_the_screen_is_swallowed(blitd, events, plug):
    screen = plug("Dozing screen", TOUCHSCREEN)
    blitd.ctl("output", "idle=1s")
    await_states(blitd, "off")
    screen.send(*finger(0, 10, 10), SYNC, (EV_ABS, MT_X, 20), SYNC, *lift(0), SYNC,
                *finger(0, 600, 400), SYNC, *lift(0), (EV_KEY, BTN_TOUCH, 0))
    assert fields(events.through(type="click"), "type", "name") == [
        ("down", "bottom-right"), ("up", "bottom-right"), ("click", "bottom-right")]
    blitd.ctl("output", "idle=0s")


def test_the_rule_from_calibrating_mends_a_crooked_screen(guest, blitd, events, plug):
    def sensed(x, y):
        """Its axes are swapped, one runs backwards, and neither uses its whole range."""
        return round(600 - y * 1.1), round(20 + x * 0.7)

    screen = plug("Crooked screen", TOUCHSCREEN)
    blitd.ctl("output", "rotate=90")
    pid = int(guest.run("blitctl calibrate timeout=100s >/tmp/rule & echo $!").output)
    for target in range(1, 6):
        eventually(lambda: guest.run(f"grep -q '({target} of' /tmp/rule"), 30)
        rows, columns = np.nonzero(guest.screendump() == 0xff00ff00)
        tap(screen, *sensed(columns.mean(), rows.mean()))
    guest.run(f"wait {pid}")
    screen.unplug()
    guest.run("mkdir -p /run/udev/rules.d && mv /tmp/rule /run/udev/rules.d/99-touch.rules && "
              "udevadm control --reload")

    screen = plug("Crooked screen", TOUCHSCREEN)
    blitd.ctl("output", "rotate=0")
    tap(screen, *sensed(500, 100))
    # The taps on the targets were heard too.
    click = events.through(type="click", name="top-right")[-1]
    assert (click["x"], click["y"]) == pytest.approx((180, 100), abs=2)


def test_a_mouse_moves_clicks_and_scrolls(events, plug):
    mouse = plug("Mouse", MOUSE)
    for _ in range(3):
        mouse.send((EV_REL, X, 2000), (EV_REL, Y, -2000))
    mouse.send((EV_KEY, BTN_LEFT, 1))
    mouse.send((EV_KEY, BTN_LEFT, 0))
    events.through(type="click", name="top-right")
    mouse.send((EV_REL, WHEEL, -2))
    events.through(type="wheel", name="top-right", dx=0, dy=2)


def test_a_gamepad_is_normalised_and_comes_to_rest_when_unplugged(events, plug):
    pad = plug("Gamepad", GAMEPAD)
    pad.send((EV_ABS, Y, 5), (EV_ABS, X, -100), (EV_ABS, Z, 50), (EV_KEY, BTN_SOUTH, 1))
    assert fields(events.through(type="button"), "name", "id", "key", "value") == [
        ("keys", 1, "ABS_X", -1), ("keys", 1, "ABS_Z", 0.25), ("keys", 1, "BTN_SOUTH", 1)]
    pad.unplug()
    assert fields(events.through(key="ABS_Z"), "key", "value") == [
        ("BTN_SOUTH", 0), ("ABS_X", 0), ("ABS_Z", 0)]
