"""Sprites that are fitted, reduced, cut from a sheet or cross-faded."""

import numpy as np
import pytest

from harness import pixels

RED, GREEN, BLUE = 0xffff0000, 0xff00ff00, 0xff0000ff
MILLISECOND = 10**6


def holding(client, values, format="ARGB8888", name=""):
    values = np.array(values, np.uint32)
    surface = client.surface(values.shape[1], values.shape[0], format, name)
    with client.locked(surface) as memory:
        memory[:] = values
    return surface


def shows(client, *boxes):
    return np.array_equal(client.screenshot("scanout"), pixels.picture(64, 48, *boxes))


@pytest.mark.parametrize("fit, boxes", [
    (None, [(2, 0, 10, 20, RED), (12, 0, 10, 20, GREEN)]),
    ("contain", [(2, 5, 10, 10, RED), (12, 5, 10, 10, GREEN)]),
    ("cover", [(2, 0, 10, 20, RED), (12, 0, 10, 20, GREEN)]),
])
def test_a_picture_is_fitted_to_its_box(client, fit, boxes):
    surface = holding(client, [[RED, GREEN]])
    client.create("sprite", surface=surface, x=2, width=20, height=20, fit=fit)
    client.commit()
    assert shows(client, *boxes)


def test_cover_cuts_off_the_ends(client):
    surface = holding(client, [[BLUE, RED, GREEN, BLUE]])
    client.create("sprite", surface=surface, x=20, width=20, height=10, fit="cover")
    client.commit()
    assert shows(client, (20, 0, 10, 10, RED), (30, 0, 10, 10, GREEN))


def means(values, width, height):
    """By repeating each pixel until the sizes divide."""
    channels = values.view(np.uint8).reshape(*values.shape, 4).astype(np.int64)
    total = channels.repeat(height, 0).reshape(height, -1, values.shape[1], 4).sum(1)
    total = total.repeat(width, 1).reshape(height, width, -1, 4).sum(2)
    return ((total + values.size // 2) // values.size).astype(np.uint8).view(np.uint32)[..., 0]


def test_a_reduced_picture_is_the_mean_of_what_each_pixel_covers(client, rng):
    noise = np.random.default_rng(rng.getrandbits(32))
    for size in [(2500, 70), (97, 131), (64, 49)]:
        values = noise.integers(0, 1 << 24, size[::-1], np.uint32) | 0xff000000
        surface = holding(client, values, "XRGB8888")
        client.create("sprite", "photo", surface=surface, width=61, height=48)
        client.commit()
        assert np.array_equal(client.screenshot("scanout")[:, :61], means(values, 61, 48))
        client.draw(surface, "rect", x=33, y=20, width=7, height=5, color=RED)
        values[20:25, 33:40] = RED
        client.commit()
        assert np.array_equal(client.screenshot("scanout")[:, :61], means(values, 61, 48))


@pytest.mark.parametrize("scale, angle", [(0.11, 0), (0.093, 0), (0.13, 17)])
def test_a_fine_pattern_does_not_shimmer_as_it_shrinks(client, scale, angle):
    surface = holding(client, np.where(np.indices((1024, 1024)).sum(0) % 2, 0xffffffff, 0xff000000))
    client.create("sprite", surface=surface, x=32, y=24, anchor=(512, 512), scale=scale,
                  angle=angle)
    client.commit()
    assert np.all(client.screenshot("scanout") == 0xff808080)


@pytest.mark.parametrize("frame, color", [(0, RED), (1, GREEN), (2, BLUE), (5, GREEN), (-2, BLUE)])
def test_frames_count_in_rows_and_wrap(client, frame, color):
    sheet = np.kron(np.array([[RED, GREEN], [BLUE, 0]], np.uint32), np.ones((2, 3), np.uint32))
    client.create("sprite", surface=holding(client, sheet), frame_size=(3, 2), frame=frame)
    client.commit()
    assert shows(client, (0, 0, 3, 2, color))


@pytest.mark.parametrize("new, midway", [
    ([[GREEN, GREEN]], [0xffcc3300, 0xffcc3300]),
    ([[GREEN]], [0xffcc3300, 0xffcc0033]),
])
@pytest.mark.parametrize("format", ["XRGB8888", "ARGB8888"])
def test_a_replaced_picture_cross_fades(client, format, new, midway):
    client.create("box", color=BLUE)
    surface = holding(client, [[RED, RED]], format, "s")
    sprite = client.create("sprite", surface=surface, transition=500 * MILLISECOND)
    client.commit()
    holding(client, new, format, "s")
    client.commit()
    assert client.screenshot("scanout")[0, :2].tolist() == [RED, RED]
    client.step(100 * MILLISECOND)
    assert client.screenshot("scanout")[0, :2].tolist() == midway
    client.send("wait", serial=1000, id=sprite)
    client.status()
    assert not client.take("done")
    client.step(400 * MILLISECOND)
    client.wait("done", 1000)
    assert shows(client, (0, 0, 64, 48, BLUE), (0, 0, len(new[0]), 1, GREEN))
    frames = client.status().frames
    client.step(100 * MILLISECOND)
    assert client.status().frames == frames
