"""Sprites with a `slice`."""

import json

import pytest
from PIL import Image

from harness import pixels
from test_sprites import noisy, shown

SLICE = 2, 3, 4, 1  # of a picture of 9×7, whose middle is then 3×3


def stretched(colors, columns, rows):
    """Each column and row is repeated so many times."""
    picture = pixels.picture(64, 48)
    part = colors.repeat(rows, 0).repeat(columns, 1)
    picture[:part.shape[0], :part.shape[1]] = part
    return picture


def expected(colors, corner, across, down):
    return stretched(colors, [corner] * 2 + [across] * 3 + [corner] * 4,
                     [corner] * 3 + [down] * 3 + [corner])


@pytest.mark.parametrize("across, down", [(1, 1), (9, 5), (0, 2)])
def test_corners_keep_their_size(client, rng, across, down):
    surface, colors = noisy(client, rng, 9, 7)
    client.create("sprite", surface=surface, slice=SLICE, filter="nearest", fit="contain",
                  width=6 + 3 * across, height=4 + 3 * down)
    pixels.assert_same(shown(client), expected(colors, 1, across, down))


def test_by_default_no_part_bleeds_into_another(client, rng):
    surface, colors = noisy(client, rng, 7, 5)
    client.create("sprite", surface=surface, crop=(1, 1, 5, 3), slice=(2, 1, 2, 1), width=41,
                  height=29)
    pixels.assert_same(shown(client), stretched(colors[1:4, 1:6], [1, 1, 37, 1, 1], [1, 27, 1]))


def test_a_mirror_turns_the_whole_over(client, rng):
    surface, colors = noisy(client, rng, 9, 7)
    client.create("sprite", surface=surface, slice=SLICE, filter="nearest", mirror="both",
                  x=34, y=32, width=30, height=16)
    pixels.assert_same(shown(client), expected(colors, 1, 8, 4)[::-1, ::-1])


def test_corners_follow_a_logical_size(client, rng):
    surface, colors = noisy(client, rng, 9, 7)
    client.create("sprite", parent=client.create("group", logical_size=(32, 24)), surface=surface,
                  slice=SLICE, filter="nearest", width=18, height=13)
    pixels.assert_same(shown(client), expected(colors, 2, 8, 6))


def test_corners_that_do_not_fit_shrink_alike(client, rng):
    surface, colors = noisy(client, rng, 3, 3)
    client.create("sprite", parent=client.create("group", logical_size=(8, 6)), surface=surface,
                  slice=(1, 1, 1, 1), width=1, height=5)
    pixels.assert_same(shown(client), stretched(colors, [4, 0, 4], [4, 32, 4]))


def test_a_slice_is_cut_down_to_leave_a_middle(client, rng):
    surface, colors = noisy(client, rng, 3, 3)
    client.create("sprite", surface=surface, slice=(2**31 - 1,) * 4, width=20, height=10)
    pixels.assert_same(shown(client), stretched(colors, [1, 1, 18], [1, 1, 8]))


@pytest.mark.parametrize("x, y, area", [(0, 0, 1), (8, 6, 1), (3, 0, 9), (3, 4, 45)])
def test_a_changed_pixel_redraws_only_where_it_shows(client, rng, x, y, area):
    surface, colors = noisy(client, rng, 9, 7)
    client.create("sprite", surface=surface, slice=SLICE, filter="nearest", width=33, height=19)
    for colors[y, x] in (0xffff0000, 0xff00ff00, 0xff0000ff):  # until both buffers are up to date
        before = client.status().pixels_composed
        client.draw(surface, "pixel", x=x, y=y, color=int(colors[y, x]))
        client.commit()
    assert client.status().pixels_composed - before == area
    pixels.assert_same(client.screenshot("scanout"), expected(colors, 1, 9, 5))


def test_a_reduced_picture_can_be_sliced_and_back(client, rng):
    sprite = client.create("sprite", surface=noisy(client, rng, 60, 60)[0], width=20)
    reduced = shown(client)
    client.set(sprite, slice=(5, 5, 5, 5))
    assert (shown(client) != reduced).any()
    client.set(sprite, slice=None)
    pixels.assert_same(shown(client), reduced)


def test_a_file_is_sliced_listed_and_restored(machine, rng, tmp_path):
    image = Image.frombytes("RGB", (5, 5), rng.randbytes(75))
    image.save(tmp_path / "frame.png")
    machine.start()
    machine.ctl("image", "a", tmp_path / "frame.png", "slice=2", "width=30", "height=20")
    colors = pixels.read_png(tmp_path / "frame.png")
    pixels.assert_same(machine.crash().screenshot(),
                       stretched(colors, [1, 1, 26, 1, 1], [1, 1, 16, 1, 1]))
    assert json.loads(machine.ctl("list", "--json").stdout)[0]["slice"] == "2,2,2,2"


def test_a_negative_side_is_refused(client):
    client.create("sprite", slice=(1, 1, -1, 1))
    assert client.refusal().field == "slice"
