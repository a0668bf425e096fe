"""Scroll planes, layers and mode 7 planes, against definitions of each pixel."""

import struct

import numpy as np
import pytest

from harness import pixels, wire

WIDTH, HEIGHT = 64, 48
BLACK, RED, GREEN, BLUE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff


def upload(client, values, format, surface=None):
    surface = surface or client.surface(values.shape[1], values.shape[0], format)
    with client.locked(surface) as memory:
        memory[:] = values
    return surface


def noise(rng, width, height, format):
    """Pixel values, and their colours."""
    layout = wire.FORMATS[format]
    random = np.random.default_rng(rng.getrandbits(32))
    values = random.integers(0, 1 << layout.bits, (height, width), np.uint32)
    if format == "ARGB8888":
        values = pixels.scale(values | BLACK, values[..., None] >> 24)
    return values, pixels.widen(values, layout)


def expect(client, expected):
    pixels.assert_same(client.screenshot("scanout"), expected)


def repeated(colors, left, top, scale, wrap, size=(WIDTH, HEIGHT)):
    """Each pixel shows the texel under its centre."""
    rows = np.floor((np.arange(size[1])[:, None] - top + 0.5) / scale).astype(int)
    columns = np.floor((np.arange(size[0]) - left + 0.5) / scale).astype(int)
    height, width = colors.shape
    inside = (((columns >= 0) & (columns < width) | (wrap in ("x", "both"))) &
              ((rows >= 0) & (rows < height) | (wrap in ("y", "both"))))
    return np.where(inside, colors[rows % height, columns % width], np.uint32(0))


def tiled(numbers, sheet, width, height):
    tiles = [sheet[y:y + height, x:x + width]
             for y in range(0, sheet.shape[0] - height + 1, height)
             for x in range(0, sheet.shape[1] - width + 1, width)]
    return np.block([[tiles[number - 1] if 0 < number <= len(tiles) else tiles[0] * 0
                      for number in row] for row in numbers])


def edit(client, surface, values, x, y):
    """Publishes one pixel."""
    client.lock(surface).pixels[:] = values
    client.unlock(surface, (x, y, 1, 1))
    client.commit()


def camera(client, name="plane"):
    values = next(entry.values for entry in client.list() if entry.name == name)
    return tuple(struct.unpack("<2i", values.get(key, bytes(8)))[1] / 256
                 for key in ("camera_x", "camera_y"))


@pytest.mark.parametrize("scale", [1, 4.5, 2, 0.75])
@pytest.mark.parametrize("mapped", [False, True])
def test_layers_through_camera_moves_and_edits(start_daemon, rng, scale, mapped):
    size = (288, 72)
    client = start_daemon(mode="288x72").connect()
    group = client.create("group", logical_size=(int(size[0] / scale), int(size[1] / scale)))
    client.create("box", parent=group, color=BLUE)
    plane = client.create("scroll", parent=group)
    for _ in range(12):
        format = rng.choice(["XRGB8888", "ARGB8888", "RGB565", "C8", "C4"])
        tile = rng.choice([(1, 1), (3, 5), (8, 8), (9, 4)])
        values, colors = noise(rng, tile[0] * 3 + 1, tile[1] * 2, format)
        sheet = upload(client, values, format)
        numbers = np.array([[rng.randrange(10) for _ in range(7)] for _ in range(4)])
        tile_map = upload(client, numbers, rng.choice(["C8", "C4", "RGB565"]))
        key = int(colors[0, 0]) if format != "ARGB8888" and rng.random() < 0.4 else None
        wrap, ratio = rng.choice(["none", "x", "y", "both"]), rng.choice([0, 0.5, 1, 2, -1])
        source = {"surface": tile_map, "tiles": sheet} if mapped else {"surface": sheet}
        client.create("layer", "layer", parent=plane, tile_size=tile, wrap=wrap, key=key,
                      x=4, y=-4, ratio_x=ratio, **source)
        x, y = (8 * rng.randint(-3, 3) if wrap != "both" else 80000 for _ in range(2))
        y = 0 if wrap in ("none", "x") else y

        def check():
            shown = pixels.widen(values, wire.FORMATS[format])
            shown = np.where(shown == key, np.uint32(0), shown)
            shown = tiled(numbers, shown, *tile) if mapped else shown
            shown = repeated(shown, (4 - x * ratio) * scale, (-4 - y) * scale, scale, wrap, size)
            expect(client, pixels.over(shown, np.full(shown.shape, BLUE, np.uint32)))

        client.commit()
        client.set(plane, camera_x=x, camera_y=y)
        client.commit()
        check()
        row, column = rng.randrange(values.shape[0]), rng.randrange(values.shape[1])
        values[row, column] = values[0, 0]
        edit(client, sheet, values, column, row)
        check()
        row, column = rng.randrange(4), rng.randrange(7)
        numbers[row, column] = rng.randrange(7)
        edit(client, tile_map, numbers, column, row)
        check()


def test_children_are_in_the_world_and_clipped_to_the_plane(client):
    plane = client.create("scroll", x=10, y=8, width=20, height=20)
    client.create("box", parent=plane, x=1000, y=-500, width=30, height=5, color=RED)
    client.commit()
    client.set(plane, camera_x=995, camera_y=-510)
    client.commit()
    expect(client, pixels.picture(WIDTH, HEIGHT, (15, 18, 15, 5, RED)))


def test_a_layer_by_itself_fills_its_output_or_its_own_box(client):
    dot = upload(client, np.array([[GREEN]]), "XRGB8888")
    layer = client.create("layer", surface=dot, wrap="both", x=5, y=7)
    client.commit()
    expect(client, pixels.picture(WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT, GREEN)))
    client.set(layer, width=9, height=3)
    edit(client, dot, RED, 0, 0)
    expect(client, pixels.picture(WIDTH, HEIGHT, (5, 7, 9, 3, RED)))


def test_the_camera_follows_outside_the_dead_zone_and_inside_the_world(client):
    plane = client.create("scroll", "plane", dead_zone=(20, 10), world=(0, 0, 200, 100))
    hero = client.create("box", parent=client.create("group", parent=plane, x=2), width=4,
                         height=4, color=RED)
    client.set(plane, follow=hero)
    for x, y, left, top in [(38, 27, 0, 0), (39, 28, 1, 1), (100, 60, 62, 33), (80, 50, 62, 33),
                            (79, 49, 61, 32), (190, 90, 136, 52), (0, 0, 0, 0)]:
        client.set(hero, x=x, y=y)
        client.commit()
        assert camera(client) == (left, top)
        expect(client, pixels.picture(WIDTH, HEIGHT, (x + 2 - left, y - top, 4, 4, RED)))


def test_the_camera_follows_under_a_scale_and_stays_when_its_object_goes(client):
    plane = client.create("scroll", "plane", parent=client.create("group", logical_size=(16, 12)))
    hero = client.create("box", parent=plane, x=100, y=-50, width=2, height=2, color=RED)
    client.set(plane, follow=hero)
    client.commit()
    expect(client, pixels.picture(WIDTH, HEIGHT, (28, 20, 8, 8, RED)))
    client.set(hero, parent=None)
    client.commit()
    assert camera(client) == (93, -55)
