"""Where layouts and effects meet limits, text, pictures and scrolling."""

import pytest

from harness import pixels
from harness.client import Refused
from harness.timing import MS, animate
from harness.wire import Length
from screens import BLUE, GREEN, RED, assert_shows, box

FONT = dict(font="DejaVu Sans")
SENTENCE = "Soup of the day, with bread and butter. "


@pytest.fixture
def wide(start_daemon):
    return start_daemon(mode="800x600").connect()


@pytest.fixture
def full_hd(start_daemon):
    return start_daemon(mode="1920x1080").connect()


def boxes(client):
    return {entry.name: (entry.x, entry.y, entry.width, entry.height) for entry in client.list()}


def touch(client, action, x, y):
    client.query("inject", "done", action=action, contact=1, x=x, y=y)
    client.step(500 * MS)


def test_a_long_wrapped_label_can_be_hidden(wide):
    column = wide.create("group", "column", layout="column", width=700)
    label = wide.create("text", parent=column, text=SENTENCE * 60, **FONT)
    wide.commit()
    wide.set(label, visible=False)
    wide.commit()
    assert boxes(wide)["column"][3] == 0


def test_a_guess_at_the_width_of_markup_does_not_refuse_its_neighbour(wide):
    row = wide.create("group", layout="row", width=600)
    wide.create("text", "story", parent=row, grow=1, text=SENTENCE * 30, **FONT)
    wide.create("text", "price", parent=row, markup=True, **FONT,
                text='<span foreground="#ff0000" weight="bold">4.50</span>')
    wide.commit()
    assert boxes(wide)["story"][2] > 500


def test_a_picture_as_high_as_its_row_keeps_its_proportions(wide):
    row = wide.create("group", layout="row", width=800, height=50)
    wide.create("sprite", "logo", parent=row, surface=wide.surface(400, 200), height=Length(1))
    wide.commit()
    assert boxes(wide)["logo"] == (0, 0, 100, 50)


def test_a_label_that_shrinks_to_its_height_takes_the_width_that_it_shows(wide):
    style = dict(text="Peach melba", font_size=60, min_size=8, height=20, **FONT)
    wide.create("text", "alone", **style)
    wide.create("text", "in_row", parent=wide.create("group", layout="row"), **style)
    wide.commit()
    assert boxes(wide)["in_row"] == boxes(wide)["alone"]


def test_a_dragged_list_that_loses_rows_still_shows_the_rest(client):
    plane = client.create("scroll", layout="column", drag="y")
    rows = [client.create("box", parent=plane, height=24, color=RED) for _ in range(4)]
    client.commit()
    for action, y in ("down", 47), ("move", 20), ("move", 0), ("move", 0), ("up", 0):
        touch(client, action, 5, y)
    for row in rows[1:]:
        client.send("remove", id=row)
    client.commit()
    for _ in range(3):
        client.step(1000 * MS)
    assert_shows(client, (0, 0, 64, 24, RED))


def test_rows_that_are_moved_onto_each_other_later_are_charged(full_hd):
    plane = full_hd.create("scroll", layout="column")
    rows = [full_hd.create("box", parent=plane, height=1080, color=0x80ff0000) for _ in range(400)]
    full_hd.commit("applied")
    for index, row in enumerate(rows):
        full_hd.set(row, y=-1080 * index)
    with pytest.raises(Refused, match="screens of painting"):
        full_hd.commit("applied")


@pytest.mark.parametrize("dress", ["backing", "wrapped"])
def test_a_list_of_dressed_rows_is_charged_for_those_that_can_show(full_hd, dress):
    parent = full_hd.create("scroll", layout="column", align="stretch")
    if dress == "wrapped":
        parent = full_hd.create("group", parent=parent, layout="column", align="stretch")
    for _ in range(500 if dress == "wrapped" else 1000):
        row = full_hd.create("box", parent=parent, layout="row", height=160,
                             shadow_blur=8 if dress == "wrapped" else None)
        if dress == "backing":
            full_hd.create("box", parent=row, flow=False, color=BLUE)
    full_hd.commit("applied")


def test_a_new_card_is_animated_from_the_height_of_its_content(client):
    card = client.create("box", "card", layout="column")
    client.create("box", parent=card, width=10, height=40)
    animate(client, card, 100 * MS, height=0)
    client.commit()
    client.step(50 * MS)
    assert boxes(client)["card"][3] == 20


def test_without_memory_for_its_buffer_a_turned_card_shows_plain(start_daemon):
    client = start_daemon(mode="400x400", limit_memory=1).connect()
    box(client, 200, 0, 800, 800, RED, angle=90)
    client.commit()
    pixels.assert_same(client.screenshot("scanout"),
                       pixels.picture(400, 400, (200, 0, 200, 400, RED)))


def test_a_turned_object_out_of_view_overlaps_by_pixel(client):
    a = box(client, 200, 0, 20, 20, RED, "a", angle=10)
    box(client, 205, 5, 10, 10, GREEN, "b")
    client.commit()
    client.query("overlaps", "done", id=a, by_pixel=1)
    assert [event.name for event in client.take("overlap")] == ["b"]


def test_a_code_as_high_as_its_row_is_square(wide):
    row = wide.create("group", layout="row", width=800, height=50)
    wide.create("qr", "code", parent=row, text="hello", height=Length(1))
    wide.commit()
    assert boxes(wide)["code"] == (0, 0, 50, 50)


def test_a_label_with_a_percentage_for_its_height_counts_from_the_start(wide):
    row = wide.create("group", "row", layout="row", width=300)
    label = wide.create("text", parent=row, text="Tea", grow=1, height=Length(1), **FONT)
    wide.commit()
    first = boxes(wide)["row"]
    wide.set(label, color=RED)
    wide.commit()
    assert boxes(wide)["row"] == first
