"""Which object hears an input event, and in what coordinates."""

import pytest

from harness import wire
from harness.client import Refused
from harness.timing import MS

BTN_LEFT, BTN_RIGHT, BTN_SOUTH, KEY_A, KEY_SHIFT = 0x110, 0x111, 0x130, 30, 42
BLACK, WHITE, RED = 0xff000000, 0xffffffff, 0xffff0000


def inject(client, action, x=0, y=0, contact=1, **fields):
    client.query("inject", "done", action=action, contact=contact, x=x, y=y, **fields)


def tap(client, x, y):
    inject(client, "down", x, y)
    inject(client, "up", x, y)


def key(client, code, value):
    inject(client, "key", contact=0, code=code, value=value)


def events(client):
    client.status()
    return client.take("input")


def heard(client):
    return [(event.action, event.name) for event in events(client)]


def places(client):
    return [(event.action, event.x / 256, event.y / 256) for event in events(client)]


def keys(client):
    return [(event.name, event.key, event.value) for event in events(client)]


def test_a_tap_reaches_the_topmost_object_that_asked(client, rng):
    """The model is a list in painting order."""
    def grow(parent, left, top, depth):
        children = []
        for _ in range(rng.randrange(1, 5)):
            x, y, z = rng.randrange(-5, 40), rng.randrange(-5, 30), rng.randrange(3)
            width, height = rng.randrange(1, 40), rng.randrange(1, 30)
            input = rng.choice(["none", "touch", "touch", "keys", "all", "block"])
            visible = rng.random() < 0.9
            id = client.create(rng.choice(["box", "group"]), x=x, y=y, z=z, width=width,
                               height=height, input=input, visible=visible, parent=parent)
            below = grow(id, left + x, top + y, depth - 1) if depth else []
            if visible:
                children.append((z, [(id, input, left + x, top + y, width, height)] + below))
        return [each for _, family in sorted(children, key=lambda child: child[0])
                for each in family]

    model = grow(None, 0, 0, 2)
    client.commit()
    for _ in range(300):
        x, y = rng.randrange(90), rng.randrange(70)
        under = [(id, input, x - left, y - top) for id, input, left, top, width, height in model
                 if input not in ("none", "keys")
                 and 0 <= x - left < width and 0 <= y - top < height]
        tap(client, x, y)
        expected = [(id, u * 256, v * 256) for id, input, u, v in under[-1:] if input != "block"]
        assert [(event.id, event.x, event.y) for event in events(client)] == expected * 3

    key(client, KEY_A, 1)
    takers = [id for id, input, *_ in model if input in ("keys", "all")]
    assert [event.id for event in events(client)] == takers[-1:]


def test_a_touch_stays_with_its_object_and_clicks_only_inside(client):
    client.create("box", "a", x=10, y=10, width=10, height=10, input="touch")
    client.create("box", "b", x=30, width=10, input="touch")
    client.commit()
    inject(client, "down", 12, 13)
    inject(client, "down", 31, 1, contact=2)
    inject(client, "move", 35, 5)
    inject(client, "up", 35, 5)
    inject(client, "up", 32, 2, contact=2)
    assert [(event.action, event.name, event.contact, event.x / 256, event.y / 256)
            for event in events(client)] == [
        ("down", "a", 1, 2, 3), ("down", "b", 2, 1, 1), ("move", "a", 1, 25, -5),
        ("up", "a", 1, 25, -5), ("up", "b", 2, 2, 2), ("click", "b", 2, 2, 2)]


def test_coordinates_are_those_of_the_children(client):
    client.create("group", width=32, height=48, logical_size=(8, 8), input="touch")
    client.create("scroll", x=32, width=32, camera_x=100, camera_y=7, input="touch")
    client.commit()
    inject(client, "down", 10, 12)
    inject(client, "down", 33, 1, contact=2)
    assert places(client) == [("down", 2.5, 1), ("down", 101, 8)]


def test_clips_and_scales_count(client):
    group = client.create("group", clip=(0, 0, 10, 10))
    client.create("box", "clipped", parent=group, input="touch")
    client.create("sprite", "scaled", x=20, surface=client.surface(4, 4), scale=3, input="touch")
    client.commit()
    for x in 9, 10, 31, 32:
        inject(client, "down", x, 0, contact=x)
    assert heard(client) == [("down", "clipped"), ("down", "scaled")]


