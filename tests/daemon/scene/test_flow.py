"""Rows, columns and grids."""

import pytest

from harness.client import Refused
from harness.timing import MS, animate
from harness.wire import Length
from screens import BLUE, GREEN, RED, assert_shows

FONT = dict(font="DejaVu Sans")
SENTENCE = "Soup of the day, with bread and butter"


@pytest.fixture
def wide(start_daemon):
    return start_daemon(mode="800x600").connect()


def boxes(client):
    return {entry.name: (entry.x, entry.y, entry.width, entry.height) for entry in client.list()}


def measure(client, text, **fields):
    found = client.query("measure", "measured", text=text, size=24, **FONT, **fields)
    return found.width, found.height


def test_a_box_fits_the_children_that_it_lays_out(client):
    card = client.create("box", x=5, y=6, color=BLUE, layout="row", gap=2, padding=3, align="end")
    client.create("box", parent=card, width=4, height=10, color=RED)
    client.create("box", parent=card, width=6, height=4, color=GREEN)
    client.commit()
    assert_shows(client, (5, 6, 18, 16, BLUE), (8, 9, 4, 10, RED), (14, 15, 6, 4, GREEN))


def test_x_and_y_nudge_a_child_and_flow_leaves_it_out(client):
    row = client.create("group", "row", layout="row", anchor=(Length(0.5), 0), x=32)
    client.create("box", "a", parent=row, width=10, height=8, y=3, anchor=(Length(1), Length(1)))
    client.create("box", "back", parent=row, flow=False)
    client.create("box", "b", parent=row, width=10, height=8)
    client.commit()
    assert boxes(client) == dict(row=(22, 0, 20, 8), a=(22, 3, 10, 8), back=(22, 0, 20, 8),
                                 b=(32, 0, 10, 8))


def test_a_grid_has_equal_columns_and_rows_as_high_as_their_highest(client):
    grid = client.create("group", "grid", layout="grid", columns=3, gap=2, width=64)
    for name, height in zip("abcd", [5, 9, None, 4]):
        client.create("box", name, parent=grid, height=height)
    client.commit()
    assert boxes(client) == dict(grid=(0, 0, 64, 15), a=(0, 0, 20, 5), b=(22, 0, 20, 9),
                                 c=(44, 0, 20, 9), d=(0, 11, 20, 4))


def test_a_percentage_is_of_the_room_inside_the_padding(client):
    row = client.create("group", layout="row", width=60, height=40, padding=10)
    client.create("box", "half", parent=row, width=Length(0.5), height=Length(0.25))
    client.commit()
    assert boxes(client)["half"] == (10, 10, 20, 5)


def test_a_picture_shrinks_to_its_column_in_proportion(client):
    column = client.create("group", layout="column", width=40)
    client.create("sprite", "photo", parent=column, surface=client.surface(200, 100))
    client.commit()
    assert boxes(client)["photo"] == (0, 0, 40, 20)


def test_a_label_that_grows_wraps_and_pushes_the_next_row_down_in_one_commit(wide):
    menu = wide.create("group", layout="column", width=300, align="stretch")
    row = wide.create("group", parent=menu, layout="row")
    dish = wide.create("text", "dish", parent=row, text="Tea", grow=1, **FONT)
    wide.create("text", "price", parent=row, text="4.50", **FONT)
    wide.create("box", "next", parent=menu, height=1)
    price, line = measure(wide, "4.50")
    _, wrapped = measure(wide, SENTENCE, width=300 - price)
    assert wrapped > line
    for text, height in ("Tea", line), (SENTENCE, wrapped), ("Tea", line):
        wide.set(dish, text=text)
        wide.commit("applied")
        found = boxes(wide)
        assert found["dish"] == (0, 0, 300 - price, height)
        assert found["price"] == (300 - price, 0, price, line)
        assert found["next"] == (0, height, 300, 1)


def test_a_label_unwraps_when_it_gets_room_again(wide):
    column = wide.create("group", layout="column", width=100)
    wide.create("text", "label", parent=column, text=SENTENCE, **FONT)
    wide.commit("applied")
    assert boxes(wide)["label"][2:] == measure(wide, SENTENCE, width=100)
    animate(wide, column, 100 * MS, width=700)
    wide.commit()
    wide.step(100 * MS)
    assert boxes(wide)["label"][2:] == measure(wide, SENTENCE)


