"""Round clips, shadows, and scale and angle on any object."""

import math

import numpy as np
import pytest

import random_edits
from harness.client import Refused
from harness.timing import MS, animate
from harness.wire import Length
from random_values import KINDS
from screens import BLUE, GREEN, RED, WHITE, assert_shows, box, set_output
from test_random_scenes import Twins

CENTER = (Length(0.5), Length(0.5))


def channels(colors):
    return np.stack([colors >> shift & 255 for shift in (16, 8, 0)], -1).astype(int)


def test_a_quarter_turn_takes_the_children_along_exactly(client):
    card = box(client, 30, 10, 20, 8, BLUE, angle=90)
    box(client, 1, 2, 5, 3, RED, parent=card)
    client.commit()
    assert_shows(client, (22, 10, 8, 20, BLUE), (25, 11, 3, 5, RED))


def test_a_group_is_scaled_about_its_anchor(client):
    group = client.create("group", x=32, y=24, width=40, height=24, anchor=CENTER, scale=0.5)
    client.create("box", parent=group, color=RED)
    client.commit()
    assert_shows(client, (22, 18, 20, 12, RED))


def test_a_scale_of_nothing_shows_nothing(client):
    box(client, 5, 5, 20, 20, RED, scale_x=0)
    client.commit()
    assert_shows(client)


@pytest.mark.parametrize("kind", ["group", "sprite"])
def test_a_radius_clips_to_smooth_corners(client, kind):
    surface = client.surface(64, 48)
    client.draw(surface, "clear", color=WHITE)
    clip = client.create(kind, x=4, y=4, width=40, height=31, radius=12.5)
    if kind == "sprite":
        client.set(clip, surface=surface)
    else:
        client.create("sprite", parent=clip, surface=surface, x=-4, y=-4)
    client.commit()
    y, x = (np.mgrid[:48 * 16, :64 * 16] + 0.5) / 16
    outside = np.hypot(np.maximum(abs(x - 24) - 7.5, 0), np.maximum(abs(y - 19.5) - 3, 0))
    expected = (outside <= 12.5).reshape(48, 16, 64, 16).mean((1, 3)) * 255
    assert abs(channels(client.screenshot())[..., 0] - expected).max() <= 16


def test_a_sharp_shadow_has_the_shape_of_the_content(client):
    group = client.create("group", shadow=3, shadow_color=BLUE)
    box(client, 5, 5, 10, 4, RED, parent=group)
    box(client, 30, 20, 4, 10, GREEN, parent=group)
    client.commit()
    assert_shows(client, (8, 8, 10, 4, BLUE), (33, 23, 4, 10, BLUE), (5, 5, 10, 4, RED),
                 (30, 20, 4, 10, GREEN))


@pytest.mark.parametrize("blur", [4, 9, 16])
def test_a_blurred_shadow_is_gaussian_with_half_that_deviation(start_daemon, blur):
    client = start_daemon(mode="128x128").connect()
    box(client, 40, 40, 40, 30, 0xff000000, shadow=6, shadow_blur=blur, shadow_color=WHITE)
    client.commit()

    def covered(start, end):
        return np.array([math.erf((at + 0.5 - start) / blur * 2 ** 0.5) -
                         math.erf((at + 0.5 - end) / blur * 2 ** 0.5) for at in range(128)]) / 2

    expected = np.outer(covered(46, 76), covered(46, 86)) * 255
    expected[40:70, 40:80] = 0
    # The box filters are whole pixels wide.
    assert abs(channels(client.screenshot())[..., 0] - expected).max() <= 10


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("cycle", "fade")])
def test_every_kind_looks_the_same_through_a_buffer(start_daemon, rng, kind):
    """The shadow is clear. Only rounding differs, as blending is not quite associative."""
    client = Twins([start_daemon(mode="160x120")])
    set_output(client, background=0xff406080)
    group = client.create("group", shadow_color=0)
    editor = random_edits.Editor(rng, random_edits.Model(False, kind), client,
                                 client.clients[0].outputs)
    editor.shunned = {"blend", "batch", "red", "green", "blue", "output", "ttl"}
    for _ in range(8):
        editor.edit(10, random_edits.EDITS)
        for node in editor.model.nodes:
            client.set(editor.on_wire(node), parent=group, keep="off")
        editor.commit()
        client.set(group, shadow=0)
        client.commit()
        plain = channels(client.screenshot())
        client.set(group, shadow=1)
        client.commit()
        assert abs(channels(client.screenshot()) - plain).max() <= 4


