"""A commit takes effect whole or not at all, and a refusal says why."""

import pytest

from harness import wire
from harness.client import Refused
from screens import BLUE, GREEN, RED, assert_shows, box, fill, hang_up, shown_surface


def test_nothing_shows_before_the_commit(daemon, client):
    box(client, 1, 2, 3, 4, RED)
    client.status()
    daemon.connect().commit()
    assert_shows(client)
    client.commit()
    assert_shows(client, (1, 2, 3, 4, RED))


def test_a_commit_gets_the_answers_it_asks_for_in_order(client):
    for serial, stages in enumerate(("", "applied", "shown", "applied shown"), 101):
        box(client, 0, 0, serial, 1, RED)
        client.send("commit", serial=serial, stages=stages)
    client.commit()
    answers = [(event.event, event.serial) for event in client.events]
    assert sorted(answers) == [("applied", 102), ("applied", 104), ("shown", 103), ("shown", 104)]
    assert answers.index(("applied", 104)) < answers.index(("shown", 104))


def test_a_refusal_undoes_every_edit(client):
    surface = shown_surface(client)
    moved, removed = box(client, 10, 0, 4, 4, RED), box(client, 20, 0, 4, 4, GREEN, "green")
    client.commit()
    before = client.list()

    fill(client, surface, 0, 0, 8, 8, BLUE)
    client.set(moved, x=30)
    client.send("remove", id=removed)
    new = box(client, 40, 0, 4, 4, BLUE, "new")
    client.set(moved, opacity=2)
    client.refusal()

    client.commit()
    assert_shows(client, (10, 0, 4, 4, RED), (20, 0, 4, 4, GREEN))
    assert client.list() == before
    client.set(new, x=1)
    assert client.refusal().error == "not_found"


def test_a_refusal_names_the_first_fault_and_its_mark(client):
    id = client.create("box")
    client.send("mark", mark=7)
    client.set(id, opacity=2)
    client.send("mark", mark=8)
    client.set(999, x=1)
    refusal = client.refusal()
    assert (refusal.mark, refusal.request, refusal.field) == (7, "set", "opacity")
    client.set(999, x=1)
    assert client.refusal().mark == 0


def test_a_refusal_comes_unasked(client):
    client.set(999, x=1)
    client.send("commit", serial=50)
    assert client.wait("refused", 50).error == "not_found"


def test_discard_ends_a_transaction_in_silence(client):
    box(client, 0, 0, 4, 4, RED)
    client.set(999, x=1)
    client.send("discard")
    box(client, 8, 0, 4, 4, GREEN)
    client.commit()
    assert_shows(client, (8, 0, 4, 4, GREEN))
    assert client.events == []


def test_a_refused_query_leaves_the_transaction_alone(client):
    box(client, 0, 0, 4, 4, RED)
    with pytest.raises(Refused) as refused:
        client.screenshot(output="nowhere")
    assert refused.value.event.error == "not_found"
    client.commit()
    assert_shows(client, (0, 0, 4, 4, RED))


def test_a_released_id_is_free_even_after_a_refusal(client):
    id = box(client, 0, 0, 4, 4, RED)
    client.commit()
    client.send("release", id=id)
    client.send("release", id=999)
    client.set(998, x=1)
    assert client.refusal().request == "set"
    client.send("create_object", id=id, kind="group")
    client.commit()
    assert_shows(client, (0, 0, 4, 4, RED))


def test_a_client_that_dies_mid_commit_leaves_no_trace(daemon, client):
    shown_surface(client, name="canvas")
    box(client, 10, 0, 4, 4, RED, "old", keep="restart")
    client.commit()
    before = client.list(), client.status().frames, daemon.descriptors()

    dying = daemon.connect()
    box(dying, 20, 0, 4, 4, GREEN, "new", keep="restart")
    box(dying, 30, 0, 4, 4, GREEN, "old")
    canvas = dying.new("find_surface", name="canvas")
    fill(dying, canvas, 0, 0, 8, 8, BLUE)
    dying.lock(canvas).pixels[:] = GREEN
    dying.socket.send(wire.request("commit", serial=9)[:-4])
    hang_up(dying, client)

    assert (client.list(), client.status().frames, daemon.descriptors()) == before
    assert_shows(client, (10, 0, 4, 4, RED))


def test_a_commit_counts_though_its_client_hangs_up_at_once(daemon, client):
    hasty = daemon.connect()
    box(hasty, 0, 0, 4, 4, RED, "last-words", keep="restart")
    hasty.send("commit", serial=1, stages="applied shown")
    hang_up(hasty, client)
    assert_shows(client, (0, 0, 4, 4, RED))


def test_an_edit_of_what_another_client_removes_meanwhile_cannot_revive_it(daemon, client):
    id = box(client, 0, 0, 4, 4, RED, "contested")
    client.commit()
    client.set(id, x=10)
    client.status()
    other = daemon.connect()
    other.send("remove_matching", pattern="contested")
    other.commit()
    assert client.refusal().error == "not_found"
    assert_shows(client)


