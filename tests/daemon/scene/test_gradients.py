"""Dithered gradients, on boxes and on primitives, against their definition."""

import json

import numpy as np
import pytest

import blitd
from harness import pixels

Y, X = np.mgrid[:48, :64] + 0.5
STOPS = "#f00,25%:#00ff80,#204060"
PLACES, COLORS = [0, 0.25, 1], [(255, 0, 0), (0, 255, 128), (32, 64, 96)]


def rgb(picture):
    return np.stack([picture >> shift & 255 for shift in (16, 8, 0)], -1).astype(float)


def ramp(offsets, places=PLACES, colors=COLORS):
    return np.stack([np.interp(offsets, places, channel) for channel in zip(*colors)], -1)


def along(x0, y0, x1, y1):
    return ((X - x0) * (x1 - x0) + (Y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2)


def assert_dithered(picture, exact):
    """Each channel is one of the two levels around its exact value."""
    assert np.abs(rgb(picture) - exact).max() < 1.03


@pytest.mark.parametrize("keys, offsets", [
    ("", Y / 48), ("gradient=0,0,100%,0", X / 64),
    ("gradient=100%-4,25%,3.5,40", along(60, 12, 3.5, 40)), ("gradient=5,5,5,5", X * 0 + 1),
    ("radial=50%,50%,50%", np.hypot(X - 32, Y - 24) / 32),
    ("radial=-10,100%,70.5 gradient=0,0,9,9", np.hypot(X + 10, Y - 48) / 70.5),
    ("radial=9.5,9.5,0", X * 0 + 1), ("radial=-8e6,0,8e6", X * 0 + 1)])
def test_a_box_follows_the_definition(blitctl, client, keys, offsets):
    blitctl("box", "a", f"stops={STOPS}", *keys.split())
    assert_dithered(client.screenshot(), ramp(offsets))


@pytest.mark.parametrize("command", ["drawing d", "draw s"])
def test_a_primitive_follows_the_definition(blitctl, client, command):
    blitctl("run", "-", input="surface s 64 48\nsprite s s\n"
            f"{command} rect 0 0 64 48 radial=20,30.5,33 stops={STOPS}")
    assert_dithered(client.screenshot(), ramp(np.hypot(X - 20, Y - 30.5) / 33))


def test_python_has_both(daemon, client):
    exact = ramp(np.hypot(X - 32, Y - 24) / 20)
    with blitd.connect(daemon.socket) as display:
        with display.transaction():
            box = blitd.Box(display, stops=STOPS, radial="50%,50%,20")
        display.status()
        assert_dithered(client.screenshot(), exact)
        with display.transaction():
            box.remove()
            blitd.Drawing(display).clear(blitd.RadialGradient((32, 24), 20, *zip(PLACES, COLORS)))
        display.status()
        assert_dithered(client.screenshot(), exact)


@pytest.mark.parametrize("keys, offsets", [
    ("", Y / 48), ("gradient=0,0,100%,0", X / 64), ("radial=0,0,80", np.hypot(X, Y) / 80)])
def test_two_near_colours_do_not_band(blitctl, client, keys, offsets):
    """Without dithering, the mean of a block would be out by up to half a level."""
    blitctl("box", "a", "stops=#101010,#111213", *keys.split())
    error = rgb(client.screenshot()) - ramp(offsets, [0, 1], [(16, 16, 16), (17, 18, 19)])
    assert np.abs(error.reshape(6, 8, 8, 8, 3).mean(axis=(1, 3))).max() < 0.08


@pytest.mark.parametrize("shape", [{}, dict(radius=9), dict(stroke=3), dict(radius=9, stroke=2)])
@pytest.mark.parametrize("blend", ["over", "copy", "add", "multiply"])
def test_one_stop_paints_as_that_colour_does(client, shape, blend):
    client.create("box", color=0xff406080)
    box = client.create("box", x=3, y=4, width=50, height=30, color=0xc0ff8020, blend=blend,
                        opacity=0.7, **shape)
    client.commit()
    plain = client.screenshot()
    client.set(box, stops="#ff8020c0", color=0xff0000ff)
    client.commit()
    pixels.assert_same(client.screenshot("scanout"), plain)
    client.set(box, stops="")
    client.commit()
    assert (client.screenshot("scanout") != plain).any()


def test_neither_a_clip_nor_a_move_nor_the_vector_level_changes_a_pixel(start_daemon):
    look = dict(stops="#f008,#00f", radial="20,20,30", width=64, height=48)
    whole, part = start_daemon().connect(), start_daemon(simd="none").connect()
    whole.create("box", **look)
    part.create("box", x=-3, y=-5, clip=(11, 7, 30, 20), **look)
    whole.commit(), part.commit()
    pixels.assert_same(part.screenshot()[2:22, 8:38], whole.screenshot()[7:27, 11:41])


@pytest.mark.parametrize("command", ["box a", "drawing a rect 0 0 32 24"])
def test_lengths_follow_a_logical_size(blitctl, client, command):
    blitctl("group", "g", "size=32x24")
    blitctl(*command.split(), "parent=g", "radial=10,12,15", f"stops={STOPS}")
    assert_dithered(client.screenshot(), ramp(np.hypot(X - 20, Y - 24) / 30))


def test_it_follows_an_animated_size_and_survives_a_crash(machine):
    client = machine.start()
    machine.ctl("box", "a", "width=8", "gradient=0,0,100%,0", f"stops={STOPS}")
    machine.ctl("animate", "a", "width=64", "time=1s")
    client.step(2 * 10**9)
    assert_dithered(client.screenshot(), ramp(X / 64))
    client.commit("saved")
    machine.ctl("box", "b", "visible=off")
    assert_dithered(machine.crash().screenshot(), ramp(X / 64))
    assert json.loads(machine.ctl("list", "--json").stdout)[0]["stops"] == STOPS


@pytest.mark.parametrize("key, text, said", [
    ("stops", "red,bleu", "'bleu' is not a colour"), ("stops", "red,", "'' is not a colour"),
    ("stops", "50%:red,20%:blue", "out of place"), ("stops", "x:red", "is not a stop"),
    ("stops", "red," * 16 + "red", "from 1 to 16"), ("stops", "r" * 200, "too long"),
    ("gradient", "1,2,3", "X0,Y0,X1,Y1"), ("gradient", "1,2,3,1e99", "X0,Y0,X1,Y1"),
    ("radial", "1,2,3,4", "X,Y,R")])
def test_a_bad_spelling_is_refused(client, key, text, said):
    client.create("box", **{key: text})
    refusal = client.refusal()
    assert refusal.field == key and said in refusal.message
