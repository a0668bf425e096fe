"""Time to live, and fallbacks."""

import pytest

from harness.timing import MS, activity, animate, heard

BLACK, RED, GREEN, WHITE = 0xff000000, 0xffff0000, 0xff00ff00, 0xffffffff


def shown(client, *xs):
    return [client.screenshot("scanout")[0, x] for x in xs]


def test_it_is_hidden_from_its_deadline_until_its_next_update(client):
    box = client.create("box", "a", ttl=100 * MS)
    client.commit()
    client.step(100 * MS - 1)
    assert (shown(client, 0), client.take("expired")) == ([WHITE], [])
    client.step(1)
    event, = client.take("expired")
    assert (shown(client, 0), event.id, event.name, event.time) == ([BLACK], box, "a", 100 * MS)
    client.set(box, ttl=None)
    client.commit()
    client.step(999 * MS)
    assert (shown(client, 0), client.take("expired")) == ([WHITE], [])


def test_a_refused_recreation_leaves_the_id_in_events(client):
    box = client.create("box", "a", ttl=100 * MS)
    client.commit()
    client.create("box", "a")
    client.new("find_object", name="nothing")
    client.refusal()
    client.step(100 * MS)
    assert [event.id for event in client.take("expired")] == [box]


@pytest.mark.parametrize("update, renews", [
    ("same value", True), ("re-creation", True), ("descendant", True), ("drawing", True),
    ("new surface", True), ("animation", False), ("refused", False), ("another", False)])
def test_what_renews(client, update, renews):
    group = client.create("group", "a", x=0, ttl=100 * MS)
    surface = client.surface(4, 4, name="s")
    sprite = client.create("sprite", surface=surface, parent=client.create("group", parent=group))
    client.commit()
    client.step(60 * MS)
    {
        "same value": lambda: client.set(group, x=0),
        "re-creation": lambda: client.create("group", "a", ttl=100 * MS),
        "descendant": lambda: client.set(sprite, y=1),
        "drawing": lambda: client.draw(surface, "clear", color=RED),
        "new surface": lambda: client.surface(2, 2, name="s"),
        "animation": lambda: animate(client, group, 500 * MS, x=9),
        "refused": lambda: (client.set(group, x=1, opacity=9), client.refusal()),
        "another": lambda: client.create("box"),
    }[update]()
    client.commit()
    client.step(500 * MS)
    assert [event.time for event in client.take("expired")] == [(160 if renews else 100) * MS]


def test_expire_remove_takes_its_children_too(client):
    client.create("box", parent=client.create("group", "a", ttl=MS, expire="remove"))
    client.commit()
    client.step(MS)
    assert (client.list(), shown(client, 0)) == ([], [BLACK])
    assert [event.name for event in client.take("expired")] == ["a"]


def test_a_fallback_shows_while_any_that_names_it_has_expired(client):
    fallback = client.create("box", x=8, width=4, color=RED)
    first = client.create("box", width=4, ttl=100 * MS, fallback=fallback)
    second = client.create("box", x=4, width=4, color=GREEN, ttl=200 * MS, fallback=fallback)

    def expect(*colors):
        client.commit()
        assert shown(client, 0, 4, 8) == list(colors)

    expect(WHITE, GREEN, BLACK)
    client.step(100 * MS)
    expect(BLACK, GREEN, RED)
    client.step(100 * MS)
    client.set(first, x=0)
    expect(WHITE, BLACK, RED)
    client.send("remove", id=second)
    expect(WHITE, BLACK, BLACK)
    client.set(first, fallback=None)
    expect(WHITE, BLACK, RED)
    client.set(first, fallback=fallback)
    client.commit()
    client.send("remove", id=fallback)
    client.commit()
    client.step(100 * MS)
    expect(BLACK, BLACK, BLACK)


def test_nothing_is_its_own_fallback(client):
    box = client.create("box")
    client.set(box, fallback=box)
    assert client.refusal().field == "fallback"


def test_many_lifetimes_end_in_order(client, rng):
    boxes = [client.create("box", width=1) for _ in range(200)]
    deadlines = {}
    for now in range(0, 1000, 20):
        for box in rng.sample(boxes, 20):
            ttl = rng.choice([None, rng.randrange(1, 300)])
            client.set(box, ttl=ttl)
            deadlines[box] = now + ttl if ttl else -1
        client.commit()
        client.step(20)
        events = [(event.time, event.id) for event in client.take("expired")]
        assert sorted(events, key=lambda event: event[0]) == events
        assert sorted(events) == sorted(
            (time, box) for box, time in deadlines.items() if now < time <= now + 20)


def test_the_daemon_sleeps_until_the_deadline(start_daemon):
    client = start_daemon(clock=None).connect()
    box = client.create("box", ttl=2 ** 63 - 1)
    client.create("box", width=1, x=9, ttl=3_600_000 * MS)
    client.commit()
    assert activity(client, .1) == (0, 0)
    client.set(box, ttl=50 * MS)
    client.commit()
    client.wait("expired")
    client.commit()
    assert shown(client, 0) == [BLACK]
    assert (activity(client, .1), heard(client, "expired")) == ((0, 0), [])
