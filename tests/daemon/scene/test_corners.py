"""Combinations of features that no other test brings together."""

import numpy as np

from harness import pixels
from harness.timing import heard
from harness.wire import Length
from screens import BLUE, GREEN, RED
from test_input import inject
from test_pictures import holding


def test_cover_at_a_slant_shows_what_a_crop_would(client):
    surface = holding(client, np.repeat([[BLUE, RED, GREEN, BLUE]], 4, 1).repeat(8, 0))
    sprite = client.create("sprite", surface=surface, x=32, y=24, width=24, height=24, angle=30,
                           anchor=(Length(0.5), Length(0.5)), fit="cover", filter="nearest")
    client.commit()
    covered = client.screenshot("scanout")
    assert set(covered.flat) == {pixels.OPAQUE, RED, GREEN}
    client.set(sprite, fit=None, crop=(4, 0, 8, 8))
    client.commit()
    pixels.assert_same(covered, client.screenshot("scanout"))


def test_a_finger_whose_lift_was_lost_is_cancelled_by_its_next_touch(client):
    for x, name in (0, "left"), (32, "right"):
        client.create("box", name, x=x, width=32, height=48, input="touch")
    client.commit()
    inject(client, "down", 5, 5)
    inject(client, "down", 40, 5)
    inject(client, "up", 40, 5)
    assert [(event.action, event.name) for event in heard(client, "input")] == [
        ("down", "left"), ("cancel", "left"), ("down", "right"), ("up", "right"),
        ("click", "right")]
