"""Drawings: batches that the scene keeps."""

import struct

import numpy as np
import pytest

import painter
import random_edits
from harness import pixels, wire
from harness.client import Refused
from harness.timing import MS, animate
from screens import BLUE, GREEN, RED, assert_shows, box, fill, set_output


def rect(x, y, width, height, color):
    return wire.primitive("rect", x=x, y=y, width=width, height=height, color=color)


def blit(surface, x, y):
    return wire.primitive("blit", surface=surface, x=x, y=y, crop_width=99, crop_height=99,
                          opacity=255, tint=0xffffffff, scale_x=1, scale_y=1)


def composed_by_commit(client):
    before = client.status().pixels_composed
    client.commit()
    return client.status().pixels_composed - before


@pytest.mark.parametrize("alpha", [255, 100])
def test_it_equals_the_batch_drawn_at_once(start_daemon, rng, alpha):
    client = start_daemon(mode="131x99").connect()
    client.number = 1
    editor = random_edits.Editor(rng, random_edits.Model(painted=False), client, [])
    source = client.surface(20, 20)
    fill(client, source, 2, 2, 15, 9, 0x80ff8040)
    editor.model.surfaces.append(painter.Surface("", 1, "ARGB8888", None))
    editor.model.surfaces[0].ids[1] = source
    under = pixels.picture(131, 99, (0, 0, 131, 99, 0xff406080))
    box(client, 0, 0, 131, 99, 0xff406080)
    drawing = client.create("drawing", x=30, y=20, opacity=alpha / 255, clip=(0, 0, 101, 79))

    for _ in range(25):
        batch = b"".join(editor.unpainted() + editor.primitive()[0] for _ in range(4))
        batch += editor.lettering() + editor.lettering()
        surface = client.surface(101, 79, "XRGB8888")
        client.draw(surface, "clear", color=0xff406080)
        client.send("draw", surface=surface, batch=batch)
        expected = under.copy()
        with client.locked(surface) as drawn:
            expected[20:, 30:] = drawn | pixels.OPAQUE
        client.set(drawing, batch=batch)
        client.commit()
        expected = pixels.add(pixels.scale(expected, alpha), pixels.scale(under, 255 - alpha))
        pixels.assert_same(client.screenshot("scanout"), expected)


def test_clear_fills_its_box_and_shapes_reach_outside(client):
    drawing = client.create("drawing", x=10, y=10, width=8, height=6,
                            batch=wire.primitive("clear", color=RED) + rect(-4, -4, 6, 6, GREEN))
    client.commit()
    assert_shows(client, (10, 10, 8, 6, RED), (6, 6, 6, 6, GREEN))
    client.set(drawing, width=None)
    client.commit()
    assert_shows(client, (10, 10, 64, 6, RED), (6, 6, 6, 6, GREEN))


@pytest.mark.parametrize("size", [(8, 6), (23, 31), (64, 7), (200, 150), (1024, 768)])
def test_under_a_scale_it_is_sampled_at_pixel_centres(client, rng, size):
    rects = [(*(rng.randrange(side) for side in size + size), rng.getrandbits(24) | 0xff000000)
             for _ in range(20)]
    group = client.create("group", logical_size=size, fit="stretch")
    client.create("drawing", parent=group, batch=b"".join(rect(*each) for each in rects))
    client.commit()
    columns, rows = ((2 * np.arange(count) + 1) * 32768 // round(count * 65536 / side)
                     for count, side in zip((64, 48), size))
    expected = pixels.picture(*size, *rects)[np.ix_(rows, columns)]
    pixels.assert_same(client.screenshot("scanout"), expected)


def test_an_even_scale_draws_the_shapes_larger(client):
    source = client.surface(2, 2)
    fill(client, source, 0, 0, 1, 2, BLUE)
    smooth = {"style": 2, "color": GREEN}

    def shapes(n):
        return b"".join([
            wire.primitive("clip", x=n, y=0, width=14 * n, height=11 * n),
            wire.primitive("ellipse", x=4 * n, y=4 * n, radius_x=4 * n, radius_y=3 * n, **smooth),
            wire.primitive("arc", x=11 * n, y=5 * n, radius=4 * n, to=200, stroke=n, **smooth),
            wire.primitive("polygon", points=[n, 12 * n, 5 * n, 7 * n, 8 * n, 10 * n], color=RED),
            wire.primitive("blit", surface=source, x=7 * n, y=n, crop_width=2, crop_height=2,
                           opacity=255, tint=0xffffffff, scale_x=n, scale_y=n)])

    thin = (wire.primitive("pixel", x=9, y=9, color=RED)
            + wire.primitive("vline", x=14, y=1, length=3, color=RED)
            + wire.primitive("line", x0=10, y0=7, x1=12, y1=7, color=RED)
            + wire.primitive("line", x0=12, y0=10, x1=12, y1=10, color=RED))
    client.create("drawing", "art", batch=shapes(4) + b"".join(rect(*area, RED) for area in [
        (36, 36, 4, 4), (56, 4, 4, 12), (40, 28, 12, 4), (48, 40, 4, 4)]))
    client.commit()
    expected = client.screenshot("scanout")
    group = client.create("group", logical_size=(16, 12))
    client.create("drawing", "art", parent=group, batch=shapes(1) + thin)
    client.commit()
    pixels.assert_same(client.screenshot("scanout"), expected)