def test_the_pointer_hovers_drags_and_scrolls(client):
    client.create("box", "a", width=10, input="touch")
    client.commit()
    inject(client, "move", 1, 1, contact=0)
    inject(client, "move", 20, 1, contact=0)
    inject(client, "wheel", 2, 2, dy=-1)
    inject(client, "down", 3, 3, contact=0, code=BTN_LEFT)
    inject(client, "down", 30, 3, contact=0, code=BTN_RIGHT)
    inject(client, "up", 30, 3, contact=0, code=BTN_LEFT)
    inject(client, "move", 31, 3, contact=0)
    inject(client, "up", 31, 3, contact=0, code=BTN_RIGHT)
    inject(client, "move", 32, 3, contact=0)
    assert [(event.action, event.code, event.dy) for event in events(client)] == [
        ("move", 0, 0), ("wheel", 0, -65536), ("down", BTN_LEFT, 0), ("down", BTN_RIGHT, 0),
        ("up", BTN_LEFT, 0), ("move", 0, 0), ("up", BTN_RIGHT, 0)]


@pytest.mark.parametrize("loss", ["hidden", "removed", "deaf", "expired", "lent"])
def test_losing_input_cancels_touches_and_releases_keys(client, loss):
    box = client.create("box", "a", input="all", ttl=100 * MS)
    client.commit()
    inject(client, "down", 3, 4)
    key(client, KEY_A, 1)
    inject(client, "axis", code=0, value=500)
    events(client)
    {
        "hidden": lambda: client.set(box, visible=False),
        "removed": lambda: client.send("remove", id=box),
        "deaf": lambda: client.set(box, input="none"),
        "expired": lambda: client.step(100 * MS),
        "lent": lambda: client.query("lend", "done", lent=1),
    }[loss]()
    client.commit()
    assert [(event.action, event.name, event.key, event.value)
            for event in events(client)] == [
        ("cancel", "a", "", 0), ("axis", "a", "ABS_X", 0), ("key", "a", "a", 0)]
    inject(client, "up", 3, 4)
    key(client, KEY_A, 0)
    assert heard(client) == []


def test_a_held_key_does_not_follow_the_focus(client):
    client.create("group", "game", input="keys")
    client.commit()
    key(client, KEY_A, 1)
    client.create("group", "dialog", input="keys")
    client.commit()
    client.step(999 * MS)
    key(client, KEY_A, 0)
    inject(client, "button", code=BTN_SOUTH, value=1)
    assert keys(client) == [("game", "a", 1), ("game", "a", 0), ("dialog", "BTN_SOUTH", 1)]


def test_keys_have_text_and_repeat(start_daemon):
    client = start_daemon(keyboard_layout="de", repeat_delay="200ms", repeat_rate=10).connect()
    client.create("group", input="keys")
    client.commit()
    key(client, KEY_SHIFT, 1)
    key(client, 39, 1)
    for time in 199, 1, 100:
        client.step(time * MS)
    assert [(event.key, event.text, event.value, event.modifiers, event.time)
            for event in events(client)[1:]] == [
        ("Odiaeresis", "Ö", value, 1, time * MS) for value, time in [(1, 0), (2, 200), (2, 300)]]


def test_only_the_owner_hears_and_a_kept_object_has_listeners(daemon):
    owner, listener, bystander = (daemon.connect() for _ in range(3))
    listener.send("listen", all=1)
    listener.status()
    owner.create("box", "own", width=10, input="touch")
    owner.create("box", "kept", x=10, input="touch", keep="restart")
    owner.commit()
    inject(bystander, "down", 1, 1)
    inject(bystander, "down", 11, 1, contact=2)
    assert [heard(client) for client in (owner, listener, bystander)] == [
        [("down", "own")], [("down", "kept")], []]


@pytest.mark.root
def test_another_user_hears_nothing_of_a_kept_object(client, stranger):
    for listener in client, stranger:
        listener.send("listen", all=1)
    stranger.create("box", "theirs", input="all", keep="restart")
    stranger.commit()
    inject(client, "down", 1, 1)
    key(client, KEY_A, 1)
    assert (heard(stranger), heard(client)) == ([("down", "theirs"), ("key", "theirs")], [])


