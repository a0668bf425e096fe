"""What a user leaves in the scene is bounded by an estimate of its cost to paint."""

import pytest

from harness import wire
from harness.crowds import crowd
from harness.timing import MS, animate

SCREEN = dict(mode="1920x1080")
RED, GREEN, BLUE = 0xffff0000, 0xff00ff00, 0xff0000ff


def pile(client, count, kind="box", **properties):
    return [client.create(kind, **properties) for _ in range(count)]


def test_a_pile_is_refused_and_room_is_made_by_hiding_or_removing(start_daemon):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    page = client.create("group")
    boxes = pile(client, 3, parent=page)
    client.commit()
    pile(client, 2)
    refusal = client.refusal()
    assert (refusal.error, refusal.field) == ("limit", "paint")
    client.set(page, visible=False)
    others = pile(client, 3)
    client.commit()
    client.set(page, visible=True)
    assert client.refusal().field == "paint"
    client.set(page, visible=True)
    for box in others[0], boxes[0], boxes[1]:
        client.send("remove", id=box)
    client.commit()


@pytest.mark.parametrize("growth", [
    "animation", "scale", "parent", "logical size", "new surface", "batch", "text"])
def test_cost_is_judged_at_the_extreme_however_it_grows(start_daemon, growth):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    group = client.create("group", width=100, height=100)
    surface = client.surface(100, 100, name="s")
    boxes = pile(client, 8, parent=group)
    sprites = pile(client, 8, "sprite", surface=surface, parent=group)
    client.commit()
    {
        "animation": lambda: [animate(client, box, 999 * MS, width=1920, height=1080)
                              for box in boxes],
        "scale": lambda: [animate(client, sprite, MS, scale=20) for sprite in sprites],
        "parent": lambda: animate(client, group, MS, width=1920, height=1080),
        "logical size": lambda: client.set(group, logical_size=(5, 5)),
        "new surface": lambda: client.surface(1920, 1080, name="s"),
        "batch": lambda: client.create("drawing", batch=wire.primitive("clear") * 5),
        "text": lambda: pile(client, 5, "text", text="W" * 9, font_size=500),
    }[growth]()
    assert client.refusal().field == "paint"
    pile(client, 3)
    client.commit()


@pytest.mark.parametrize("logical_size, kind, properties", [
    ((1, 1), "drawing", dict(batch=wire.primitive("rect", width=1, height=1))),
    ((1, 10000), "box", dict(height=wire.Length(1, -1))),
], ids=["enlarged shape", "length less an offset"])
def test_a_logical_size_hides_no_cost(start_daemon, logical_size, kind, properties):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    group = client.create("group", logical_size=logical_size, fit="stretch")
    client.commit()
    pile(client, 5, kind, parent=group, **properties)
    assert client.refusal().field == "paint"


def test_a_real_4k_sign_and_a_game_fit_the_defaults(start_daemon):
    client = start_daemon(mode="3840x2160").connect()
    photo = client.surface(640, 360, "XRGB8888")
    client.create("sprite", surface=photo, width=wire.Length(1), transition=500 * MS, visible=False)
    client.create("sprite", surface=photo, width=wire.Length(1), transition=500 * MS, y=3000)
    pile(client, 2, color=0x80000000, y=3000)
    plot = b"".join(wire.primitive("line", x0=x, y0=0, x1=3840 - x, y1=2160) for x in range(200))
    client.create("drawing", batch=plot, y=3000)
    pile(client, 5000, "sprite", surface=client.surface(32, 32), x=-99)
    client.commit()


@pytest.mark.parametrize("moving", ["each", "parent's size"])
def test_laying_objects_out_in_every_frame_costs(start_daemon, moving):
    client = start_daemon(limit_paint=1).connect()
    group = client.create("group")
    crowd(client, 1100, parent=group, visible=moving == "each")
    animate(client, group, MS, x=9, opacity=0)
    client.commit()
    for id in range(1000, 2100) if moving == "each" else [group]:
        animate(client, id, MS, width=9)
    assert client.refusal().field == "paint"


def test_reducing_a_picture_costs_even_while_it_is_hidden(start_daemon):
    client = start_daemon(limit_paint=4).connect()
    photo = client.surface(1920, 1080, "RGB565")
    client.commit()
    pile(client, 20, "sprite", surface=photo, width=8, visible=False)
    assert client.refusal().field == "paint"
    pile(client, 20, "sprite", surface=photo, width=8, filter="nearest")
    pile(client, 2, "sprite", surface=photo, width=8)
    client.commit()


def test_when_an_output_grows_nothing_is_lost_and_only_less_is_allowed(start_daemon):
    daemon = start_daemon(limit_paint=4, size="64x36", **SCREEN)
    client = daemon.connect()
    boxes = pile(client, 8, color=0x20ff0000)
    client.commit()
    client.send("set_output", property="logical_size",
                value=wire.property_value("logical_size", (1920, 1080)))
    client.commit()
    assert len(client.list()) == 8 and "past --limit-paint" in daemon.log
    client.create("box", width=1, height=1)
    assert client.refusal().field == "paint"

    client.set(boxes[0], color=RED, x=5)
    client.commit()
    client.set(boxes[1], height=wire.Length(0.5))
    client.commit()
    client.set(boxes[2], visible=False)
    client.send("remove", id=boxes[3])
    client.commit()
    client.set(boxes[2], visible=True)
    assert client.refusal().field == "paint"

    client.send("set_output", property="logical_size")
    client.commit()
    pile(client, 100)
    client.commit()


@pytest.mark.parametrize("moved", ["camera", "billboards"])
def test_billboards_that_come_too_near_for_the_limit_are_hidden(start_daemon, moved):
    """The floor costs 4 screens, and so does a sprite that fills the screen."""
    client = start_daemon(limit_paint=10, **SCREEN).connect()
    plane = client.create("mode7", camera_y=2000, altitude=0, horizon=540)
    posts = []
    for color, y in (RED, 0), (GREEN, 1), (BLUE, 2):
        surface = client.surface(8, 8, "XRGB8888")
        client.draw(surface, "clear", color=color)
        posts.append(client.create("sprite", parent=plane, surface=surface, anchor=(4, 4), y=y))
    if moved == "camera":
        animate(client, plane, 100 * MS, camera_y=4)
    else:
        for y, post in enumerate(posts):
            animate(client, post, 100 * MS, y=1996 + y)
    client.commit()

    def centre():
        return client.screenshot("scanout")[540, 960]

    assert centre() == BLUE
    client.step(100 * MS)
    assert centre() == RED
    client.send("remove", id=posts[0])
    client.commit()
    assert centre() == GREEN
    client.set(posts[1], x=500)
    client.commit()
    assert centre() == BLUE
