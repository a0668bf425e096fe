"""The shortcuts that painting takes, none of which may change a byte."""

import numpy as np
import pytest

from harness import STARVED, pixels, wire
from harness.timing import MS, animate
from screens import WHITE, set_output

WIDTH, HEIGHT = 700, 400  # enough to be shared among threads
MODE = f"{WIDTH}x{HEIGHT}"
FRAME = 16 * MS
FOREVER = 0


def noise(rng, height, width):
    return np.random.default_rng(rng.getrandbits(32)).integers(1 << 32, size=(height, width),
                                                               dtype=np.uint32)


def add_every_kind(client, rng):
    """Each spans several pieces of the screen, and keeps moving. Returns a sprite."""
    photo = client.surface(90, 70)
    with client.locked(photo) as values:
        values[:] = noise(rng, 70, 90) & 0xbf3f3f3f
    batch = b"".join(
        wire.primitive("ellipse", color=rng.getrandbits(32), style="smooth", x=rng.randrange(WIDTH),
                       y=rng.randrange(HEIGHT), radius_x=30, radius_y=90) for _ in range(20))
    plane = client.create("scroll")
    objects = [
        client.create("layer", surface=photo, wrap="both", parent=plane),
        client.create("mode7", surface=photo, opacity=0.5),
        client.create("drawing", batch=batch),
        client.create("box", width=200, height=HEIGHT, radius=60, color=0x80ff8000),
        client.create("text", text="Aj", font_size=200, outline=3, color=WHITE),
        client.create("qr", text="Aj", width=250, opacity=0.5),
        client.create("fade", width=300),
        client.create("sprite", surface=photo, x=300, scale=3, angle=20),
        *(client.create("sprite", surface=photo, y=rng.randrange(HEIGHT)) for _ in range(60))]
    for id in objects:
        animate(client, id, 8 * FRAME, FOREVER, x=rng.randrange(WIDTH // 2))
    client.commit()
    return objects[-1]


@pytest.mark.parametrize("settings", [{}, dict(rotate=90), dict(restore=False)], ids=str)
def test_any_number_of_threads_gives_the_same_bytes(start_daemon, rng, settings):
    state, frames = rng.getstate(), {}
    for threads in 1, 3:
        rng.setstate(state)
        client = start_daemon(mode=MODE, threads=threads).connect()
        set_output(client, **settings)
        add_every_kind(client, rng)
        frames[threads] = []
        for _ in range(4):
            client.step(FRAME)
            frames[threads].append(client.picture("scanout").data)
    assert len(set(frames[1])) == 4
    assert frames[1] == frames[3]


def test_a_steady_frame_allocates_nothing(start_daemon, rng, countdown):
    client = start_daemon(program=STARVED, mode=MODE, threads=4).connect()
    sprite = add_every_kind(client, rng)
    canvas = client.surface(50, 50)
    video = client.new("create_surface", width=50, height=50, format="XRGB8888", flags="flip")
    client.create("sprite", surface=canvas)
    client.create("sprite", surface=video, x=50)
    client.send("frames", every=1)

    def allocations_in(frames):
        plenty = countdown[0] = 1 << 30
        for frame in range(frames):
            client.set(sprite, y=frame)
            client.draw(canvas, "rect", x=frame, width=9, height=9, color=WHITE)
            with client.locked(video) as values:
                values[:] = frame
            client.commit()
            client.step(FRAME)
        return plenty - countdown[0]

    assert allocations_in(4) > 0
    assert allocations_in(10) == 0


def test_painting_the_first_path_allocates_nothing(start_daemon, countdown):
    """So it cannot be left out for want of any."""
    client = start_daemon(program=STARVED, mode=MODE).connect()
    box = client.create("box", width=40, height=40, radius=9, smooth=True, visible=False)
    client.commit("shown")
    client.set(box, visible=True)
    plenty = countdown[0] = 1 << 30
    client.commit("shown")
    assert countdown[0] == plenty
    assert client.screenshot("scanout")[20, 20] == WHITE


@pytest.mark.parametrize("opacity", [255, 102])
def test_opaque_and_empty_parts_of_a_surface_follow_its_edits(start_daemon, rng, opacity):
    width, height = 203, 141
    client = start_daemon(mode=f"{width}x{height}").connect()
    under = noise(rng, height, width) | 0xff000000
    backdrop, layer = client.surface(width, height, "XRGB8888"), client.surface(220, 150)
    with client.locked(backdrop) as values:
        values[:] = under
    client.create("sprite", surface=backdrop)
    client.create("sprite", surface=layer, x=-3, y=-2, crop=(7, 5, 213, 145), opacity=opacity / 255)

    colors = np.zeros((150, 220), np.uint32)
    for _ in range(50):
        size = rng.choice([1, 1, 40, 100, 999])
        x, y = (0, 0) if size == 999 else (rng.randrange(220), rng.randrange(150))
        part = colors[y:y + size, x:x + size]
        # The last has no alpha, and yet adds its colour.
        part[:] = rng.choice([0, 0, noise(rng, *part.shape) | 0xff000000, 0xfe102030, 0x00000100])
        client.lock(layer).pixels[:] = colors
        client.unlock(layer, (x, y, size, size))
        client.commit()
        expected = pixels.over(pixels.scale(colors[7:, 10:][:height, :width], opacity), under)
        pixels.assert_same(client.screenshot("scanout"), expected)
