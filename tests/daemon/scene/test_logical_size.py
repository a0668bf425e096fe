"""Groups that give their children coordinates of their own."""

import numpy as np
import pytest

from harness import pixels

RED, GREEN = 0xffff0000, 0xff00ff00


@pytest.mark.parametrize("fit, size, area", [
    (None, (10, 10), (8, 0, 48, 48)),
    ("integer", (10, 10), (12, 4, 40, 40)),
    ("stretch", (10, 10), (0, 0, 64, 48)),
    ("contain", (16, 4), (0, 16, 64, 16)),
])
def test_children_are_clipped_to_the_fitted_area(client, fit, size, area):
    group = client.create("group", logical_size=size, fit=fit)
    client.create("box", parent=group, x=-5, y=-5, width=99, height=99, color=RED)
    client.commit()
    assert np.array_equal(client.screenshot("scanout"), pixels.picture(64, 48, (*area, RED)))


def test_cover_cuts_off_what_does_not_fit(client):
    group = client.create("group", logical_size=(4, 4), fit="cover", width=32, height=16)
    client.create("box", parent=group, x=1, y=0, width=1, height=2, color=RED)
    client.commit()
    assert np.array_equal(client.screenshot("scanout"), pixels.picture(64, 48, (8, 0, 8, 8, RED)))


def test_neighbours_leave_no_gap_at_any_scale(client):
    group = client.create("group", logical_size=(27, 1), fit="stretch")
    for x in range(0, 27, 3):
        client.create("box", parent=group, x=x, width=3, color=0x80ffffff)
    client.commit()
    assert np.all(client.screenshot("scanout") == 0xff808080)


def test_a_child_as_large_as_its_parent_covers_just_that(client):
    group = client.create("group", logical_size=(37, 29), fit="stretch")
    parent = client.create("box", parent=group, width=10, height=9, color=RED)
    child = client.create("box", parent=parent, width=10, height=9, color=GREEN)
    for place in range(12):
        client.set(parent, x=place, y=place)
        covered = []
        for visible in False, True:
            client.set(child, visible=visible)
            client.commit()
            covered.append(client.screenshot("scanout") == (GREEN if visible else RED))
        assert covered[0].any() and np.array_equal(*covered)


def test_children_follow_when_the_group_is_resized(client):
    group = client.create("group", logical_size=(8, 8), width=8, height=8)
    surface = client.surface(2, 2)
    client.draw(surface, "clear", color=GREEN)
    client.create("sprite", parent=client.create("group", parent=group, x=1), surface=surface, y=3)
    client.commit()
    client.set(group, width=32, height=32)
    client.commit()
    expected = pixels.picture(64, 48, (4, 12, 8, 8, GREEN))
    assert np.array_equal(client.screenshot("scanout"), expected)
