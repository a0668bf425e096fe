"""Every scanout format, and the settings that administrators give outputs."""

import struct

import numpy as np
import pytest

from harness import pixels, wire
from screens import BLUE, RED, assert_shows, box, set_output

WIDTH, HEIGHT = 131, 70  # several tiles, and rows that are no whole number of words
MODE = f"{WIDTH}x{HEIGHT}"
PITCH = 556
FORMATS = ["XRGB8888", "ARGB8888", "XBGR8888", "ABGR8888", "RGB888", "BGR888", "RGB565", "BGR565",
           "XRGB1555", "C8"]
SHALLOW = [name for name in FORMATS if wire.FORMATS[name].bits <= 16]
DEFAULT_PALETTE = pixels.default_palette(wire.FORMATS["C8"]).tolist()


def set_colors(client, first, colors, output=""):
    client.send("set_output_palette", output=output, first=first,
                entries=struct.pack(f"<{len(colors)}I", *colors))


def random_colors(rng, count):
    return [0xff000000 | rng.getrandbits(24) for _ in range(count)]


def show(client, colors):
    height, width = colors.shape
    surface = client.surface(width, height, "XRGB8888")
    with client.locked(surface) as values:
        values[...] = colors
    client.create("sprite", surface=surface)
    client.commit()
    return colors


def show_noise(client, rng, width=WIDTH, height=HEIGHT):
    colors = np.array(random_colors(rng, width * height), np.uint32)
    return show(client, colors.reshape(height, width))


def scanout(client, output=""):
    picture = client.picture("scanout", output)
    return picture.data, picture.colors


@pytest.mark.parametrize("pitch", [None, PITCH])
@pytest.mark.parametrize("name", FORMATS)
def test_the_scanout_holds_the_narrowed_picture(start_daemon, rng, name, pitch):
    format = wire.FORMATS[name]
    client = start_daemon(mode=MODE, format=name, pitch=pitch).connect()
    colors = show_noise(client, rng)
    box(client, 61, 29, 7, 5, RED)
    client.commit()
    colors[29:34, 61:68] = RED

    spare_bits = 0 if name == "C8" else (1 << format.bits) - 1 - sum(format.masks)
    row_bytes = WIDTH * format.bits // 8
    picture = client.picture("scanout")
    assert (picture.format, picture.pitch) == (format.fourcc, pitch or row_bytes + -row_bytes % 4)
    assert picture.colors == (DEFAULT_PALETTE if name == "C8" else [])
    pixels.assert_same(picture.pixels, pixels.narrow(colors, format) | np.uint32(spare_bits))
    assert not np.frombuffer(picture.data, "u1").reshape(HEIGHT, -1)[:, row_bytes:].any()
    pixels.assert_same(client.screenshot("picture"), colors)


@pytest.mark.parametrize("buffers", [1, 2])
def test_a_palette_arrives_with_its_commit(start_daemon, rng, buffers):
    client = start_daemon(mode=MODE, format="C8", buffers=buffers).connect()
    colors = show_noise(client, rng)
    palette = list(DEFAULT_PALETTE)
    for first, count in [(0, 256), (255, 1), (17, 100)]:
        before = scanout(client)
        palette[first:first + count] = entries = random_colors(rng, count)
        set_colors(client, first, [color & 0x7fffffff for color in entries])
        assert scanout(client) == before
        client.commit()
        picture = client.picture("scanout")
        assert picture.colors == palette
        pixels.assert_same(picture.pixels, pixels.nearest(colors, palette))


def test_a_screen_surface_starts_with_the_outputs_palette(start_daemon, rng):
    client = start_daemon(format="C8").connect()
    set_colors(client, 0, random_colors(rng, 256))
    client.commit()
    indices = np.arange(48 * 64).reshape(48, 64) % 256
    screen = client.new("create_screen")
    with client.locked(screen) as values:
        values[...] = indices
    client.create("sprite", surface=screen)
    client.commit()
    pixels.assert_same(client.picture("scanout").pixels, indices)


def test_a_palette_for_one_output_leaves_the_others(start_daemon):
    client = start_daemon(format="C8", outputs=2).connect()
    set_colors(client, 1, [RED, RED])
    set_colors(client, 2, [BLUE], "HEADLESS-2")
    client.commit()
    assert client.picture("scanout", "HEADLESS-1").colors[1:3] == [RED, RED]
    assert client.picture("scanout", "HEADLESS-2").colors[1:3] == [RED, BLUE]


@pytest.mark.parametrize("name, edit", [
    ("C8", lambda client: set_colors(client, 0, DEFAULT_PALETTE)),
    ("C8", lambda client: set_output(client, dither=0)),
    ("RGB565", lambda client: set_colors(client, 0, [RED])),
    ("RGB888", lambda client: set_output(client, dither=1)),
])
def test_a_setting_that_shows_nothing_new_costs_no_frame(start_daemon, name, edit):
    client = start_daemon(format=name).connect()
    frames = client.status().frames
    edit(client)
    client.commit()
    assert client.status().frames == frames