def test_text_too_long_for_any_line_wraps_in_a_column(wide):
    column = wide.create("group", layout="column")
    label = wide.create("text", "label", parent=column, text="short", **FONT)
    wide.commit()
    wide.set(label, text=SENTENCE * 60)
    wide.commit()
    assert boxes(wide)["label"][2:] == measure(wide, SENTENCE * 60, width=800)


def test_lengths_follow_a_logical_size(client):
    screen = client.create("group", logical_size=(32, 24), layout="column", padding=2, gap=1)
    client.create("box", parent=screen, height=3, color=RED)
    client.create("box", parent=screen, grow=1, color=GREEN)
    client.commit()
    assert_shows(client, (4, 4, 56, 6, RED), (4, 12, 56, 32, GREEN))


def test_an_animated_share_moves_the_neighbours(client):
    row = client.create("group", layout="row", width=64, height=4)
    bar = client.create("box", parent=row, color=RED)
    client.create("box", parent=row, width=4, color=GREEN)
    animate(client, bar, 100 * MS, grow=1)
    client.commit()
    client.step(50 * MS)
    assert_shows(client, (0, 0, 30, 4, RED), (30, 0, 4, 4, GREEN))


def test_the_order_of_children_survives_a_restart(machine):
    client = machine.start()
    row = client.create("group", "row", layout="row", keep="restart")
    names = list("qwertyuiop")
    ids = [client.create("box", name, parent=row, width=3, height=3, keep="restart")
           for name in names]
    client.commit("saved")
    for id in ids[::2]:
        client.set(id, color=RED)
        client.commit("saved")
    found = boxes(machine.crash())
    assert [found[name][0] for name in names] == list(range(0, 30, 3))


def add_rows(client, parent, count, **properties):
    for _ in range(count):
        row = client.create("box", parent=parent, layout="row", height=100, **properties)
        client.create("box", parent=row, grow=1)
        client.set(row, pressed=client.create("box", parent=row, flow=False))


def test_a_list_is_charged_for_the_rows_that_can_show(start_daemon):
    client = start_daemon(mode="1920x1080").connect()
    plane = client.create("scroll", layout="column", align="stretch")
    add_rows(client, plane, 1000, radius=9, shadow_blur=9)
    client.commit()
    add_rows(client, plane, 1000, y=-1)
    with pytest.raises(Refused, match="screens of painting"):
        client.commit()


def test_an_animated_layout_cannot_take_a_user_far_past_its_limit(start_daemon):
    client = start_daemon(mode="1920x1080", limit_paint=1).connect()
    row = client.create("group", layout="row", width=1920, height=1080)
    cell = client.create("group", parent=row)
    for _ in range(100):
        client.create("box", parent=cell, color=0xff010000, blend="add")
    animate(client, cell, 100 * MS, grow=1)
    client.commit()
    client.step(100 * MS)
    assert 1 <= client.screenshot()[5, 5] >> 16 & 255 <= 5


@pytest.fixture
def full_hd(start_daemon):
    return start_daemon(mode="1920x1080").connect()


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


@pytest.mark.parametrize("relabels", [False, True])
def test_a_dragged_list_that_loses_rows_still_shows_the_rest(client, relabels):
    plane = client.create("scroll", layout="column", drag="y")
    rows = [client.create("box", parent=plane, height=24, color=RED) for _ in range(4)]
    client.commit()
    for action, y in ("down", 47), ("move", 20), ("move", 0), ("move", 0), ("up", 0):
        touch(client, action, 5, y)
    for row in rows[1:]:
        client.send("remove", id=row)
    if relabels:
        client.create("text", text="None found", color=0, **FONT)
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


def test_a_new_card_has_no_height_to_be_animated_from(client):
    animate(client, client.create("box", layout="column"), 100 * MS, height=0)
    with pytest.raises(Refused, match="set it first"):
        client.commit()


def test_a_list_is_dragged_as_far_as_its_padding(client):
    plane = client.create("scroll", layout="column", drag="y", padding=4)
    client.create("box", parent=plane, height=50, color=RED)
    client.commit()
    for action, y in ("down", 47), ("move", 30), ("move", 0), ("move", 0), ("up", 0):
        touch(client, action, 5, y)
    assert_shows(client, (4, 0, 56, 44, RED))
