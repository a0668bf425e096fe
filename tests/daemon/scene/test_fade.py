"""The fade object."""

import numpy as np
import pytest

from harness import pixels
from screens import RED, WHITE, assert_shows, box


def show_noise(client, rng):
    colors = np.frombuffer(rng.randbytes(64 * 48 * 4), np.uint32).reshape(48, 64) | pixels.OPAQUE
    surface = client.surface(64, 48, "XRGB8888")
    with client.locked(surface) as values:
        values[:] = colors
    client.create("sprite", surface=surface)
    return colors


@pytest.mark.parametrize("simd", [None, "none"])
def test_each_channel_goes_its_own_way_to_black_or_full(start_daemon, rng, simd):
    client = start_daemon(simd=simd).connect()
    colors = show_noise(client, rng)
    fade = client.create("fade", x=3, y=2, width=41, height=30)
    inside = pixels.mask(colors.shape, 3, 2, 41, 30)
    for _ in range(20):
        levels = {name: rng.choice([0, 1, 2, rng.randrange(513) / 256])
                  for name in ("red", "green", "blue")}
        opacity = rng.choice([255, rng.randrange(256)])
        client.set(fade, opacity=opacity / 255, **levels)
        client.commit()

        expected = np.full(colors.shape, pixels.OPAQUE)
        for shift, level in zip((16, 8, 0), levels.values()):
            amount = pixels.multiply(int(abs(level - 1) * 255 + 0.5), opacity)
            channel = pixels.multiply(colors >> shift & 255, 255 - amount) + amount * (level > 1)
            expected |= channel.astype(np.uint32) << shift
        pixels.assert_same(client.screenshot("scanout"), np.where(inside, expected, colors))


def test_it_fades_only_what_is_under_it(client):
    box(client, 0, 0, 8, 8, RED)
    client.create("fade", red=2, green=2, blue=2)
    box(client, 8, 8, 8, 8, RED)
    client.commit()
    assert_shows(client, (0, 0, 64, 48, WHITE), (8, 8, 8, 8, RED))


def test_at_one_it_costs_nothing(client):
    client.commit()
    before = client.status().pixels_composed
    fade = client.create("fade")
    client.commit()
    client.set(fade, x=5, red=1)
    client.commit()
    assert client.status().pixels_composed == before


@pytest.mark.parametrize("level", [-0.1, 2.1])
def test_a_level_out_of_range_is_refused(client, level):
    client.create("fade", green=level)
    assert client.refusal().field == "green"