@pytest.mark.parametrize("request_name, fields, error, field", [
    ("set_output", {"output": "VGA-9", "property": "dither"}, "not_found", "output"),
    ("set_output", {"output": b"\xff", "property": "dither"}, "invalid", "output"),
    ("set_output", {"property": 9999}, "invalid", "property"),
    ("set_output", {"property": "z", "value": bytes(4)}, "invalid", "z"),
    ("set_output", {"property": "dither", "value": b"\2\0\0\0"}, "invalid", "dither"),
    ("set_output", {"property": "dither", "value": bytes(8)}, "malformed", "dither"),
    ("set_output_palette", {"output": "VGA-9"}, "not_found", "output"),
    ("set_output_palette", {"output": "HEADLESS-1"}, "invalid", "output"),
    ("set_output_palette", {"first": 255, "entries": bytes(8)}, "invalid", "entries"),
    ("set_output_palette", {"first": 2**32 - 1, "entries": bytes(8)}, "invalid", "entries"),
    ("set_output_palette", {"entries": bytes(3)}, "malformed", "entries"),
])
def test_a_bad_setting_refuses_its_commit(client, request_name, fields, error, field):
    box(client, 0, 0, 4, 4, RED)
    client.send("mark", mark=7)
    client.send(request_name, **fields)
    refusal = client.refusal()
    assert (refusal.error, refusal.request, refusal.field, refusal.mark) == (
        error, request_name, field, 7)
    assert_shows(client)


@pytest.mark.parametrize("end", ["refusal", "discard"])
def test_settings_that_are_not_committed_change_nothing(start_daemon, rng, end):
    client = start_daemon(mode=MODE, format="C8").connect()
    show_noise(client, rng)
    before = scanout(client)
    set_output(client, dither=1)
    set_colors(client, 0, random_colors(rng, 256))
    if end == "refusal":
        client.create("box", keep="restart")  # lacks a name, which is found after every request
        client.refusal()
    else:
        client.send("discard")
    set_colors(client, 0, [])  # makes the output look at its settings again
    client.commit()
    assert scanout(client) == before


@pytest.mark.parametrize("name", SHALLOW)
def test_dithering_gives_each_flat_square_its_true_mean(start_daemon, rng, name):
    """To 2 levels of 255, or 4 with C8's coarse steps. Plain narrowing is off by 7 and 42."""
    client = start_daemon(format=name, dither="on").connect()
    squares = np.array(random_colors(rng, 6 * 8), np.uint32).reshape(6, 8)
    show(client, squares.repeat(8, axis=0).repeat(8, axis=1))
    means = pixels.split(client.screenshot("scanout")).reshape(6, 8, 8, 8, 4).mean(axis=(1, 3))
    assert abs(means - pixels.split(squares)).max() <= (4 if name == "C8" else 2)


@pytest.mark.parametrize("name", SHALLOW)
def test_the_pattern_is_fixed_to_the_screen(start_daemon, name):
    client = start_daemon(mode=MODE, format=name, dither="on").connect()
    box(client, 0, 0, WIDTH, HEIGHT, 0xff6b7d93)
    client.commit()
    before = scanout(client)
    tile = client.picture("scanout").pixels[:8, :8]
    assert len(np.unique(tile)) > 1
    pixels.assert_same(client.picture("scanout").pixels, np.tile(tile, (9, 17))[:HEIGHT, :WIDTH])
    for x, y in [(3, 5), (70, 33), (21, 50)]:
        box(client, x, y, 13, 11, 0xff6b7d93)
        client.commit()
    assert scanout(client) == before


@pytest.mark.parametrize("option", ["off", "on"])
def test_dither_is_set_for_one_output_or_all_and_returns_to_the_option(start_daemon, rng, option):
    client = start_daemon(format="RGB565", dither=option, outputs=2).connect()
    plain = pixels.narrow(show_noise(client, rng, 64, 48), wire.FORMATS["RGB565"])

    def dithered():
        client.commit()
        return [(client.picture("scanout", output.name).pixels != plain).any()
                for output in client.outputs]

    initial = option == "on"
    assert dithered() == [initial, initial]
    set_output(client, "HEADLESS-2", dither=int(not initial))
    assert dithered() == [initial, not initial]
    set_output(client, dither=int(not initial))
    assert dithered() == [not initial, not initial]
    set_output(client, "HEADLESS-1", dither=None)
    assert dithered() == [initial, not initial]


@pytest.mark.parametrize("buffers", [1, 2])
@pytest.mark.parametrize("name", [*SHALLOW, "RGB888"])
def test_partial_redraws_equal_full_ones(start_daemon, rng, name, buffers):
    clients = [start_daemon(mode=MODE, format=name, pitch=PITCH, dither="on", **options).connect()
               for options in [{"buffers": buffers}, {"redraw": "full"}]]
    for step in range(40):
        place = rng.randrange(-9, WIDTH), rng.randrange(-9, HEIGHT)
        shape = rng.randint(1, 50), rng.randint(1, 40), rng.getrandbits(32), f"box{step % 6}"
        colors = rng.randrange(200), random_colors(rng, 56)
        for client in clients:
            box(client, *place, *shape)
            if step % 7 == 3:
                set_colors(client, *colors)
            if step in (20, 29):
                set_output(client, dither=step % 2)
            client.commit()
        assert scanout(clients[0]) == scanout(clients[1]), f"at step {step}"
    assert clients[0].status().pixels_composed < clients[1].status().pixels_composed
