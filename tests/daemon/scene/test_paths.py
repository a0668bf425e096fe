"""Paths and rounded boxes, hard and smooth, against definitions and against cairo."""

import math

import cairo
import numpy as np
import pytest

from harness import wire

SIDE = 96
CAPS = dict(butt=cairo.LINE_CAP_BUTT, round=cairo.LINE_CAP_ROUND, square=cairo.LINE_CAP_SQUARE)
JOINS = dict(miter=cairo.LINE_JOIN_MITER, round=cairo.LINE_JOIN_ROUND, bevel=cairo.LINE_JOIN_BEVEL)
# Out of 255: for any one pixel, and on average over the pixels on the shape's edge.
WORST, MEAN = 36, 8


@pytest.fixture
def coverage(client):
    surface = client.surface(SIDE, SIDE, "A8")

    def draw(name, **fields):
        client.draw(surface, "clear", blend="copy")
        client.draw(surface, name, color=0xffffffff, **fields)
        with client.locked(surface) as values:
            return values.astype(int)
    return draw


def points(rng, count):
    return [rng.randint(8 * 16, 88 * 16) / 16 for _ in range(2 * count)]


def windings(corners):
    """Of each pixel centre, which an edge through it leaves on its right or below."""
    y, x = np.mgrid[:SIDE, :SIDE] + 0.5
    total = np.zeros((SIDE, SIDE), int)
    ends = list(zip(corners[::2], corners[1::2]))
    for (x0, y0), (x1, y1) in zip(ends, ends[1:] + ends[:1]):
        sign = 1 if y1 > y0 else -1
        right = sign * ((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) >= 0
        total += sign * (right & (min(y0, y1) <= y) & (y < max(y0, y1)))
    return total


@pytest.mark.parametrize("style", ["", "even_odd"])
def test_a_hard_polygon_samples_pixel_centres(coverage, rng, style):
    for _ in range(40):
        corners = [round(2 * value) / 2 for value in points(rng, rng.randint(3, 9))]
        inside = windings(corners) % 2 if style else windings(corners) != 0
        assert np.array_equal(coverage("polygon", points=corners, style=style), 255 * inside)


def test_a_thin_polyline_is_its_lines(coverage, rng):
    for _ in range(20):
        corners = points(rng, 6)
        ends = [value for i in range(0, 10, 2) for value in corners[i:i + 4]]
        assert np.array_equal(coverage("polyline", points=corners), coverage("lines", ends=ends))


def figure(trace, stroke=0, cap="butt", join="miter", even_odd=False):
    def draw(context):
        context.set_line_width(stroke)
        context.set_line_cap(CAPS[cap])
        context.set_line_join(JOINS[join])
        context.set_miter_limit(4)
        context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD if even_odd else cairo.FILL_RULE_WINDING)
        trace(context)
        context.stroke() if stroke else context.fill()
    return draw


def by_cairo(draw, scale):
    surface = cairo.ImageSurface(cairo.FORMAT_A8, scale * SIDE, scale * SIDE)
    context = cairo.Context(surface)
    context.scale(scale, scale)
    draw(context)
    return np.frombuffer(surface.get_data(), np.uint8).reshape(SIDE, scale, SIDE, scale)


def assert_smooth(actual, draw, what):
    """Drawn eight times as large and averaged, since cairo's own sampling is coarse."""
    expected = by_cairo(draw, scale=8).mean(axis=(1, 3))
    error = np.abs(actual - expected)
    assert error.max() <= WORST, what
    assert error[(expected > 0) & (expected < 255)].mean() <= MEAN, what


def assert_hard(actual, draw, what):
    """By the middle of each pixel, enlarged: cairo's own hard edges close gaps one pixel wide."""
    centres = by_cairo(draw, scale=15)[:, 7, :, 7]
    on_an_edge = (centres > 0) & (centres < 255)
    assert np.all((actual == centres) | on_an_edge), what


def through(corners, closed):
    def trace(context):
        for x, y in zip(corners[::2], corners[1::2]):
            context.line_to(x, y)
        if closed:
            context.close_path()
    return trace


def polygon(rng):
    corners, even_odd = points(rng, 6), rng.random() < 0.5
    return (dict(points=corners, style="even_odd" * even_odd),
            figure(through(corners, True), even_odd=even_odd))


def pen(rng):
    return dict(stroke=rng.randint(4, 32) / 4, cap=rng.choice([*CAPS]), join=rng.choice([*JOINS]))


def polyline(rng):
    corners, style = points(rng, 4), pen(rng)
    return dict(style, points=corners), figure(through(corners, False), **style)


def stroked_polygon(rng):
    corners, style = points(rng, 4), pen(rng)
    return dict(style, points=corners), figure(through(corners, True), **style)


def line(rng):
    corners, style = points(rng, 2), pen(rng)
    return (dict(zip(("x0", "y0", "x1", "y1"), corners), **style),
            figure(through(corners, False), **style))


def triangle(rng):
    corners = points(rng, 3)
    return (dict(zip(("x0", "y0", "x1", "y1", "x2", "y2"), corners), color1=0xffffffff,
                 color2=0xffffffff), figure(through(corners, True)))


