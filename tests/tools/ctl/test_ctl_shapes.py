"""Each spelling of a primitive draws what the protocol's own fields draw."""

import json

import pytest

from harness import pixels, wire

RED, GREEN, BLUE, WHITE = 0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff
STAR = [32, 2, 46, 44, 8, 17, 56, 17, 18, 44]
STAR_WORDS = " ".join(map(str, STAR))
CORNERS = dict(x0=5, y0=2, x1=60, y1=20, x2=9, y2=45)
WHOLE = dict(crop_width=12, crop_height=8, opacity=255, tint=WHITE, scale_x=1, scale_y=1)


def shape(name, color=WHITE, **fields):
    return wire.primitive(name, color=color, **fields)


def gradient(*stops):
    inner = shape("rect", width=60, height=40)
    words = [word for at, color in stops for word in (round(at * 65536), color)]
    words += [int.from_bytes(inner[i:i + 4], "little") for i in range(0, len(inner), 4)]
    return wire.primitive("gradient", x0=4, y0=1, x1=50, y1=9, stop_count=len(stops), words=words)


def assert_draws(daemon, script, batch):
    client = daemon.connect()
    setup = "surface s 64 48\nsprite s s\ndraw s clear color=#345\n"
    daemon.ctl("run", "-", input=setup + script)
    actual = client.screenshot()

    surface = client.surface(64, 48)
    client.create("sprite", surface=surface, z=1)
    client.draw(surface, "clear", color=0xff334455)
    client.send("draw", surface=surface, batch=batch(client))
    client.commit()
    pixels.assert_same(actual, client.screenshot())
    assert (actual != 0xff334455).any()


SHAPES = {
    "circle 30 20.5 15 color=red":
        shape("ellipse", RED, x=30, y=20.5, radius_x=15, radius_y=15),
    "ellipse 30 20 25 9 stroke=2.5 smooth=on":
        shape("ellipse", x=30, y=20, radius_x=25, radius_y=9, stroke=2.5, style="smooth"),
    "arc 30 24 20 -135 90 stroke=6 cap=round":
        shape("arc", x=30, y=24, radius=20, to=90, stroke=6, cap="round", **{"from": -135}),
    "pie 30 24 20 10 80 stroke=5 join=bevel":
        shape("pie", x=30, y=24, radius=20, to=80, stroke=5, join="bevel", **{"from": 10}),
    f"polygon {STAR_WORDS} rule=nonzero": shape("polygon", points=STAR),
    f"polygon {STAR_WORDS} rule=even-odd": shape("polygon", points=STAR, style="even_odd"),
    f"polyline {STAR_WORDS} stroke=5 cap=square join=round":
        shape("polyline", points=STAR, stroke=5, cap="square", join="round"),
    "triangle 5 2 60 20 9 45 color=red blend=add":
        shape("triangle", RED, color1=RED, color2=RED, blend="add", **CORNERS),
    "triangle 5 2 red 60 20 #0f0 9 45 blue":
        shape("triangle", RED, color1=GREEN, color2=BLUE, **CORNERS),
    "rect 3 4 50 30 radius=9 stroke=3":
        shape("round_rect", x=3, y=4, width=50, height=30, radius=9, stroke=3),
    "line 5 6 50 30 stroke=4": shape("line", x0=5, y0=6, x1=50, y1=30, stroke=4),
    f"pixels {STAR_WORDS}": shape("pixels", points=STAR),
    "lines 1 2 30 9 40 40 9 20 stroke=3":
        shape("lines", ends=[1, 2, 30, 9, 40, 40, 9, 20], stroke=3),
    "rects 1 2 9 8 20 21 7 6 stroke=1": shape("rects", rects=[1, 2, 9, 8, 20, 21, 7, 6], stroke=1),
    "rect 0 0 60 40 gradient=4,1,50,9 stops=red,30%:#0f0,blue":
        gradient((0, RED), (0.3, GREEN), (1, BLUE)),
    "rect 0 0 60 40 gradient=4,1,50,9 stops=0.25:red,lime,blue,white":
        gradient((0.25, RED), (0.5, GREEN), (0.75, BLUE), (1, WHITE)),
}


@pytest.mark.parametrize("words", SHAPES)
def test_shapes(daemon, words):
    assert_draws(daemon, f"draw s {words}\n", lambda client: SHAPES[words])


@pytest.mark.parametrize("keys, fields", [
    ("key=red", dict(keying="color", key=RED)),
    ("key=red key-index=3", dict(keying="index", key=3)),
    ("tint=#80c0ff opacity=0.2 blend=add", dict(tint=0xff80c0ff, opacity=51, blend="add")),
    ("tint=transparent blend=copy", dict(tint=0, blend="copy")),
    ("mirror=x", dict(mirror="x")),
    ("scale=2 scale-x=1.5 scale-y=0.75 filter=bilinear",
     dict(scale_x=3, scale_y=1.5, filter="bilinear")),
    ("angle=30 anchor=center", dict(angle=30, pivot_x=6, pivot_y=4)),
    ("crop=2,1,8,6 anchor=100%-1,2 scale=2",
     dict(crop_x=2, crop_y=1, crop_width=8, crop_height=6, pivot_x=7, pivot_y=2, scale_x=2,
          scale_y=2)),
])
def test_blits(daemon, keys, fields):
    def batch(client):
        source = client.new("find_surface", name="a=b")
        return wire.primitive("blit", surface=source, x=20, y=15, **{**WHOLE, **fields})

    assert_draws(daemon, f"""
        surface a=b 12 8 format=C2
        palette a=b 0 white red lime blue
        draw a=b rect 0 0 5 3 index=1
        draw a=b rect 6 2 3 6 index=3
        draw s blit a=b 20 15 {keys}""", batch)


def test_an_anchor_follows_a_surface_that_is_replaced(blitctl, client):
    blitctl("run", "-", input="screen s\nsurface a 4 2\ndraw a clear color=red\n")
    blitctl("run", "-", input="""
        draw s blit a 10 10 anchor=bottom-right
        surface a 6 8
        draw a clear color=blue
        draw s blit a 30 30 anchor=center
        draw s blit a 50 30 scale=0""")
    expected = pixels.picture(64, 48, (6, 8, 4, 2, RED), (27, 26, 6, 8, BLUE))
    pixels.assert_same(client.screenshot(), expected)


def test_a_run_of_100000_points_is_one_line(blitctl, client, rng):
    points = [(rng.randrange(-500, 500), rng.randrange(-500, 500)) for _ in range(100_000)]
    blitctl("run", "-", input="screen s\ndraw s pixels " + " ".join(f"{x} {y}" for x, y in points))
    visible = [(x, y, 1, 1, WHITE) for x, y in points if 0 <= x < 64 and 0 <= y < 48]
    pixels.assert_same(client.screenshot(), pixels.picture(64, 48, *visible))


def test_sprite_and_box_properties_come_back(blitctl):
    sprite = {"scale": 2, "scale-x": 0.5, "scale-y": 1.25, "angle": -30, "mirror": "both",
              "filter": "bilinear", "tint": "#102030", "key": "#ff00ff", "key-index": 3,
              "blend": "multiply"}
    blitctl("surface", "s", 4, 4, "format=C8")
    blitctl("sprite", "a", "s", *(f"{key}={value}" for key, value in sprite.items()))
    blitctl("box", "b", "radius=2.5", "smooth=off")
    a, b = json.loads(blitctl("list", "--json").stdout)
    assert a.items() >= sprite.items() and (b["radius"], b["smooth"]) == (2.5, False)
    assert "dither" not in a and "stroke" not in a and "mirror" not in b
