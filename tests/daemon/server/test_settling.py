"""What follows from an edit comes in the same frame, however many slices the edit takes."""

import select
import struct

import pytest

from harness import MINCED, pixels, wire
from harness.crowds import crowd
from harness.daemon import wait_until
from harness.timing import MS, activity, animate

BLACK, RED, GREEN, BLUE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff
OTHER_USER = 4321


def set_output(client, name, value):
    client.send("set_output", property=name, value=wire.property_value(name, value))


def has_answer(client):
    return bool(select.select([client.socket], [], [], 0)[0])


@pytest.fixture
def pair(start_daemon):
    """A client with a crowd that takes many slices to remove, and another user to look on."""
    daemon = start_daemon(program=MINCED)
    client, observer = daemon.connect(), daemon.connect()
    observer.query("act_as", "done", user=OTHER_USER)
    crowd(client, 3000, name="ballast")
    client.commit()
    return client, observer


def begin_long_commit(client):
    client.send("remove_matching", pattern="ballast*")
    client.send("commit", serial=99, stages="applied")
    client.flush()


def assert_seen_whole(client, observer, before):
    """Each frame during the commit is the one before it or the one after it."""
    begin_long_commit(client)
    seen = []
    while not has_answer(client):
        seen.append(observer.screenshot("scanout"))
    after = observer.screenshot("scanout")
    halves = sum(not (shot == before).all() and not (shot == after).all() for shot in seen)
    assert halves == 0, f"{halves} of {len(seen)} frames show a part of the commit"


def test_a_camera_moves_in_the_same_frame_as_its_object(pair):
    client, observer = pair
    plane = client.create("scroll")
    hero = client.create("box", parent=plane, x=100, y=100, width=4, height=4, color=RED)
    client.set(plane, follow=hero)
    client.commit()
    before = observer.screenshot("scanout")
    client.set(hero, x=110)
    assert_seen_whole(client, observer, before)


def test_a_cycle_turns_in_the_same_frame_as_the_rest_of_its_commit(pair):
    client, observer = pair
    surface = client.surface(1, 1, "C8")
    client.send("set_palette", surface=surface, entries=struct.pack("<2I", RED, GREEN))
    sprite = client.create("sprite", surface=surface)
    cycle = client.create("cycle", surface=surface, count=2)
    client.commit()
    before = observer.screenshot("scanout")
    client.set(cycle, shift=1)
    client.set(sprite, x=5)
    assert_seen_whole(client, observer, before)


def test_an_output_changes_in_the_same_frame_as_the_rest_of_its_commit(pair):
    client, observer = pair
    before = observer.screenshot("scanout")
    set_output(client, "background", BLUE)
    client.create("box", width=4, height=4, color=RED)
    assert_seen_whole(client, observer, before)


def test_an_animated_object_has_the_right_value_in_the_frame_that_shows_it(pair):
    client, observer = pair
    box = client.create("box", width=4, height=4, color=RED, visible=False)
    animate(client, box, 400 * MS, x=40)
    client.commit()
    client.step(200 * MS)
    client.set(box, visible=True)
    assert_seen_whole(client, observer, pixels.picture(64, 48))


def test_a_new_button_takes_touches_as_soon_as_it_shows(pair):
    client, observer = pair
    client.send("remove_matching", pattern="ballast*")
    client.create("box", color=RED, input="touch")
    begin_long_commit(client)
    while observer.screenshot()[0, 0] != RED:
        continue
    observer.query("inject", "done", action="down", contact=1, x=1, y=1)
    client.wait("applied")
    client.status()
    assert len(client.take("input")) == 1


def test_the_animations_of_one_commit_start_together(start_daemon):
    client = start_daemon(clock=None).connect()
    first, second = client.create("box", width=1), client.create("box", width=1)
    animate(client, first, 50 * MS, x=40)
    crowd(client, 50_000, visible=False)
    animate(client, second, 50 * MS, x=40)
    client.commit("applied")
    assert client.wait("finished").time == client.wait("finished").time


def animate_crowd(client, count, **properties):
    crowd(client, count, **properties)
    for id in range(1000, 1000 + count):
        animate(client, id, 10_000 * MS, passes=0, x=100_000)


@pytest.fixture
def live_pair(start_daemon):
    """On the real clock, with frames shorter than one step of a crowd's animations."""
    daemon = start_daemon(clock=None, mode="64x48@240", limit_paint=1000)
    client, observer = daemon.connect(), daemon.connect()
    observer.query("act_as", "done", user=OTHER_USER)
    return client, observer


def let_frames_pass(observer, count=30):
    for _ in range(count):
        observer.create("box", "mark", width=1, height=1, color=BLUE)
        observer.commit()


def test_a_user_is_heard_while_its_crowd_is_animated(live_pair):
    client, observer = live_pair
    animate_crowd(client, 40_000)
    client.commit("applied")
    let_frames_pass(observer)
    client.status()


def test_a_crowd_of_hidden_animations_lets_the_loop_sleep(live_pair):
    client, observer = live_pair
    animate_crowd(client, 40_000, visible=False)
    client.commit("applied")
    wait_until(lambda: activity(observer, 0.3)[0] < 3, "the loop sleeps")


def test_a_camera_follows_while_a_crowd_is_animated(live_pair):
    client, observer = live_pair
    plane = client.create("scroll")
    hero = client.create("box", parent=plane, x=100, y=100, width=4, height=4, color=RED)
    client.set(plane, follow=hero)
    client.commit()
    animate_crowd(client, 40_000)
    client.set(hero, x=500)
    client.commit()
    wait_until(lambda: (observer.screenshot("scanout") == RED).any(), "the camera follows")


def test_a_cross_fade_ends_while_a_crowd_is_animated(live_pair):
    client, _ = live_pair
    sprite = client.create("sprite", surface=client.surface(4, 4), transition=500 * MS)
    client.commit()
    animate_crowd(client, 40_000)
    client.set(sprite, surface=client.surface(4, 4))
    client.send("commit", serial=99, stages="applied")
    client.query("wait", "done", id=sprite)
