"""Sprites that are stretched, turned, keyed and tinted, and the same blits in a batch."""

import numpy as np
import pytest

from harness import pixels, wire
from harness.wire import Length

UNCHANGED = dict(opacity=255, tint=0xffffffff, scale_x=1, scale_y=1)
CENTRE = (Length(0.5), Length(0.5))


def noisy(client, rng, width, height, format="XRGB8888"):
    """A surface of noise, and its colours."""
    surface, spec = client.surface(width, height, format), wire.FORMATS[format]
    noise = np.frombuffer(rng.randbytes(4 * width * height), np.uint32).reshape(height, width)
    with client.locked(surface) as values:
        values[:] = noise & (1 << spec.bits) - 1
        return surface, pixels.widen(values, spec)


def blit(client, target, source, **fields):
    client.draw(target, "blit", surface=source,
                **{"crop_width": 9999, "crop_height": 9999, **UNCHANGED, **fields})


def shown(client):
    client.commit()
    return client.screenshot("scanout")


@pytest.mark.parametrize("format", wire.FORMATS)
def test_a_sprite_equals_the_same_blit_in_a_batch(client, rng, format):
    source, colors = noisy(client, rng, 20, 14, format)
    backdrop, _ = noisy(client, rng, 64, 48)
    sheet = client.surface(64, 48, "XRGB8888")
    client.create("sprite", surface=backdrop)
    for blend in wire.PROTOCOL.enums["blend"].entries:
        look = dict(
            x=30, y=25, scale_x=rng.uniform(0.5, 3), scale_y=rng.uniform(0.5, 3), blend=blend.name,
            angle=rng.uniform(0, 360), mirror=rng.randrange(4), filter=rng.randrange(2),
            tint=rng.getrandbits(32) | 0x80000000, key=int(colors[5, 5]))
        sprite = client.create("sprite", surface=source, crop=(2, 1, 16, 10), anchor=CENTRE, **look)
        as_sprite = shown(client)

        blit(client, sheet, backdrop)
        blit(client, sheet, source, crop_x=2, crop_y=1, crop_width=16, crop_height=10, pivot_x=8,
             pivot_y=5, keying="color", **look)
        cover = client.create("sprite", surface=sheet)
        pixels.assert_same(as_sprite, shown(client), blend.name)
        client.send("remove", id=sprite)
        client.send("remove", id=cover)


@pytest.mark.parametrize("turns", range(4))
def test_quarter_turns_and_whole_scales_are_exact(client, rng, turns):
    surface, colors = noisy(client, rng, 8, 8)
    client.create("sprite", surface=surface, x=12, y=12, anchor=CENTRE, scale=3, angle=90 * turns)
    expected = pixels.picture(64, 48)
    expected[:24, :24] = np.rot90(colors, -turns).repeat(3, 0).repeat(3, 1)
    pixels.assert_same(shown(client), expected)


@pytest.mark.parametrize("filter", ["nearest", "bilinear"])
@pytest.mark.parametrize("sides, width, height", [
    (dict(width=37, height=5), 37, 5), (dict(width=21), 21, 9), (dict(height=6), 14, 6),
    (dict(width=1), 1, 1), (dict(width=0), 0, 0), (dict(scale=0), 0, 0),
    (dict(width=8e6, height=8e6, scale=32767), 64, 48)])
def test_a_stretch_covers_exactly_its_size(client, filter, sides, width, height):
    surface = client.surface(9, 5)
    client.draw(surface, "clear", color=0xffff0000)
    client.draw(surface, "rect", x=1, y=1, width=7, height=3, color=0xffffffff)
    client.create("sprite", surface=surface, crop=(1, 1, 7, 3), x=2, y=3, filter=filter, **sides)
    pixels.assert_same(shown(client), pixels.picture(64, 48, (2, 3, width, height, 0xffffffff)))


def test_a_changed_pixel_redraws_only_where_it_shows(client, rng):
    surface, _ = noisy(client, rng, 16, 16)
    client.create("sprite", surface=surface, x=32, y=24, anchor=CENTRE, scale=2, angle=30,
                  filter="bilinear")
    for color in (0xffff0000, 0xff00ff00, 0xff0000ff):  # until both buffers are up to date
        before = client.status().pixels_composed
        client.draw(surface, "pixel", x=4, y=9, color=color)
        client.commit()
    assert 0 < client.status().pixels_composed - before <= 9 * 9  # 3 pixels, doubled and turned
    pixels.assert_same(client.screenshot("scanout"), client.screenshot())


def test_a_blit_onto_itself_reads_what_the_batch_drew_before_it(client, rng):
    surface, colors = noisy(client, rng, 64, 48)
    client.create("sprite", surface=surface)
    whole = dict(surface=surface, crop_width=64, crop_height=48, **UNCHANGED)
    client.send("draw", surface=surface, batch=b"".join([
        wire.primitive("rect", width=5, height=4, color=0xff123456),
        wire.primitive("blit", mirror="x", **whole),
        wire.primitive("blit", x=64, y=48, angle=180, **whole)]))
    colors[:4, :5] = 0xff123456
    pixels.assert_same(shown(client), colors[::-1])


@pytest.mark.parametrize("field", ["blend", "mirror", "filter", "keying"])
def test_an_unknown_option_is_refused_by_name(client, field):
    surface = client.surface(4, 4)
    blit(client, surface, surface, **{field: 9})
    refusal = client.refusal()
    assert (refusal.request, refusal.field) == ("blit", field)
