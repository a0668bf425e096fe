"""The primitive `path`, and SVG's path data in blitctl and Python, against cairo."""

import math

import numpy as np
import pytest

import blitd
from harness import pixels, wire
from test_paths import SIDE, assert_smooth, figure, pen, points


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(mode=f"{SIDE}x{SIDE}")


def coverage(client):
    return (client.screenshot() & 255).astype(int)


def traced(*calls):
    def trace(context):
        for name, *arguments in calls:
            getattr(context, name)(*arguments)
    return trace


def move(*point):
    return "move_to", *point


def line(*point):
    return "line_to", *point


def curve(*points):
    return "curve_to", *points


def arc(x, y, across, down, turn, start, end):
    """Of an ellipse about its centre, in degrees."""
    return [("save",), ("translate", x, y), ("rotate", math.radians(turn)), ("scale", across, down),
            ("arc" if end > start else "arc_negative", 0, 0, 1, *map(math.radians, (start, end))),
            ("restore",)]


CLOSE = ("close_path",)
WAVE = [move(10, 50), curve(10, 10, 40, 10, 45, 50), curve(50, 90, 80, 80, 85, 40)]
HUMPS = [move(9, 48), curve(21, 8, 33, 8, 45, 48), curve(57, 88, 69, 88, 81, 48)]
FRAME = [move(10, 10), line(80, 10), line(80, 80), line(10, 80), CLOSE,
         move(30, 30), line(30, 60), line(60, 45), CLOSE]
DATA = {
    "M10 50 C10 10 40 10 45 50 S80 80 85 40": WAVE,
    "m10,50c0-40 30-40 35,0s35 30 40-10": WAVE,
    "M1e1 .5E2C10 10 40 10 45 50 50 90 80 80 85 400e-1": WAVE,
    "M9 48 Q27 -12 45 48 T81 48": HUMPS,
    "\n m9 48q18-60 36 0t36 0 ": HUMPS,
    "M10 10H80V80H10Z M30 30L30 60 60 45z": FRAME,
    "m10 10 70 0v70h-70zm20 20 0 30l30-15z M5 5": FRAME,
    "M48 48 80 40 70 10Z l-30 9.5.5 20": [move(48, 48), line(80, 40), line(70, 10), CLOSE,
                                          line(18, 57.5), line(18.5, 77.5)],
    "M10 80 L20 20 S70 10 80 80": [move(10, 80), line(20, 20), curve(20, 20, 70, 10, 80, 80)],
    "M78 48 A30 30 0 0 1 48 78": arc(48, 48, 30, 30, 0, 0, 90),
    "M78 48 A30 30 0 1 0 48 78": arc(48, 48, 30, 30, 0, 0, -270),
    "M78 48 a30 20 0 11-30-20": arc(48, 48, 30, 20, 0, 0, 270),
    "M48 88 A40 20 90 0 0 68 48": arc(48, 48, 40, 20, 90, 0, -90),
    "M24 24 A2 -1 45 0 1 72 72": arc(48, 48, 24 * 2**0.5, 12 * 2**0.5, 45, 180, 360),
    "M9 9 A0 5 0 0 1 80 30 A5 5 0 1 1 80 30 L40 80": [move(9, 9), line(80, 30), line(40, 80)],
}


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("stroke", [0, 5])
def test_path_data_means_what_svg_says(daemon, client, data, stroke):
    reference = figure(traced(*DATA[data]), stroke)
    with blitd.connect(daemon.socket) as display:
        with display.transaction():
            drawing = blitd.Drawing(display)
            drawing.path(data, stroke=stroke, smooth=True)
        display.status()
        assert_smooth(coverage(client), reference, "Python")
        drawing.remove()
        display.status()
    daemon.ctl("drawing", "d", "path", data, f"stroke={stroke}", "smooth=on")
    assert_smooth(coverage(client), reference, "blitctl")


def test_random_curves_fill_as_in_cairo(client, rng):
    drawing = client.create("drawing")
    for _ in range(20):
        steps, calls, even_odd = [], [], rng.random() < 0.5
        for _ in range(2):
            values = points(rng, 7)
            steps += zip(["move"] + ["curve"] * 6, values[::2], values[1::2])
            calls += move(*values[:2]), curve(*values[2:8]), curve(*values[8:])
        client.set(drawing, batch=wire.primitive(
            "path", color=0xffffffff, steps=wire.steps(steps),
            style="smooth" + " even_odd" * even_odd))
        client.commit()
        assert_smooth(coverage(client), figure(traced(*calls), even_odd=even_odd), steps)


