"""Redraw modes, the background, and the way from the picture to the panel."""

import resource
from pathlib import Path

import numpy as np
import pytest

from harness import BLITD, pixels, wire
from harness.daemon import command_line, run
from presenting import BLACK, presented, upright
from screens import BLUE, GREEN, RED, WHITE, assert_shows, box, fill, set_output

WIDTH, HEIGHT = 291, 137  # more than one turned piece each way
MODE = f"{WIDTH}x{HEIGHT}"
ROTATIONS = [0, 90, 180, 270]
SCALERS = ["fit", "integer", "scale2x"]
SECOND = 10**9


class Sketch:
    """A surface of few colours, which gives Scale2x corners to find, and what it should hold."""

    def __init__(self, client, rng, width, height):
        self.client, self.rng = client, rng
        self.inks = np.array([BLACK | rng.getrandbits(24) for _ in range(3)], np.uint32)
        self.colors = np.random.default_rng(rng.getrandbits(32)).choice(self.inks, (height, width))
        self.surface = client.surface(width, height, "XRGB8888")
        with client.locked(self.surface) as values:
            values[...] = self.colors
        client.create("sprite", surface=self.surface)
        client.commit()

    def dab(self):
        """Changes a few pixels, often at an edge."""
        y, x = (self.rng.choice([0, side - 1, self.rng.randrange(side), self.rng.randrange(side)])
                for side in self.colors.shape)
        self.colors[y:y + 2, x:x + 3] = ink = int(self.rng.choice(self.inks))
        fill(self.client, self.surface, x, y, 3, 2, ink)
        self.client.commit()


def composed(client):
    return client.status().pixels_composed


@pytest.mark.parametrize("rotate", ROTATIONS)
@pytest.mark.parametrize("smooth", [None, True])
@pytest.mark.parametrize("scale, size", [
    (None, None), *((scale, (31, 23)) for scale in SCALERS), ("fit", (301, 333)),
    ("scale2x", (75, 101)), ("integer", (700, 1))])
