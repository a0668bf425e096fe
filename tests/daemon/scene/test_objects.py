"""Names, lifetimes and the tree."""

import pytest

from harness import wire
from harness.wire import Length
from screens import BLUE, GREEN, RED, assert_shows, box, fill, hang_up


def names(client):
    return [entry.name for entry in client.list()]


@pytest.mark.parametrize("properties, rect", [
    (dict(x=Length(0.5), y=Length(0.5), anchor=(Length(0.5), Length(0.5))), (27, 21, 10, 5)),
    (dict(x=Length(1, -2), y=Length(1), anchor=(Length(1), Length(1))), (52, 43, 10, 5)),
    (dict(x=1.5, y=1.75, width=2.5, height=2.75), (1, 2, 2, 3)),
    (dict(width=None, height=Length(0.25)), (0, 0, 64, 12)),
])
def test_placement(client, properties, rect):
    client.create("box", **{"width": 10, "height": 5, "color": RED, **properties})
    client.commit()
    assert_shows(client, (*rect, RED))
    entry, = client.list()
    assert (entry.x, entry.y, entry.width, entry.height) == rect


def test_extreme_geometry_is_safe(client, rng):
    ends = [-2**31, -2**31 + 1, -1, 0, 1, 2**31 - 1]
    surface = client.surface(4, 4)

    def extreme(words):
        return b"".join(rng.choice(ends).to_bytes(4, "little", signed=True) for _ in range(words))

    for _ in range(100):
        parent = None
        for kind in ["group"] * rng.randrange(4) + [rng.choice(["box", "sprite"])]:
            sizes = dict(x=2, y=2, width=2, height=2, anchor=4)
            values = {name: extreme(words) for name, words in sizes.items() if rng.random() < 0.6}
            parent = client.create(kind, "" if parent else "top", parent=parent, **values)
        client.set(parent, **(dict(stroke=32767) if kind == "box" else dict(surface=surface)))
        client.commit()
        client.send("remove_matching", pattern="top")
        client.commit()
        assert_shows(client)


def test_a_replaced_object_is_reset_but_keeps_its_place_and_children(client):
    group = client.create("group", "panel", x=20, z=1)
    box(client, 0, 0, 4, 4, RED, parent=group)
    box(client, 2, 2, 4, 4, GREEN)
    box(client, 0, 0, 1, 1, BLUE, z=1)
    client.commit()
    client.create("group", "panel")
    client.commit()
    assert_shows(client, (2, 2, 4, 4, GREEN), (0, 0, 4, 4, RED), (0, 0, 1, 1, BLUE))


def test_only_what_is_kept_outlives_its_connection(daemon, client):
    leaving = daemon.connect()
    box(leaving, 0, 0, 4, 4, RED)
    box(leaving, 5, 0, 4, 4, RED, "named")
    leaving.surface(1, 1, name="scratch")
    group = leaving.create("group", "kept", keep="restart")
    box(leaving, 10, 0, 4, 4, GREEN, parent=group, keep="reboot")
    box(leaving, 15, 0, 4, 4, RED, parent=group)
    leaving.commit()
    hang_up(leaving, client)
    assert_shows(client, (10, 0, 4, 4, GREEN))
    assert names(client) == ["kept", ""]

    client.set(client.new("find_object", name="kept"), y=7)
    client.commit()
    assert_shows(client, (10, 7, 4, 4, GREEN))


def test_a_kept_child_needs_a_kept_parent(client):
    client.create("box", "lamp", parent=client.create("group", "panel"), keep="restart")
    assert '"lamp" is kept, but would go with its parent "panel"' in client.refusal().message
    panel = client.create("group", "panel", keep="restart")
    lamp = client.create("box", "lamp", parent=panel, keep="restart")
    client.commit()
    client.create("group", "panel", keep="off")
    assert '"lamp"' in client.refusal().message
    client.set(panel, keep="off")
    client.set(lamp, keep="off")
    client.commit()


def test_keep_off_takes_only_what_was_kept(daemon, client):
    box(client, 0, 0, 4, 4, RED, "owned")
    box(client, 5, 0, 4, 4, RED, "kept", keep="restart")
    client.commit()
    leaving = daemon.connect()
    for name in "owned", "kept":
        leaving.set(leaving.new("find_object", name=name), keep="off")
    leaving.commit()
    hang_up(leaving, client)
    assert names(client) == ["owned"]


def test_a_kept_sprite_holds_on_to_its_surface(daemon, client):
    leaving = daemon.connect()
    surface = leaving.surface(4, 4)
    fill(leaving, surface, 0, 0, 4, 4, RED)
    leaving.create("sprite", "logo", surface=surface, keep="restart")
    leaving.commit()
    hang_up(leaving, client)
    client.set(client.new("find_object", name="logo"), x=9)
    client.commit()
    assert_shows(client, (9, 0, 4, 4, RED))


def test_finding_an_object_does_not_tie_it_to_the_finder(daemon, client):
    box(client, 0, 0, 4, 4, RED, "mine")
    client.commit()
    visitor = daemon.connect()
    visitor.set(visitor.new("find_object", name="mine"), color=GREEN)
    visitor.commit()
    hang_up(visitor, client)
    assert_shows(client, (0, 0, 4, 4, GREEN))


def test_a_removed_surface_loses_its_name_and_lives_while_it_is_shown(client):
    surface = client.surface(4, 4, name="art")
    fill(client, surface, 0, 0, 4, 4, RED)
    sprite = client.create("sprite", "art", surface=surface)
    client.commit()
    client.send("remove", id=surface)
    client.send("release", id=surface)
    client.commit()
    client.set(sprite, x=9)
    client.commit()
    assert_shows(client, (9, 0, 4, 4, RED))
    assert [entry.kind for entry in client.list()] == ["sprite"]


def test_removing_what_is_gone_is_no_error(client):
    group = client.create("group")
    child = client.create("box", parent=group)
    client.commit()
    for id in group, child, group:
        client.send("remove", id=id)
        client.commit()
    assert client.status().objects == 0


def test_a_pattern_removes_objects_their_children_and_surfaces(client):
    client.create("box", "child", parent=client.create("group", "alert.1"))
    client.surface(1, 1, name="alert.icon")
    client.create("box", "alerts")
    client.commit()
    client.send("remove_matching", pattern="alert.*")
    client.send("remove_matching", pattern="nothing")
    client.commit()
    assert names(client) == ["alerts"]


def test_the_list_goes_from_the_bottom_up_and_gives_what_is_set(client):
    surface = client.surface(3, 2, "RGB565", "art")
    group = client.create("group", "top", z=1, x=5)
    client.create("sprite", "child", parent=group, surface=surface, x=2)
    client.create("box", "bottom")
    client.commit()
    entries = client.list()
    assert [(entry.name, entry.kind, entry.depth) for entry in entries] == [
        ("bottom", "box", 0), ("top", "group", 0), ("child", "sprite", 1), ("art", "surface", 0)]
    bottom, _, child, art = entries
    assert bottom.values == {}
    assert child.values == {"x": wire.property_value("x", 2), "parent": b"top", "surface": b"art"}
    assert (child.x, child.y, child.width, child.height) == (7, 0, 3, 2)
    assert (art.width, art.height, art.format) == (3, 2, wire.FORMATS["RGB565"].fourcc)