def test_caps_and_joins_are_as_in_cairo(blitctl, client, rng):
    calls = [move(15, 80), curve(15, 30, 30, 20, 48, 15), curve(45, 50, 60, 70, 82, 60)]
    for _ in range(12):
        style = pen(rng)
        blitctl("drawing", "d", "path", "M15 80C15 30 30 20 48 15C45 50 60 70 82 60", "smooth=on",
                *(f"{key}={value}" for key, value in style.items()))
        assert_smooth(coverage(client), figure(traced(*calls), **style), style)


def test_curves_are_cut_at_the_screens_resolution(blitctl, client):
    blitctl("group", "g", "size=6x6")
    blitctl("drawing", "d", "path", "M5 3A2 2 0 1 1 3 1", "stroke=0.5", "smooth=on", "parent=g")
    assert_smooth(coverage(client), figure(traced(*arc(48, 48, 32, 32, 0, 0, 270)), 8), "scaled")


def test_a_path_of_lines_is_its_polygon_in_any_paint(blitctl, client):
    paint = "smooth=on", "radial=40,40,50", "stops=red,#00f8"
    blitctl("drawing", "d", "polygon", 5, 5, 90, 20, 30, 88, *paint)
    polygon = client.screenshot()
    blitctl("drawing", "d", "clear")
    blitctl("run", "-", input="surface s 96 96\nsprite s s\n"
            f"draw s path 'M5 5 90 20 30 88' {' '.join(paint)}\ndraw s path ''")
    pixels.assert_same(client.screenshot(), polygon)
    assert len(np.unique(polygon)) > 100


def test_a_drawing_with_a_path_is_restored(machine):
    client = machine.start()
    machine.ctl("drawing", "d", "path", "M5 5Q60 0 50 40Z", "radial=9,9,50", "stops=red,blue")
    before = client.screenshot()
    pixels.assert_same(machine.crash().screenshot(), before)


@pytest.mark.parametrize("data, said", [
    ("L1 1", "is wrong at character 1; give M or m"),
    ("M1 1 X", "is wrong at character 6; give a command"),
    ("M1 1Z 5", "is wrong at character 7; give a command"),
    ("M1 1 C1 2 3", "ends before character 12; give a number"),
    ("M1,,1", "is wrong at character 4; give a number"),
    ("M0x10 1", "is wrong at character 3; give a number"),
    ("M1 1 A5 5 0 2 0 9 9", "is wrong at character 13; give a flag"),
    ("M1 1e999", "is wrong at character 4; give a number that stays within")])
def test_a_mistake_is_placed(daemon, data, said):
    assert said in daemon.ctl("drawing", "d", "path", data, status=1).stderr
    with blitd.connect(daemon.socket) as display, pytest.raises(ValueError, match=said):
        blitd.Surface(display, 4, 4).path(data)


VAST = [("curve", 8e6, 0), ("curve", 0, 8e6), ("curve", 0, 0)]


@pytest.mark.parametrize("steps, said", [
    (wire.steps([("line", 1, 1)]), "put a move"),
    (wire.steps([("move", 1, 1), ("close", 1, 1), ("line", 2, 2)]), "step 3 is in no subpath"),
    (wire.steps([("move", 1, 1), *VAST[:2]]), "breaks off at step 3"),
    (wire.steps([("move", 1, 1), *VAST, VAST[0], ("line", 2, 2)]), "breaks off at step 5"),
    (wire.steps([("move", 1, 1), (9, 2, 2)]), "unknown kind 9"),
    (wire.steps([("move", 1, 1), *VAST * 1100]), "more than 262144 points"),
    ([0, 1], "2 words")], ids=range(7))
def test_bad_steps_are_refused(client, steps, said):
    client.draw(client.surface(4, 4), "path", steps=steps)
    refusal = client.refusal()
    assert (refusal.request, refusal.field) == ("path", "steps") and said in refusal.message
