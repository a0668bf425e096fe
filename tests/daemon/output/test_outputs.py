"""Modes, power, margins, places and the backlight of running outputs."""

import numpy as np
import pytest

from harness import pixels
from screens import assert_shows, set_output

RED, GREEN, BLACK = 0xffff0000, 0xff00ff00, 0xff000000
SECOND = 10**9


def changes(client):
    return [(event.change, event.state) for event in client.take("output")
            if event.change != "none"]


def modes(client):
    client.query("modes", "done", output="")
    return client.take("mode")


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_a_new_mode_is_a_resize_that_shows_the_same_objects(start_daemon, clock):
    client = start_daemon(clock=clock).connect()
    client.create("box", x=2, y=3, width=4, height=5, color=RED)
    for mode, size in [((640, 480, 0), (640, 480)), (None, (64, 48))]:
        set_output(client, mode=mode)
        assert client.commit().visible
        assert changes(client) == [("resized", "active")]
        pixels.assert_same(client.screenshot("scanout"), pixels.picture(*size, (2, 3, 4, 5, RED)))
        assert [(m.width, m.height) for m in modes(client) if m.current] == [size]


def test_an_unknown_mode_is_refused_with_those_on_offer(client):
    set_output(client, mode=(1280, 720, 75000))
    assert "1280x720@50" in client.refusal().message
    assert [(m.width, m.height) for m in modes(client) if m.current] == [(64, 48)]


def test_an_output_that_is_off_makes_no_flips(client):
    set_output(client, power=False)
    client.commit()
    frames = client.status().frames
    client.create("box", width=4, height=5, color=RED)
    assert not client.commit().visible
    assert client.status().frames == frames
    set_output(client, power=True)
    assert client.commit().visible
    assert changes(client) == [("resumed", "active")]
    assert_shows(client, (0, 0, 4, 5, RED))


def test_an_idle_output_goes_dark_until_it_is_woken(client):
    set_output(client, idle=5 * SECOND)
    client.commit()
    client.step(4 * SECOND)
    assert changes(client) == []
    client.step(SECOND)
    assert changes(client) == [("paused", "off")]
    set_output(client, power=True)
    assert client.commit().visible


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_margins_are_black_and_turn_with_the_picture(client, rotate):
    client.create("box", color=RED)
    client.commit()
    set_output(client, margin=(1, 2, 3, 4), rotate=rotate)
    client.commit()
    upright = np.full((64, 48) if rotate % 180 else (48, 64), BLACK, np.uint32)
    upright[2:-4, 1:-3] = RED
    pixels.assert_same(client.screenshot("scanout"), np.rot90(upright, -rotate // 90))


@pytest.mark.parametrize("margin", [(0, -1, 0, 0), (60, 0, 4, 0), (0, 24, 0, 24)])
def test_a_margin_that_is_negative_or_leaves_nothing_is_refused(client, margin):
    set_output(client, margin=margin)
    assert client.refusal().field == "margin"


def test_outputs_are_configured_by_name(start_daemon):
    client = start_daemon(
        "--output", "HEADLESS-2:position=10,48,mode=640x480", "--output", "LATE-1:rotate=90",
        outputs=2, background="00ff00").connect()
    client.create("box", x=10, y=46, width=4, height=5, color=RED)
    client.commit()
    expected = np.full((480, 640), GREEN, np.uint32)
    expected[:3, :4] = RED
    pixels.assert_same(client.screenshot("scanout", "HEADLESS-2"), expected)
    set_output(client, "LATE-1", rotate=180)
    client.commit()
    set_output(client, "LATE-2", rotate=180)
    assert "LATE-2" in client.refusal().message


def test_the_backlight_is_scaled_to_its_range(start_daemon, tmp_path):
    client = start_daemon("--backlight-device", tmp_path).connect()
    set_output(client, backlight=0.5)
    assert "--backlight-device" in client.refusal().message
    (tmp_path / "max_brightness").write_text("200\n")
    set_output(client, backlight=0.5)
    assert "udev rule" in client.refusal().message
    for level, steps in [(0.5, 100), (0.001, 1), (0, 0), (1, 200)]:
        (tmp_path / "brightness").write_text("")
        set_output(client, backlight=level)
        client.commit()
        assert (tmp_path / "brightness").read_text() == f"{steps}\n"
