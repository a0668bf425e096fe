"""There is one layout pass, so an object lies and costs the same however it came to be there."""

import pytest

import random_edits
from harness import pixels, wire
from harness.client import Refused
from harness.daemon import wait_until
from harness.timing import MS, animate
from random_values import VALUES
from screens import set_output
from test_random_scenes import Twins

WIDTH, HEIGHT = 160, 120
SCREEN = dict(mode="1920x1080")
RED = 0xffff0000


def resize(client, size):
    client.send("set_output", property="logical_size",
                value=wire.property_value("logical_size", size) if size else b"")
    client.commit()


def room_left(client):
    """In the 64 pixels by which costs are counted: the most ballast that a commit may add."""
    def fits(units):
        ballast = client.create("group", y=-999)
        for height in [98] * (units // 100) + [units % 100]:
            client.create("box", parent=ballast, width=64, height=height)
        try:
            client.commit("applied")
        except Refused as refused:
            assert refused.event.field == "paint"
            return False
        client.send("remove", id=ballast)
        client.commit("applied")
        return True

    low, high = 0, 1920 * 1080 // 64
    assert fits(low) and not fits(high)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def state(client):
    places = {entry.name: (entry.x, entry.y, entry.width, entry.height) for entry in client.list()}
    return places, room_left(client)


def travel(rng, client, editor):
    """Sends every property that can move somewhere else, and animates it back."""
    values = [(editor.on_wire(node), name, value, VALUES[name](editor, node))
              for node in editor.model.nodes for name, value in node.values.items()
              if wire.PROPERTIES[name].animates]
    for id, name, value, start in rng.sample(values, min(len(values), 25)):
        if start is not None:
            client.set(id, **{name: start})
            animate(client, id, rng.randint(1, 100) * MS, **{name: value})
    client.commit()
    for _ in range(4):
        client.step(30 * MS)


@pytest.mark.slow
@pytest.mark.parametrize("focus", [None, None, "group", "text", "layer", "mode7", "drawing"])
def test_a_commit_an_animation_a_resize_and_a_restore_agree(start_daemon, machine, rng, focus):
    options = dict(mode=f"{WIDTH}x{HEIGHT}", limit_paint=1)
    machine.start(**options).close()
    connection = Twins([machine.daemon, start_daemon(**options), start_daemon(**options)])
    committed, animated, resized = connection.clients
    resize(resized, (rng.randint(30, 150), rng.randint(30, 200)))
    editor = random_edits.Editor(rng, random_edits.Model(False, focus), connection,
                                 committed.outputs)
    editor.shunned = {"ttl", "follow"}
    editor.kept_share = 1
    for _ in range(8):
        editor.edit(20, random_edits.EDITS)
        editor.commit()
    resize(resized, None)
    travel(rng, animated, editor)
    connection.commit("saved")

    expected = state(committed)
    assert len(expected[0]) > 3
    assert state(animated) == expected
    assert state(resized) == expected
    assert state(machine.crash()) == expected


def test_a_labels_child_costs_as_much_as_the_label_is_large(start_daemon):
    client = start_daemon(**SCREEN).connect()
    for _ in range(40):
        client.create("box", parent=client.create("text", text="Departures", font_size=20))
    client.commit()


@pytest.mark.parametrize("kind", ["text", "layer", "growing text"])
def test_children_of_what_sizes_itself_do_not_pass_the_limit(start_daemon, kind):
    """Their grandparent is one pixel large, and their parent over a screen."""
    client = start_daemon(limit_paint=8, **SCREEN).connect()
    dot = client.create("group", width=1, height=1)
    if kind == "layer":
        parent = client.create("layer", parent=dot, surface=client.surface(1920, 1080, "C1"))
    else:
        parent = client.create("text", parent=dot, text="WW\nWW",
                               font_size=900 if kind == "text" else 9)
    if kind == "growing text":
        animate(client, parent, 999 * MS, font_size=900)
    client.commit()
    for _ in range(9):
        client.create("box", parent=parent, color=0x10ffffff)
    assert client.refusal().field == "paint"


def test_a_labels_backing_is_charged_for_all_its_lines(start_daemon):
    """Each is 1920 wide, and has 40 lines of over 27 pixels."""
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    for count in 3, 2:
        for _ in range(count):
            client.create("text", text="\n" * 39 + ".", width=1920, background=0x80000000)
        if count == 3:
            client.commit()
    assert client.refusal().field == "paint"


def test_a_side_that_grows_as_its_parent_shrinks_is_charged(start_daemon):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    group = client.create("group", width=1920)
    for _ in range(5):
        client.create("box", parent=group, width=wire.Length(-1, 1920))
    client.commit()
    animate(client, group, 999 * MS, width=0)
    assert client.refusal().field == "paint"


def test_a_surface_that_is_replaced_wraps_a_childs_text_in_the_same_commit(start_daemon):
    """Under the real clock, no frame waits for text."""
    client = start_daemon(mode="400x300", clock=None).connect()
    words = "one two three four five six seven eight nine ten"
    sprite = client.create("sprite", surface=client.surface(390, 200, name="card"))
    client.create("text", "caption", parent=sprite, text=words, width=wire.Length(1))
    client.commit()
    client.surface(100, 200, name="card")
    client.send("commit", serial=99, stages="applied")
    height = next(entry.height for entry in client.list() if entry.name == "caption")
    assert height == client.query("measure", "measured", text=words, size=24, width=100).height


def test_a_crowd_that_moves_leaves_nothing_behind(daemon, client):
    """So many are damaged as one area, which the last of them leaves."""
    boxes = [client.create("box", x=n % 10, y=n % 7, width=4, height=4, color=RED)
             for n in range(200)]
    client.commit()
    for box in boxes:
        client.set(box, x=20 if box != boxes[-1] else 50, y=20 if box != boxes[-1] else 40)
    client.commit()
    assert (client.screenshot("scanout") == RED).sum() == 2 * 16
    client.close()
    observer = daemon.connect()
    wait_until(lambda: not observer.status().objects, "they have gone")


def test_a_wrapping_layer_at_the_top_level_fills_a_screen_that_has_grown(client):
    set_output(client, logical_size=(32, 24))
    client.commit()
    tile = client.surface(4, 4, "XRGB8888")
    client.draw(tile, "clear", color=RED)
    client.create("layer", surface=tile, wrap="both")
    client.commit()
    set_output(client, logical_size=(64, 48))
    client.commit()
    pixels.assert_same(client.screenshot(), pixels.picture(64, 48, (0, 0, 64, 48, RED)))


def test_the_width_of_a_new_label_is_animated_from_that_of_its_text(client):
    label = client.create("text", text="Hello", font="DejaVu Sans")
    animate(client, label, 100 * MS, width=300)
    client.commit()
    width = client.list()[0].width
    assert width == client.query(
        "measure", "measured", text="Hello", font="DejaVu Sans", size=24).width


def test_a_billboard_costs_the_same_wherever_it_was_made(start_daemon):
    """In a plane at half scale."""
    def room_left(made_at):
        client = start_daemon(mode="640x480", limit_paint=1).connect()
        group = client.create("group", logical_size=(1280, 960))
        plane = client.create("mode7", parent=group, horizon=100)
        board = client.create("box", parent=plane, width=100, height=100, y=made_at)
        client.commit()
        client.set(board, y=-5000)
        client.commit()
        for count in range(1000):
            client.create("box", width=100, height=100)
            try:
                client.commit("applied")
            except Refused:
                return count

    assert room_left(-5000) == room_left(-60)