def test_a_fade_in_a_buffer_veils_what_is_behind(client):
    box(client, 0, 0, 64, 48, WHITE)
    client.create("fade", parent=client.create("group", radius=1), red=0, green=0, blue=0, width=9)
    client.commit()
    assert client.screenshot()[20, 4] == 0xff000000


def tapped(client, x, y):
    for action in "down", "up":
        client.query("inject", "done", action=action, contact=1, x=x, y=y)
    return [(event.name, event.x / 256, event.y / 256)
            for event in client.take("input") if event.action == "click"]


def test_touches_follow_a_turned_and_scaled_group(client):
    group = client.create("group", x=40, y=4, angle=90, scale=2)
    box(client, 5, 2, 10, 4, RED, "button", parent=group, input="touch")
    client.commit()
    assert tapped(client, 32, 20) == [("button", 3, 2)]
    assert tapped(client, 47, 7) == []


def test_objects_in_one_turned_group_overlap_as_they_show(client):
    group = client.create("group", x=40, y=4, angle=90)
    a = box(client, 0, 0, 10, 10, RED, "a", parent=group)
    box(client, 5, 5, 10, 10, RED, "b", parent=group)
    box(client, 20, 0, 5, 5, RED, "c", parent=group)
    client.commit()
    client.query("overlaps", "done", id=a, by_pixel=1)
    assert [event.name for event in client.take("overlap")] == ["b"]


def test_a_still_card_is_not_painted_and_a_change_in_it_repaints_little(start_daemon):
    client = start_daemon(mode="640x480").connect()
    card = box(client, 20, 20, 600, 400, BLUE, radius=20, shadow=4, shadow_blur=8, angle=2)
    dot = box(client, 300, 200, 4, 4, RED, parent=card)
    client.commit()
    client.set(dot, color=GREEN)
    client.commit()
    before = client.status().pixels_composed
    client.step(1000 * MS)
    assert client.status().pixels_composed == before
    client.set(dot, color=WHITE)
    client.commit()
    assert 0 < client.status().pixels_composed - before < 600 * 400 / 10


def test_an_animated_angle_ends_as_one_that_is_set(client):
    card = box(client, 30, 10, 20, 8, BLUE, shadow=2, shadow_color=RED)
    animate(client, card, 100 * MS, angle=90, x=40)
    client.commit()
    for _ in range(4):
        client.step(25 * MS)
    assert_shows(client, (30, 12, 8, 20, RED), (32, 10, 8, 20, BLUE))


def test_a_card_far_longer_than_the_screen_keeps_its_corners_at_both_ends(client):
    plane = client.create("scroll")
    card = client.create("group", parent=plane, width=64, height=500_000, radius=10)
    client.create("box", parent=card, color=RED)
    for camera, corner in (0, 0), (500_000 - 48, 47):
        client.set(plane, camera_y=camera)
        client.commit()
        shot = client.screenshot("scanout")
        assert (shot[corner, 0], shot[47 - corner, 0]) == (0xff000000, RED)


def test_without_memory_for_its_buffer_a_card_shows_plain(start_daemon):
    client = start_daemon(mode="400x400", limit_memory=1).connect()
    group = client.create("group", radius=99, width=800, height=800)
    client.create("box", parent=group, color=RED)
    client.commit()
    assert (client.screenshot("scanout") == RED).all()


def test_effects_are_charged(start_daemon):
    client = start_daemon(mode="1920x1080", limit_paint=3).connect()
    card = client.create("box")
    client.commit()
    client.set(card, shadow_blur=9)
    with pytest.raises(Refused, match="screens of painting"):
        client.commit()


def test_a_turned_object_out_of_view_overlaps_by_pixel(client):
    a = box(client, 200, 0, 20, 20, RED, "a", angle=10)
    box(client, 205, 5, 10, 10, GREEN, "b")
    client.commit()
    client.query("overlaps", "done", id=a, by_pixel=1)
    assert [event.name for event in client.take("overlap")] == ["b"]
