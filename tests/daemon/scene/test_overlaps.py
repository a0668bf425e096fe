"""The query for which objects overlap."""

import pytest

from harness import pixels, wire
from harness.client import Refused
from screens import RED, box, fill


def overlaps(client, id, by_pixel=False):
    client.query("overlaps", "done", id=id, by_pixel=by_pixel)
    return [event.id for event in client.take("overlap")]


@pytest.mark.parametrize("by_pixel", [False, True])
def test_random_frames_overlap_as_their_masks_do(client, rng, by_pixel):
    shape, masks = (300, 300), {}
    groups = {client.create("group", x=x, y=y, z=z): (x, y)
              for z, (x, y) in enumerate([(-100, -100), (-90, -70)])}
    for group, (left, top) in groups.items():
        for _ in range(25):
            x, y, width, height = (rng.randint(5, 130) for _ in range(4))
            id = box(client, x, y, width, height, RED, parent=group, stroke=2)
            x, y = x + left + 100, y + top + 100
            hole = pixels.mask(shape, x + 2, y + 2, width - 4, height - 4)
            masks[id] = pixels.mask(shape, x, y, width, height) & ~(hole & by_pixel)
    client.commit()
    for id, mask in masks.items():
        expected = [other for other in masks if other != id and (mask & masks[other]).any()]
        assert overlaps(client, id, by_pixel) == expected


def test_its_own_family_does_not_count_but_its_children_reach_others(client):
    parent = box(client, 0, 0, 64, 48, RED)
    subject = box(client, 0, 0, 8, 8, RED, parent=parent)
    box(client, 4, 4, 20, 4, RED, parent=subject)
    sibling = box(client, 20, 4, 4, 4, RED, parent=parent)
    box(client, 20, 0, 4, 4, RED)  # between the subject and its child, touching neither
    client.commit()
    assert overlaps(client, subject) == overlaps(client, subject, True) == [sibling]


@pytest.mark.parametrize("hidden", [dict(visible=0), dict(opacity=0), dict(clip=(20, 20, 9, 9))])
def test_what_is_hidden_overlaps_nothing(client, hidden):
    shown = box(client, 0, 0, 8, 8, RED)
    group = client.create("group")
    child = box(client, 0, 0, 8, 8, RED, parent=group)
    client.commit()
    assert overlaps(client, shown) == [child]
    client.set(group, **hidden)
    client.commit()
    assert overlaps(client, shown) == overlaps(client, child) == []


def test_by_pixel_sees_through_clear_pixels_and_sees_black_ones(client):
    surface = client.surface(8, 8)
    fill(client, surface, 0, 0, 4, 8, 0xff000000)
    sprite = client.create("sprite", surface=surface)
    dot = client.create("drawing", batch=wire.primitive("pixel", x=4, y=4, color=0xffffffff))
    client.commit()
    assert (overlaps(client, dot), overlaps(client, dot, True)) == ([sprite], [])
    client.set(sprite, mirror="x")
    client.commit()
    assert overlaps(client, dot, True) == [sprite]


def test_objects_of_other_connections_come_by_name(daemon, client):
    other = daemon.connect()
    box(other, 0, 0, 8, 8, RED, "wall")
    other.commit()
    subject = box(client, 7, 7, 8, 8, RED)
    client.commit()
    client.query("overlaps", "done", id=subject)
    assert [(event.id, event.name) for event in client.take("overlap")] == [(0, "wall")]


def test_only_a_committed_object_can_be_asked_about(client):
    surface, removed = client.surface(1, 1), client.create("box")
    client.send("remove", id=removed)
    client.commit()
    for id, error in (surface, "invalid"), (removed, "not_found"), (999, "not_found"):
        with pytest.raises(Refused) as refused:
            overlaps(client, id)
        assert (refused.value.event.error, refused.value.event.field) == (error, "id")


def test_too_many_pixels_are_refused(client):
    outer = box(client, 0, 0, 100000, 100000, RED, stroke=1)
    inner = box(client, 5, 5, 90000, 90000, RED, stroke=1)
    client.commit()
    with pytest.raises(Refused) as refused:
        overlaps(client, outer, True)
    assert refused.value.event.error == "limit"
    assert overlaps(client, outer) == [inner]
