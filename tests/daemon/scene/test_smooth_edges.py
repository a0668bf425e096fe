"""The edges of a slanted sprite, against cairo's coverage of the same rectangle."""

import math

import cairo
import numpy as np
import pytest

from harness import pixels
from harness.wire import Length

CENTRED = dict(x=32, y=24, anchor=(Length(0.5), Length(0.5)))


def white(client, width, height):
    surface = client.surface(width, height, "XRGB8888")
    client.draw(surface, "clear", color=0xffffffff)
    return surface


def covered(width, height, angle, scale=16):
    surface = cairo.ImageSurface(cairo.FORMAT_A8, 64 * scale, 48 * scale)
    context = cairo.Context(surface)
    context.scale(scale, scale)
    context.translate(32, 24)
    context.rotate(math.radians(angle))
    context.rectangle(-width / 2, -height / 2, width, height)
    context.fill()
    return np.frombuffer(surface.get_data(), np.uint8).reshape(48, scale, 64, scale).mean((1, 3))


@pytest.mark.parametrize("angle", [0.5, -3, 30, 45, 100, 217])
@pytest.mark.parametrize("source, look", [
    ((36, 20), {}), ((360, 200), dict(width=36)), ((18, 10), dict(scale=2)),
    ((9, 9), dict(width=36, height=20, slice=(3, 3, 3, 3), mirror="x"))])
def test_edges_are_smooth_by_default(client, angle, source, look):
    client.create("sprite", surface=white(client, *source), angle=angle, **CENTRED, **look)
    client.commit()
    expected = covered(36, 20, angle)
    error = np.abs((client.screenshot("scanout") & 255) - expected)
    assert error.max() <= 24
    assert error[(expected > 0) & (expected < 255)].mean() <= 8


def test_nearest_keeps_hard_edges(client):
    client.create("sprite", surface=white(client, 36, 20), angle=30, filter="nearest", **CENTRED)
    client.commit()
    assert set(np.unique(client.screenshot() & 255)) == {0, 255}


def test_an_edge_takes_tint_and_opacity(client):
    client.create("sprite", surface=white(client, 36, 20), angle=8, tint=0xffff0000, opacity=0.5,
                  **CENTRED)
    client.commit()
    shown = client.screenshot()
    assert not (shown & 0xffff).any()
    assert np.abs((shown >> 16 & 255) - covered(36, 20, 8) / 2).max() <= 12


def test_a_changed_corner_redraws_its_fringe(client):
    surface = white(client, 4, 4)
    client.create("sprite", surface=surface, angle=20, scale=7, **CENTRED)
    for color in (0xffff0000, 0xff00ff00, 0xff0000ff, 0xffff00ff):
        client.draw(surface, "pixel", x=3, y=0, color=color)
        client.commit()
    pixels.assert_same(client.screenshot("scanout"), client.screenshot())


@pytest.mark.parametrize("look", [{}, dict(slice=(1, 1, 1, 1))])
@pytest.mark.parametrize("size, lit", [
    (dict(width=8e6, height=8e6, scale=32767), 64 * 48), (dict(scale=0), 0),
    (dict(scale=1 / 65536), 0)])
def test_the_largest_and_smallest_sizes(client, look, size, lit):
    client.create("sprite", surface=white(client, 4, 4), angle=33, **CENTRED, **look, **size)
    client.commit()
    assert np.count_nonzero(client.screenshot() & 255) == lit