def test_a_scaled_drawing_follows_its_surfaces_and_the_screen(start_daemon, rng):
    """What partial redraws have left equals the whole, painted again."""
    client = start_daemon(mode="131x99").connect()
    client.number = 1
    editor = random_edits.Editor(rng, random_edits.Model(painted=False), client, [])
    editor.model.surfaces.append(painter.Surface("", 1, "ARGB8888", None))
    group = client.create("group", logical_size=(100, 80))
    for side in range(20, 40):
        source = editor.model.surfaces[0].ids[1] = client.surface(side, 9, name="art")
        batch = editor.batch() + editor.lettering() + blit(source, 5, 5)
        client.create("drawing", "d", parent=group, batch=batch)
        client.commit()
        fill(client, client.surface(30, side, name="art"), 0, 0, 25, 15, RED)
        set_output(client, logical_size=(rng.randint(40, 300), rng.randint(40, 300)))
        client.commit()
        fill(client, client.new("find_surface", name="art"), 3, 3, 9, 9, GREEN)
        client.commit()
        followed = client.screenshot("scanout")
        for visible in False, True:
            client.set(group, visible=visible)
            client.commit()
        pixels.assert_same(followed, client.screenshot("scanout"))


def test_an_equal_batch_causes_no_damage(client):
    batch = rect(1, 2, 3, 4, RED) + blit(client.surface(2, 2), 1, 2)
    drawing = client.create("drawing", batch=batch)
    client.commit()
    client.set(drawing, batch=batch)
    assert composed_by_commit(client) == 0


def test_a_blit_follows_its_surface(client):
    surface = client.surface(4, 4, name="icon")
    client.create("drawing", batch=blit(surface, 1, 1) + blit(surface, 11, 1))
    client.commit()
    fill(client, surface, 1, 1, 2, 1, GREEN)
    client.commit()  # so that the other buffer has no more to catch up with
    fill(client, surface, 1, 1, 2, 1, RED)
    assert composed_by_commit(client) <= 12, "more than part of one row was repainted"
    assert_shows(client, (2, 2, 2, 1, RED), (12, 2, 2, 1, RED))

    indexed = client.surface(9, 5, "C8", name="icon")
    for color in GREEN, BLUE:
        client.send("set_palette", surface=indexed, entries=struct.pack("<I", color))
        client.commit()
        assert_shows(client, (1, 1, 9, 5, color), (11, 1, 9, 5, color))


def test_a_refused_commit_leaves_the_old_batch(client):
    drawing = client.create("drawing", batch=rect(0, 0, 4, 4, RED))
    client.commit()
    client.set(drawing, batch=rect(8, 8, 4, 4, GREEN))
    client.set(drawing, batch=blit(999, 0, 0))
    refusal = client.refusal()
    assert (refusal.request, refusal.field) == ("blit", "surface")
    client.set(drawing, x=1)
    client.commit()
    assert_shows(client, (1, 0, 4, 4, RED))


def test_too_many_shapes_are_refused(client):
    points = bytes(8 * (wire.LIMITS["pieces"] + 1))
    head = wire.primitive("pixels", color=RED, points=[])
    header = wire.PRIMITIVES["pixels"].id | (len(head) + len(points)) // 4 << 8
    client.create("drawing", batch=struct.pack("<I", header) + head[4:] + points)
    assert client.refusal().error == "limit"


def test_a_scaled_drawing_whose_text_takes_the_last_memory_does_not_hang(start_daemon):
    """Each round leaves a little less room, and has the text laid out larger and then smaller."""
    daemon = start_daemon(limit_memory=1, mode="640x480")
    client, filler = daemon.connect(), daemon.connect()
    group = client.create("group", width=320, logical_size=(32, 24))
    client.create("drawing", parent=group, batch=wire.primitive(
        "text", size=8, color=RED, text_length=4, words=np.frombuffer(b"news", "<u4")))
    animate(client, group, MS, passes=0, flags="ping_pong", width=480)
    crumbs = [client.create("group", visible=False) for _ in range(500)]
    client.commit()
    spare = client.surface(80, 80)
    client.commit()
    with pytest.raises(Refused):
        while True:
            filler.surface(16, 16)
            filler.commit("applied")
    client.send("release", id=spare)
    client.commit()
    for crumb in crumbs:
        client.set(crumb, output="x" * 40)
        try:
            client.commit("applied")
        except Refused:
            break
        client.step(MS)
        client.step(MS)