def test_motion_is_merged_for_a_client_that_is_not_reading(daemon):
    reader, finger = daemon.connect(), daemon.connect()
    reader.create("box", input="touch")
    reader.commit()
    for contact in 1, 2:
        inject(finger, "down", contact=contact)
    for x in range(2000):
        inject(finger, "move", x, 0, contact=1 + x % 2)
    inject(finger, "cancel")
    got = places(reader)
    assert len(got) < 1000
    assert sorted(got[-3:-1]) == [("move", 1998, 0), ("move", 1999, 0)]
    assert got[-1] == ("cancel", 1998, 0)


def test_what_wakes_the_screen_is_swallowed(client):
    client.create("box", "a", input="all")
    client.send("set_output", property="idle", value=wire.property_value("idle", 100 * MS))
    client.commit()
    for wake in (lambda: tap(client, 1, 1)), (lambda: (key(client, 30, 1), key(client, 30, 0))):
        client.step(100 * MS)
        assert client.status().outputs[0].state == "off"
        wake()
        assert (heard(client), client.status().outputs[0].state) == ([], "active")
    client.step(99 * MS)
    tap(client, 1, 1)
    client.step(99 * MS)
    assert (len(heard(client)), client.status().outputs[0].state) == (3, "active")


def test_a_whole_hand_that_wakes_the_screen_is_swallowed(client):
    client.create("box", "a", input="touch")
    client.send("set_output", property="idle", value=wire.property_value("idle", 1000 * MS))
    client.commit()
    for contact, pause in enumerate([1000, 0, 99, 100], 1):
        client.step(pause * MS)
        inject(client, "down", contact=contact)
    assert [event.contact for event in events(client)] == [4]


def test_a_press_that_comes_with_the_waking_move_is_swallowed(client):
    """A resistive screen that passes for a tablet reports a touch as both, at one instant."""
    client.create("box", "a", input="touch")
    client.send("set_output", property="idle", value=wire.property_value("idle", 100 * MS))
    client.commit()
    client.step(100 * MS)
    inject(client, "move", 5, 5, contact=0)
    for expected in [], ["down", "up", "click"]:
        for action in "down", "up":
            inject(client, action, 5, 5, contact=0, code=BTN_LEFT)
        assert [event.action for event in events(client)] == expected
        client.step(MS)


def test_an_axis_that_wakes_the_screen_is_swallowed_until_it_rests(client):
    client.create("box", "a", input="keys")
    client.send("set_output", property="idle", value=wire.property_value("idle", 100 * MS))
    client.commit()
    client.step(100 * MS)
    for value in 500, 900, 0, 700:
        inject(client, "axis", code=0, value=value)
    assert keys(client) == [("a", "ABS_X", 700)]


def test_the_pointer_shows_from_a_move_until_it_rests(client):
    def lit():
        return (client.screenshot("scanout") != BLACK).any()

    client.create("box", z=2 ** 31 - 2, color=BLACK)
    client.commit()
    assert not lit()
    inject(client, "move", 20, 10, contact=0)
    assert client.screenshot("scanout")[15, 22] == WHITE
    assert (client.status().objects, len(client.list())) == (1, 1)
    client.step(4999 * MS)
    assert lit()
    client.step(MS)
    assert not lit()
    inject(client, "move", 21, 10, contact=0)
    tap(client, 1, 1)
    assert not lit()


def test_the_pointer_can_be_replaced_or_off(daemon, client):
    artist = daemon.connect()
    surface = artist.surface(2, 1)
    artist.draw(surface, "clear", color=RED)
    artist.send("set_pointer", visible=1, surface=surface, hot_x=1, hot_y=0)
    artist.commit()
    artist.close()
    inject(client, "move", 20, 10, contact=0)
    assert [list(axis) for axis in (client.screenshot() != BLACK).nonzero()] == [[10, 10], [19, 20]]
    client.send("set_pointer", visible=0)
    client.commit()
    inject(client, "move", 9, 9, contact=0)
    assert (client.screenshot() == BLACK).all()


@pytest.mark.parametrize("field, event", [
    ("action", dict(action="click")), ("code", dict(action="key", code=9999)),
    ("value", dict(action="button", value=2)), ("code", dict(action="down", contact=0)),
    ("value", dict(action="axis", value=65537)), ("text", dict(action="key", text="x" * 64))])
def test_bad_input_is_refused_by_field(client, field, event):
    with pytest.raises(Refused) as refusal:
        inject(client, **event)
    assert refusal.value.event.field == field