def test_the_scanout_follows_the_definition(start_daemon, rng, scale, size, smooth, rotate):
    name, pitch = rng.choice(["XRGB8888", "RGB565"]), rng.choice([None, 1172])
    client = start_daemon(mode=MODE, format=name, pitch=pitch, buffers=rng.choice([1, 2]),
                          size=size and "%dx%d" % size, scale=scale, smooth=smooth,
                          rotate=rotate).connect()
    size = size or upright(WIDTH, HEIGHT, rotate)
    assert (client.outputs[0].width, client.outputs[0].height) == size
    sketch, format = Sketch(client, rng, *size), wire.FORMATS[name]
    sketch.dab()
    for _ in range(8):
        expected = presented(sketch.colors, WIDTH, HEIGHT, scale or "fit", smooth, rotate)
        scanout = client.picture("scanout")
        pixels.assert_same(scanout.pixels,
                           pixels.narrow(expected, format) if format.bits == 16 else expected)
        rows = np.frombuffer(scanout.data, "u1").reshape(HEIGHT, -1)
        assert not rows[:, WIDTH * format.bits // 8:].any()
        before = composed(client)
        sketch.dab()
        # The other buffer's last change comes too, and perhaps what lies between the two.
        assert composed(client) - before <= (6 if scale or smooth else 64 * 32)
    pixels.assert_same(client.screenshot("picture"), sketch.colors)


@pytest.mark.parametrize("scale", SCALERS)
def test_a_panel_wider_than_a_piece_has_no_seam(start_daemon, rng, scale):
    client = start_daemon(mode="2203x9", size="1101x4", scale=scale, smooth=True).connect()
    colors = Sketch(client, rng, 1101, 4).colors
    pixels.assert_same(client.screenshot("scanout"), presented(colors, 2203, 9, scale, True))


@pytest.mark.parametrize("buffers", [1, 2])
def test_any_setting_can_change_at_any_frame(start_daemon, rng, buffers):
    client = start_daemon(mode=MODE, buffers=buffers).connect()
    sketch = Sketch(client, rng, WIDTH, WIDTH)
    choices = dict(logical_size=[None, (31, 23), (23, 31), (137, 137), (200, 280)], scaler=SCALERS,
                   smoothing=[0, 0, 1], rotate=ROTATIONS, redraw=["partial", "full"],
                   present=["auto", "shadow"], restore=[0, 1, 1])
    now = {name: values[0] for name, values in choices.items()}
    for _ in range(120):
        change = {name: rng.choice(choices[name]) for name in rng.sample(sorted(choices), 2)}
        set_output(client, **change)
        now |= change
        sketch.dab()
        width, height = now["logical_size"] or upright(WIDTH, HEIGHT, now["rotate"])
        pixels.assert_same(client.screenshot("scanout"), presented(
            sketch.colors[:height, :width], WIDTH, HEIGHT, now["scaler"], now["smoothing"],
            now["rotate"]))


def test_dithering_is_fixed_to_the_panel(start_daemon, rng):
    options = dict(mode=MODE, format="RGB565", dither="on")
    turned = start_daemon(size="31x23", rotate=90, **options).connect()
    plain = start_daemon(**options).connect()
    sketch = Sketch(turned, rng, 31, 23)
    sketch.dab()
    surface = plain.surface(WIDTH, HEIGHT, "XRGB8888")
    with plain.locked(surface) as values:
        values[...] = presented(sketch.colors, WIDTH, HEIGHT, rotate=90)
    plain.create("sprite", surface=surface)
    plain.commit()
    assert turned.picture("scanout").data == plain.picture("scanout").data


def test_the_scene_and_clients_follow_the_logical_size(daemon):
    client, observer = daemon.connect(), daemon.connect()
    group = client.create("group", width=wire.Length(1), height=wire.Length(1))
    box(client, *[wire.Length(0.5)] * 4, RED, parent=group)
    for change, width, height, pitch in [
            (dict(rotate=90), 48, 64, 192), (dict(logical_size=(20, 10)), 20, 10, 80),
            (dict(rotate=None, logical_size=None), 64, 48, 256)]:
        set_output(client, **change)
        client.commit()
        for output in observer.wait("output"), client.status().outputs[0]:
            assert (output.width, output.height, output.pitch) == (width, height, pitch)
        expected = np.full((height, width), BLACK, np.uint32)
        expected[height // 2:, width // 2:] = RED
        pixels.assert_same(client.screenshot("picture"), expected)

        drawer = daemon.connect()
        screen = drawer.lock(drawer.new("create_screen", output="", name=""))
        assert (screen.width, screen.height, screen.pitch) == (width, height, pitch)


def test_a_neighbour_moves_when_an_output_changes_size(start_daemon):
    client = start_daemon(outputs=2, layout="extend").connect()
    box(client, 20, 0, 4, 4, RED)
    set_output(client, "HEADLESS-1", logical_size=(16, 12))
    set_output(client, "HEADLESS-2", rotate=180, present="shadow")
    client.commit()
    assert [output.x for output in client.status().outputs] == [0, 16]
    expected = pixels.picture(64, 48, (4, 0, 4, 4, RED))
    pixels.assert_same(client.screenshot("picture", "HEADLESS-2"), expected)
    pixels.assert_same(client.screenshot("scanout", "HEADLESS-2"), np.rot90(expected, 2))


def test_the_background_lies_under_the_picture_but_not_the_bars(start_daemon):
    client = start_daemon(mode="200x100", size="150x100", background="#00f").connect()
    box(client, 10, 10, 120, 70, RED)
    for color, shown in [(None, BLUE), (0x8000ff00, 0xff008000), (None, BLUE)]:
        set_output(client, background=color)
        client.commit()
        expected = pixels.picture(150, 100, (0, 0, 150, 100, shown), (10, 10, 120, 70, RED))
        pixels.assert_same(client.screenshot("picture"), expected)
        pixels.assert_same(client.screenshot("scanout"), presented(expected, 200, 100))


@pytest.mark.parametrize("buffers", [1, 2])
@pytest.mark.parametrize("redraw", ["partial", "full"])
@pytest.mark.parametrize("restore", ["on", "off"])
def test_trails_are_the_same_in_one_buffer_or_two(start_daemon, restore, redraw, buffers):
    client = start_daemon(restore=restore, redraw=redraw, buffers=buffers,
                          background="0000ff").connect()
    expected = np.full((48, 64), BLUE, np.uint32)
    mover = box(client, 0, 0, 8, 8, 0x80ff0000)
    for step in range(8):
        before = composed(client)
        client.set(mover, x=step * 5, y=step * 3)
        client.commit()
        if restore == "on":
            expected[...] = BLUE
        under = expected[step * 3:step * 3 + 8, step * 5:step * 5 + 8]
        under[...] = pixels.over(np.uint32(0x80800000), under)
        for source in "scanout", "picture":
            pixels.assert_same(client.screenshot(source), expected)
        assert step == 0 or (composed(client) - before == 64 * 48) == (redraw == "full")


def test_trails_last_until_restore_or_the_background_changes(client):
    mover = box(client, 0, 0, 4, 4, RED)
    set_output(client, restore=0)
    client.commit()
    client.set(mover, x=10)
    set_output(client, rotate=180)
    client.commit()
    assert_shows(client, (60, 44, 4, 4, RED), (50, 44, 4, 4, RED))
    set_output(client, rotate=0, background=GREEN)
    client.commit()
    assert_shows(client, (0, 0, 64, 48, GREEN), (10, 0, 4, 4, RED))
    client.set(mover, x=20)
    client.commit()
    set_output(client, restore=1, background=None)
    client.commit()
    assert_shows(client, (20, 0, 4, 4, RED))


@pytest.mark.parametrize("buffers", [1, 2])
@pytest.mark.parametrize("present", ["direct", "shadow"])
def test_a_tint_marks_the_last_change_and_goes(start_daemon, present, buffers):
    client = start_daemon(show_damage=True, present=present, buffers=buffers).connect()
    tinted = int(pixels.over(np.uint32(0x60600060), np.array([WHITE], np.uint32))[0])
    client.step(SECOND)
    shown = []
    for x in 0, 20, 40:
        box(client, x, 8, 4, 4, WHITE)
        client.commit()
        assert_shows(client, *shown, (x, 8, 4, 4, tinted))
        shown.append((x, 8, 4, 4, WHITE))
        pixels.assert_same(client.screenshot("picture"), pixels.picture(64, 48, *shown))
    frames = client.status().frames
    for _ in range(3):
        client.step(SECOND)
        assert_shows(client, *shown)
    assert client.status().frames == frames + 1


@pytest.mark.parametrize("change, field, words", [
    (dict(rotate=45), "rotate", "0, 90, 180 or 270"),
    (dict(present="direct", smoothing=1), "present", "smooth"),
    (dict(restore=0, present="direct"), "present", "restore"),
    (dict(present="direct", logical_size=(8, 8)), "present", "size"),
    (dict(logical_size=(0, 8)), "size", "0x8")])
def test_a_bad_setting_refuses_its_whole_commit(client, change, field, words):
    box(client, 0, 0, 4, 4, RED)
    set_output(client, background=BLUE, **change)
    refusal = client.refusal()
    assert refusal.field == field and words in refusal.message
    set_output(client, redraw="full")
    box(client, 8, 0, 4, 4, GREEN)
    client.commit()
    assert_shows(client, (8, 0, 4, 4, GREEN))


def test_only_the_outcome_of_a_commit_must_suit(start_daemon):
    client = start_daemon(smooth=True).connect()
    box(client, 8, 0, 4, 4, GREEN)
    set_output(client, present="direct", smoothing=0)
    client.commit()
    assert_shows(client, (8, 0, 4, 4, GREEN))


def test_lack_of_memory_leaves_the_old_settings(start_daemon):
    daemon = start_daemon(size="32x24")
    client, pid = daemon.connect(), daemon.process.pid
    used = int(Path(f"/proc/{pid}/statm").read_text().split()[0]) * resource.getpagesize()
    old = resource.prlimit(pid, resource.RLIMIT_AS)
    resource.prlimit(pid, resource.RLIMIT_AS, (used + (64 << 20), old[1]))
    set_output(client, rotate=180, logical_size=(8192, 8192))
    assert "no memory" in client.refusal().message
    resource.prlimit(pid, resource.RLIMIT_AS, old)
    box(client, 1, 1, 2, 2, RED)
    client.commit()
    assert_shows(client, (2, 2, 4, 4, RED))


@pytest.mark.parametrize("options", [
    dict(rotate=45), dict(size="320"), dict(size="0x5"), dict(scale="big"), dict(restore="eh"),
    dict(background="#12345"), dict(present="direct", size="8x8")])
def test_a_bad_option_is_named(tmp_path, options):
    error = run(BLITD, *command_line(**options), socket=tmp_path / "socket", status=2).stderr
    assert len(error.splitlines()) == 1 and all(f"--{name}" in error for name in options)