def ellipse(rng):
    (x, y), (across, down) = points(rng, 1), (value / 2 for value in points(rng, 1))

    def trace(context):
        context.translate(x, y)
        context.scale(across, down)
        context.arc(0, 0, 1, 0, 2 * math.pi)
    return dict(x=x, y=y, radius_x=across, radius_y=down), figure(trace)


def rounded(x, y, radius, stroke):
    def trace(context):
        for turn, (right, down) in enumerate([(1, 1), (0, 1), (0, 0), (1, 0)]):
            centre = x + (40 - radius if right else radius), y + (25 - radius if down else radius)
            context.arc(*centre, radius - stroke / 2, turn * math.pi / 2, (turn + 1) * math.pi / 2)
        context.close_path()
    return (dict(x=x, y=y, width=40, height=25, radius=radius, stroke=stroke),
            figure(trace, stroke))


def round_rect(rng):
    return rounded(*points(rng, 1), rng.randint(16, 40) / 4, rng.choice([0, 1.5, 3]))


def sweep(rng):
    start = rng.randint(-360, 360)
    fields = {"x": 48.25, "y": 47.5, "radius": rng.randint(80, 160) / 4, "from": start,
              "to": start + rng.randint(5, 355)}
    return fields, [math.radians(fields[end] - 90) for end in ("from", "to")]


def arc(rng):
    (fields, angles), style = sweep(rng), pen(rng)
    middle = fields["radius"] - style["stroke"] / 2
    return dict(fields, **style), figure(lambda c: c.arc(48.25, 47.5, middle, *angles), **style)


def pie(rng):
    fields, angles = sweep(rng)
    return fields, figure(
        lambda c: (c.move_to(48.25, 47.5), c.arc(48.25, 47.5, fields["radius"], *angles)))


def stroked_pie(rng):
    (fields, angles), style = sweep(rng), pen(rng)
    middle = fields["radius"] - style["stroke"] / 2
    return dict(fields, **style), figure(
        lambda c: (c.move_to(48.25, 47.5), c.arc(48.25, 47.5, middle, *angles), c.close_path()),
        **style)


def primitive(shape):
    return shape.__name__.removeprefix("stroked_")


@pytest.mark.parametrize("shape", [
    polygon, stroked_polygon, polyline, line, triangle, ellipse, round_rect, arc, pie, stroked_pie])
def test_a_smooth_shape_is_close_to_cairos(coverage, rng, shape):
    for _ in range(25):
        fields, draw = shape(rng)
        fields["style"] = "smooth " + fields.get("style", "")
        assert_smooth(coverage(primitive(shape), **fields), draw, fields)


@pytest.mark.parametrize("shape", [stroked_polygon, polyline, line, arc, pie, stroked_pie])
def test_a_hard_shape_holds_the_centres_that_cairos_does(coverage, rng, shape):
    for _ in range(25):
        fields, draw = shape(rng)
        assert_hard(coverage(primitive(shape), **fields), draw, fields)


def test_a_vast_stroked_line_holds_the_centres_within_half_its_width(coverage, rng):
    y, x = np.mgrid[:SIDE, :SIDE] + 0.5
    for _ in range(40):
        (x0, y0), style = points(rng, 1), pen(rng)
        dx, dy = (rng.randint(-8_000_000, 8_000_000) for _ in range(2))
        beyond = abs((x - x0) * dy - (y - y0) * dx) / math.hypot(dx, dy) - style["stroke"] / 2
        actual = coverage("line", x0=x0 - dx, y0=y0 - dy, x1=x0 + dx, y1=y0 + dy, **style)
        assert np.all((actual == 255 * (beyond < 0)) | (abs(beyond) < 1 / 64))


@pytest.mark.parametrize("smooth, stroke", [(False, 0), (True, 0), (True, 3)])
def test_a_box_has_round_corners(start_daemon, rng, smooth, stroke):
    client = start_daemon(mode=f"{SIDE}x{SIDE}").connect()
    for radius in (4, 7.25, 12.5, 99):
        x, y = rng.randint(-9, 70), rng.randint(-9, 80)
        client.create("box", "panel", x=x, y=y, width=40, height=25, color=0xffffffff,
                      radius=radius, stroke=stroke, smooth=smooth)
        client.commit()
        _, draw = rounded(x, y, min(radius, 12.5), stroke)
        check = assert_smooth if smooth else assert_hard
        check(client.screenshot("scanout") & 0xff, draw, radius)


def test_a_plot_of_100000_points_is_one_primitive(coverage):
    corners = [value for i in range(100000) for value in (i * SIDE / 100000, 10.25)]
    assert np.all(coverage("polyline", points=corners)[10] == 255)


@pytest.mark.parametrize("fields, error", [
    (dict(points=[0, 0, wire.LIMITS["smooth"] + 1, 9, 0, 9], style="smooth"), "limit"),
    (dict(points=[0] * (2 * wire.LIMITS["points"] + 2)), "limit"),
    (dict(points=[0, 0, 1]), "malformed"),
], ids=["extent", "points", "odd"])
def test_a_path_past_its_limits_is_refused(client, fields, error):
    client.draw(client.surface(8, 8), "polygon", **fields)
    refusal = client.refusal()
    assert (refusal.request, refusal.error) == ("polygon", error)
