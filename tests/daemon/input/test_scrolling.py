"""Scroll planes under a finger and the wheel."""

import pytest

from harness import pixels
from harness.crowds import crowd
from harness.timing import MS
from harness.wire import Length
from test_input import BTN_LEFT, RED, heard, inject, tap


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(mode="200x200")


def column(client, length=2000, **properties):
    """Its one child, "content", shows where its camera is."""
    plane = client.create("scroll", "list", **{"drag": "y", **properties})
    client.create("box", "content", parent=plane, height=length, input="touch")
    client.commit()
    return plane


def camera(client, name="content"):
    """Of a plane at 0, 0 in the scene, by a child at 0, 0 in the plane."""
    entry, = (entry for entry in client.list() if entry.name == name)
    return -entry.x, -entry.y


def rests(client):
    client.status()
    return [(event.name, event.x / 256, event.y / 256) for event in client.take("notice")]


def swipe(client, start, end, pause=0):
    """In five moves of 20 ms."""
    inject(client, "down", *start)
    for step in range(1, 6):
        client.step(20 * MS)
        inject(client, "move", *(a + (b - a) * step / 5 for a, b in zip(start, end)))
    client.step(pause)
    inject(client, "up", *end)


def drag(client, start, end):
    swipe(client, start, end, pause=200 * MS)


def course(client, frames):
    places = []
    for _ in range(frames):
        client.step(20 * MS)
        places.append(camera(client)[1])
    return places


def test_the_content_stays_under_the_finger(client):
    plane = column(client)
    client.create("box", parent=plane, y=150, height=10, color=RED)
    client.commit()
    inject(client, "down", 50, 150)
    for y in 130, 20, 90:
        inject(client, "move", 60, y)
        pixels.assert_same(client.screenshot("scanout"), pixels.picture(
            200, 200, (0, 0, 200, 200, 0xffffffff), (0, y, 200, 10, RED)))
    inject(client, "move", 60, 190)
    assert camera(client) == (0, 0)
    assert rests(client) == []


def test_a_tap_clicks_and_a_drag_cancels(client):
    column(client)
    inject(client, "down", 50, 100)
    inject(client, "move", 52, 90)
    inject(client, "up", 52, 90)
    assert [action for action, _ in heard(client)] == ["down", "move", "up", "click"]
    assert camera(client) == (0, 0)
    drag(client, (50, 150), (50, 50))
    assert heard(client) == [("down", "content"), ("cancel", "content")]
    assert rests(client) == [("list", 0, 100)]


def test_the_pointer_drags_too(client):
    column(client)
    inject(client, "down", 50, 150, contact=0, code=BTN_LEFT)
    inject(client, "move", 50, 70, contact=0)
    inject(client, "up", 50, 70, contact=0, code=BTN_LEFT)
    assert rests(client) == [("list", 0, 80)]


def test_a_fling_sets_off_at_the_speed_of_the_finger_and_slows(client):
    """900 pixels a second, eased out as a cubic over a second, make 300 more."""
    column(client)
    swipe(client, (50, 150), (50, 60))
    assert course(client, 50) == pytest.approx(
        [90 + 300 * (1 - (1 - frame / 50) ** 3) for frame in range(1, 51)], abs=0.51)
    assert rests(client) == [("list", 0, 390)]


def test_a_fling_stops_softly_at_the_end(client):
    column(client, length=400)
    swipe(client, (50, 150), (50, 60))
    places = [90, *course(client, 30)]
    steps = [b - a for a, b in zip(places, places[1:]) if b != a]
    assert places[-1] == max(places) == 200
    assert steps[0] == pytest.approx(18, abs=1.5) and steps[-1] == 1


def test_a_touch_stops_a_fling_and_clicks_nothing(client):
    column(client)
    swipe(client, (50, 150), (50, 60))
    caught = course(client, 10)[-1]
    heard(client)
    tap(client, 50, 50)
    assert course(client, 3) == [caught] * 3
    assert (heard(client), rests(client)) == ([], [("list", 0, caught)])


@pytest.mark.parametrize("snap, length, pull, rest", [
    (60, 2000, 25, 0), (60, 2000, 95, 120), (Length(1), 2000, 110, 200), (60, 290, 80, 90)])
def test_it_snaps_to_the_nearest_stop_or_end(client, snap, length, pull, rest):
    column(client, length, snap=snap)
    drag(client, (50, 150), (50, 150 - pull))
    assert camera(client) == (0, pull)
    client.step(1000 * MS)
    assert rests(client) == [("list", 0, rest)]