def test_two_clients_cannot_make_a_cycle_between_them(daemon, client):
    a, b = client.create("group", "a"), client.create("group", "b")
    client.commit()
    client.set(a, parent=b)
    client.status()
    other = daemon.connect()
    other.set(other.new("find_object", name="b"), parent=other.new("find_object", name="a"))
    other.commit()
    assert client.refusal().field == "parent"
    assert [(entry.name, entry.depth) for entry in client.list()] == [("a", 0), ("b", 1)]


def nest(client, levels):
    parent = None
    for _ in range(levels):
        parent = client.create("group", parent=parent)
    return parent


def cycle(client):
    outer = client.create("group")
    client.set(outer, parent=client.create("group", parent=outer))


def twice(client):
    client.send("create_object", id=client.create("box"), kind="box")


# What to send, then the errors that would describe it, then the field to blame.
BAD_EDITS = {
    "unknown format": (lambda c: c.surface(4, 4, 0x20202020), "invalid", "format"),
    "no width": (lambda c: c.surface(0, 4), "invalid", "width"),
    "negative height": (lambda c: c.surface(4, -1), "invalid", "height"),
    "too wide": (lambda c: c.surface(wire.LIMITS["side"] + 1, 1), "limit", "width"),
    "id 0": (lambda c: c.send("create_object", id=0, kind="box"), "invalid", "id"),
    "id too high": (lambda c: c.send("create_object", id=wire.LIMITS["id"] + 1, kind="box"),
                    "invalid limit", "id"),
    "id in use": (twice, "invalid state", "id"),
    "unknown kind": (lambda c: c.create(999), "invalid", "kind"),
    "surface as a kind": (lambda c: c.create("surface"), "invalid", "kind"),
    "long name": (lambda c: c.create("box", "n" * (wire.LIMITS["name"] + 1)), "limit", "name"),
    "unknown name": (lambda c: c.new("find_surface", name="no\nthing"), "not_found", "name"),
    "unknown output": (lambda c: c.new("create_screen", output="nowhere"), "not_found", "output"),
    "unknown property": (lambda c: c.send("unset", id=c.create("box"), property=999),
                         "invalid version", "property"),
    "another kind's property": (lambda c: c.create("group", color=RED), "invalid", "color"),
    "short value": (lambda c: c.create("box", clip=bytes(4)), "invalid malformed", "clip"),
    "unknown entry": (lambda c: c.create("box", blend=99), "invalid", "blend"),
    "switch of 2": (lambda c: c.create("box", visible=2), "invalid", "visible"),
    "negative stroke": (lambda c: c.create("box", stroke=-1), "invalid", "stroke"),
    "object as a surface": (lambda c: c.create("sprite", surface=c.create("box")),
                            "invalid", "surface"),
    "surface as a parent": (lambda c: c.create("box", parent=c.surface(1, 1)), "invalid", "parent"),
    "cycle": (cycle, "invalid", "parent"),
    "too deep": (lambda c: nest(c, wire.LIMITS["depth"] + 1), "limit", "parent"),
    "kept without a name": (lambda c: c.create("box", keep="restart"), "invalid", "keep"),
    "blit of nothing": (lambda c: c.draw(c.surface(1, 1), "blit", surface=999),
                        "not_found", "surface"),
    "unknown blend": (lambda c: c.draw(c.surface(1, 1), "clear", blend=99), "invalid", "blend"),
}


@pytest.mark.parametrize("case", BAD_EDITS)
def test_a_bad_edit_is_refused_by_name_and_the_connection_lives(client, case):
    send, errors, field = BAD_EDITS[case]
    send(client)
    refusal = client.refusal()
    assert refusal.error in errors.split() and refusal.field == field, refusal
    assert refusal.message and "\n" not in refusal.message
    client.commit()
    assert client.list() == []


def test_an_unknown_format_is_answered_with_the_known_ones(client):
    client.surface(4, 4, 0x20202020)
    assert "XRGB8888" in client.refusal().message


def test_the_limits_themselves_are_allowed(client):
    client.surface(wire.LIMITS["side"], 1, name="n" * wire.LIMITS["name"])
    client.send("create_object", id=wire.LIMITS["id"], kind="group")
    box(client, 1, 1, 2, 2, RED, parent=nest(client, wire.LIMITS["depth"] - 1))
    client.commit()
    assert_shows(client, (1, 1, 2, 2, RED))


@pytest.mark.parametrize("name, value, met", [
    ("maker", 7, True), ("maker", 8, False), ("z", 0, True), ("z", 1, False), ("width", 0, False)])
def test_a_commit_can_depend_on_a_value(client, name, value, met):
    box = client.create("box", "a", maker=7)
    client.commit()
    client.send("expect", id=box, property=name, value=wire.property_value(name, value))
    client.set(box, x=5)
    if met:
        client.commit()
    else:
        refusal = client.refusal()
        assert (refusal.error, refusal.request, refusal.field) == ("state", "expect", name)
    assert client.list()[0].x == 5 * met


@pytest.mark.parametrize("name", ["parent", "output", "text"])
def test_only_numbers_of_its_kind_can_be_expected(client, name):
    client.send("expect", id=client.create("box"), property=name)
    assert client.refusal().error == "invalid"