def test_the_world_sets_the_ends(client):
    column(client, drag="both", world=(-30, -20, 280, 260))
    drag(client, (10, 10), (150, 160))
    drag(client, (190, 190), (10, 20))
    assert rests(client) == [("list", -30, -20), ("list", 50, 40)]


def test_a_row_scrolls_inside_a_column(client):
    row = client.create("scroll", "row", parent=column(client), height=150, drag="x")
    client.create("box", parent=row, width=900)
    client.commit()
    drag(client, (150, 100), (50, 80))
    drag(client, (150, 100), (140, 30))
    assert rests(client) == [("row", 100, 0), ("list", 0, 70)]


def test_a_plane_at_its_end_leaves_the_drag_to_the_one_around_it(client):
    inner = client.create("scroll", "inner", parent=column(client), height=150, drag="y")
    client.create("box", parent=inner, height=190)
    client.commit()
    for _ in range(2):
        drag(client, (50, 100), (50, 30))
    assert rests(client) == [("inner", 0, 40), ("list", 0, 70)]


def test_under_a_logical_size_it_counts_in_units(client):
    column(client, parent=client.create("group", logical_size=(100, 100)), snap=20)
    drag(client, (50, 150), (50, 80))
    assert camera(client) == (0, 70)
    client.step(1000 * MS)
    assert (camera(client), rests(client)) == ((0, 80), [("list", 0, 40)])


@pytest.mark.parametrize("properties, notches, rest", [
    ({}, [1, 1], (0, 50)), ({}, [-3], (0, 0)), (dict(snap=70), [0.5, 0.5, 1], (0, 140)),
    (dict(drag="x", world=(0, 0, 900, 200)), [2], (50, 0))])
def test_the_wheel(client, properties, notches, rest):
    column(client, **properties)
    for dy in notches:
        inject(client, "wheel", 50, 50, dy=dy)
    client.step(1000 * MS)
    assert rests(client)[-1] == ("list", *rest)


def test_a_program_ends_a_glide_but_a_finger_ends_an_animation(daemon, client):
    plane = column(client)
    swipe(client, (50, 150), (50, 60))
    client.set(plane, camera_y=700)
    client.commit()
    assert course(client, 2) == [700, 700]
    daemon.ctl("animate", "list", "camera-y=1700", "time=1s")
    inject(client, "down", 50, 150)
    inject(client, "move", 50, 100)
    inject(client, "up", 50, 100)
    assert course(client, 2) == [750, 750]


def test_a_drag_outlasts_the_child_that_it_began_on(client):
    row = client.create("box", parent=column(client), input="touch")
    client.commit()
    inject(client, "down", 50, 150)
    inject(client, "move", 50, 100)
    client.send("remove", id=row)
    client.commit()
    inject(client, "move", 50, 30)
    assert camera(client) == (0, 120)


@pytest.mark.parametrize("lifts", [False, True])
@pytest.mark.parametrize("line", [
    "remove list", "box list", "scroll list", "set list visible=off", "set list drag=none",
    "set list follow=content", "release"])
def test_a_plane_may_be_lost_while_it_moves(daemon, client, line, lifts):
    column(client)
    inject(client, "down", 50, 150)
    client.step(20 * MS)
    inject(client, "move", 50, 100)
    if lifts:
        inject(client, "up", 50, 100)
    daemon.ctl(*line.split())
    inject(client, "move", 50, 20)
    inject(client, "up", 50, 20)
    client.step(2000 * MS)
    frames = client.status().frames
    client.step(20 * MS)
    assert client.status().frames <= frames + 1


@pytest.mark.root
def test_a_drag_during_a_large_commit_is_not_lost(start_daemon):
    daemon = start_daemon(mode="200x200", clock=None)
    owner, finger = daemon.connect_as(), daemon.connect()
    column(owner, snap=100)
    crowd(owner, 20000)
    owner.send("commit", serial=999, stages="applied")
    owner.flush()
    inject(finger, "down", 50, 150)
    for y in range(149, 59, -1):
        inject(finger, "move", 50, y)
    inject(finger, "cancel")
    assert owner.wait("notice").y == 100 * 256


def test_it_needs_no_client_and_its_resting_place_is_saved(start_daemon, tmp_path):
    daemon = start_daemon(mode="200x200", state_dir=tmp_path)
    daemon.ctl("run", "-", input="scroll list drag=y snap=50\nbox content parent=list height=900")
    for line in "inject down 50 150", "inject up 50 40", "step 1s":
        daemon.ctl(*line.split())
    daemon.ctl("group", "other")  # returns once a save has been made
    daemon.kill()
    assert camera(start_daemon(mode="200x200", state_dir=tmp_path).connect()) == (0, 100)
