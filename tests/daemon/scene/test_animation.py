"""Animations, sequences and palette cycles: at exact times, and asleep on the real clock."""

import signal
import struct
import time

import pytest

from harness import wire
from harness.timing import MS, activity, animate, heard, sequence

BLACK, RED, GREEN, BLUE, WHITE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff


def bounce(t):
    for end, middle, height in ((1, 0, 0), (2, 1.5, .75), (2.5, 2.25, .9375), (3, 2.625, .984375)):
        if t < end / 2.75:
            return 7.5625 * (t - middle / 2.75) ** 2 + height


CURVES = {
    "linear": lambda t: t,
    "in": lambda t: t ** 3,
    "out": lambda t: 1 - (1 - t) ** 3,
    "in_out": lambda t: 4 * t ** 3 if t < .5 else 1 - 4 * (1 - t) ** 3,
    "back": lambda t: 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2,
    "bounce": bounce,
}


def entry(client, name="a"):
    return next(entry for entry in client.list() if entry.name == name)


def word(client, key):
    return struct.unpack("<i", entry(client).values[key])[0]


def trace(client, key, steps, every=100 * MS):
    """A one-word property now, and after each step."""
    values = [word(client, key)]
    for _ in range(steps):
        client.step(every)
        values.append(word(client, key))
    return values


def left_edge(client):
    return list(client.screenshot("scanout")[0]).index(WHITE)


@pytest.fixture
def box(client):
    box = client.create("box", "a", width=4, height=4)
    client.commit()
    return box


@pytest.mark.parametrize("ease", CURVES)
def test_each_curve_follows_its_definition(client, box, ease):
    client.step(12345 * MS)
    animate(client, box, 20_000 * MS, radius=100, ease=ease)
    client.commit()
    values = trace(client, "radius", 40, 500 * MS)
    assert values == pytest.approx([CURVES[ease](i / 40) * 100 * 65536 for i in range(41)], abs=1)
    assert values[-1] == 100 * 65536


@pytest.mark.parametrize("key, start, end, quarter", [
    ("x", 8, 48, 18), ("opacity", 1, 0, .75), ("z", 0, -10, -2),
    ("color", 0xff008040, 0x7f800040, 0xdf206040),
    ("clip", (0, 0, 4, 8), (8, -4, 0, 48), (2, -1, 3, 18))])
def test_each_type_moves_evenly(client, box, key, start, end, quarter):
    client.set(box, **{key: start})
    animate(client, box, 400 * MS, **{key: end})
    client.commit()
    for step, value in ((0, start), (100, quarter), (999, end)):
        client.step(step * MS)
        assert entry(client).values[key] == wire.property_value(key, value)


def test_the_picture_follows_after_a_delay_and_the_end_is_told_once(client, box):
    animate(client, box, 400 * MS, x=40, delay=200 * MS)
    client.commit()
    for x in (0, 0, 10, 20, 30):
        client.step(100 * MS)
        assert (left_edge(client), client.take("finished")) == (x, [])
    client.step(150 * MS)
    client.step(150 * MS)
    event, = client.take("finished")
    assert (event.id, event.name, event.time, left_edge(client)) == (box, "a", 600 * MS, 40)


@pytest.mark.parametrize("count", [3, 7, 8])
def test_whole_numbers_each_last_equally_long(client, box, count):
    animate(client, box, count * 100 * MS, z=count, passes=0)
    client.commit()
    assert trace(client, "z", 4 * count - 1, 50 * MS) == [i // 2 % count for i in range(4 * count)]


@pytest.mark.parametrize("passes, flags, values", [
    (2, 0, [0, 5, 0, 5, 10, 10, 10]), (2, "ping_pong", [0, 5, 10, 5, 0, 0, 0]),
    (3, "ping_pong", [0, 5, 10, 5, 0, 5, 10])])
def test_passes(client, box, passes, flags, values):
    animate(client, box, 200 * MS, z=10, passes=passes, flags=flags)
    client.commit()
    assert trace(client, "z", 6) == values


@pytest.mark.parametrize("flags, values", [
    (0, [0, 7, 3, 3, 9, 7, 3, 3, 9, 9]), ("ping_pong", [0, 7, 3, 3, 9, 9, 3, 3, 7, 7])])
def test_a_sequence_holds_each_step_for_its_time(client, box, flags, values):
    steps = [(7, 100 * MS), (3, 200 * MS), (9, 100 * MS)]
    sequence(client, box, "z", steps, passes=2, delay=100 * MS, flags=flags)
    client.commit()
    assert trace(client, "z", 9) == values
    assert [event.time for event in client.take("finished")] == [900 * MS]


def test_an_overshoot_stays_in_range(client, box):
    client.set(box, opacity=0, color=BLACK)
    animate(client, box, 100 * MS, opacity=1, color=WHITE, ease="back")
    client.commit()
    client.step(60 * MS)
    assert (word(client, "opacity"), word(client, "color")) == (65536, -1)


def test_an_unset_width_starts_at_the_present_size(client):
    group = client.create("group", width=40, height=40, logical_size=(20, 20))
    animate(client, client.create("box", "a", parent=group), 100 * MS, width=10)
    client.commit()
    client.step(50 * MS)
    assert entry(client).width == 30


@pytest.mark.parametrize("field, fields", [
    ("visible", {"visible": 0}), ("clip", {"clip": (0, 0, 1, 1)}), ("frame", {"frame": 9}),
    ("opacity", {"opacity": 2}), ("delay", {"x": 1, "delay": -1}),
    ("duration", {"x": 1, "duration": 2 ** 62}), ("passes", {"x": 1, "duration": 0, "passes": 0})])
def test_what_cannot_be_animated_is_refused_by_name(client, box, field, fields):
    animate(client, box, **{"duration": MS, **fields})
    refusal = client.refusal()
    assert (refusal.error, refusal.request, refusal.field) == ("invalid", "animate", field)


@pytest.mark.parametrize("key, steps, field", [
    ("z", [], "steps"), ("z", [(1, -1)], "steps"), ("x", [(1, MS)], "x"),
    ("opacity", [(3, MS)], "opacity")])
def test_a_bad_sequence_is_refused_by_name(client, box, key, steps, field):
    sequence(client, box, key, steps)
    assert client.refusal().field == field


@pytest.mark.parametrize("edit, z", [
    (lambda client, box: client.set(box, z=20), 20),
    (lambda client, box: client.set(box, z=None), None),
    (lambda client, box: client.create("box", "a"), 20),
    (lambda client, box: animate(client, box, 1800 * MS, z=0), 10),
    (lambda client, box: sequence(client, box, "z", [(5, 2000 * MS)]), 5)])
@pytest.mark.parametrize("refused", [False, True])
def test_a_later_edit_takes_over_unless_it_is_refused(client, box, edit, z, refused):
    animate(client, box, 1000 * MS, z=100)
    client.commit()
    client.step(200 * MS)
    edit(client, box)
    if refused:
        client.set(box, opacity=9)
        client.refusal()
        z = 100
    client.commit()
    client.step(900 * MS)
    assert entry(client).values.get("z") == (z and struct.pack("<i", z))
    assert len(client.take("finished")) == refused


def test_a_hidden_animation_is_right_when_shown_listed_or_taken_over(client):
    group = client.create("group", visible=0)
    box = client.create("box", "a", parent=client.create("group", parent=group), width=4)
    animate(client, box, 500 * MS, x=50)
    client.commit()
    client.step(100 * MS)
    assert entry(client).x == 10
    client.step(100 * MS)
    animate(client, box, 200 * MS, x=0)
    client.commit()
    client.step(100 * MS)
    client.set(group, visible=1)
    client.commit()
    assert left_edge(client) == 10


@pytest.mark.parametrize("target", [{"x": 1}, {"width": 5}, {"opacity": .99}, {"color": WHITE - 1}])
def test_a_frame_that_changes_no_pixel_is_not_flipped(client, box, target):
    animate(client, box, 1000 * MS, **target)
    client.commit()
    before = client.status().frames
    client.step(100 * MS)
    assert client.status().frames == before
    client.step(900 * MS)
    assert client.status().frames == before + 1


@pytest.mark.parametrize("ending", ["time", "set", "remove"])
def test_a_wait_lasts_while_anything_will_end(client, box, ending):
    animate(client, box, 100 * MS, z=9, passes=0)
    client.commit()
    client.query("wait", "done", id=box)
    animate(client, box, 100 * MS, x=9, y=9)
    client.commit()
    client.send("wait", serial=999, id=box)
    animate(client, box, 300 * MS, x=0, y=0)
    client.commit()
    client.step(299 * MS)
    assert heard(client, "done") == []
    {"time": lambda: client.step(MS), "set": lambda: client.set(box, x=0, y=0),
     "remove": lambda: client.send("remove", id=box)}[ending]()
    client.commit()
    assert [event.serial for event in heard(client, "done")] == [999]


def test_events_go_to_the_owner_and_to_listeners(daemon, client, box):
    listener, other = daemon.connect(), daemon.connect()
    listener.send("listen", all=1)
    listener.commit()
    animate(client, box, MS, x=1)
    animate(client, client.create("box", "kept", keep="restart"), 2 * MS, x=1)
    client.commit()
    client.step(MS)
    client.step(MS)
    assert [[(event.name, event.id) for event in heard(each, "finished")]
            for each in (client, listener, other)] == [[("a", box)], [("a", 0), ("kept", 0)], []]


def test_children_end_where_a_set_would_put_them_after_less_than_a_pixel(client):
    """Under a scale, the parent's place before rounding decides theirs."""
    pictures = []
    for animated in False, True:
        group = client.create("group", logical_size=(32, 24))
        parent = client.create("group", parent=group, x=0 if animated else 0.2)
        client.create("box", parent=parent, x=0.2, width=4)
        client.commit()
        if animated:
            animate(client, parent, MS, x=0.2)
            client.commit()
            client.step(MS)
        pictures.append(client.screenshot("scanout")[0].tolist())
        client.send("remove", id=group)
    assert pictures[0] == pictures[1] and pictures[0][:2] == [BLACK, WHITE]


def test_a_cycle_stops_when_its_group_is_moved_and_hidden_at_once(client):
    surface = client.surface(1, 1, "C8")
    client.send("set_palette", surface=surface, entries=struct.pack("<2I", RED, GREEN))
    client.create("sprite", surface=surface)
    group = client.create("group")
    client.create("cycle", surface=surface, count=2, shift=1, parent=group)
    client.commit()
    assert client.screenshot("scanout")[0, 0] == GREEN
    client.set(group, parent=client.create("group"), visible=False)
    client.commit()
    assert client.screenshot("scanout")[0, 0] == RED


def test_cycles_turn_a_palette_and_leave_its_entries(client):
    colors = [BLACK, RED, GREEN, BLUE, WHITE, 0xff123456]
    surface = client.surface(6, 1, "C8")
    client.send("set_palette", surface=surface, entries=struct.pack("<6I", *colors))
    with client.locked(surface) as values:
        values[0] = range(6)
    client.create("sprite", surface=surface)
    group = client.create("group")
    cycle = client.create("cycle", surface=surface, first=1, count=3, parent=group)
    other = client.create("cycle", surface=surface, first=4, count=2, shift=-1)
    animate(client, cycle, 300 * MS, shift=3, passes=0)

    def shown():
        client.commit()
        return [colors.index(color) for color in client.screenshot("scanout")[0, :6]]

    assert shown() == [0, 1, 2, 3, 5, 4]
    client.step(100 * MS)
    assert shown() == [0, 3, 1, 2, 5, 4]
    before = client.status().pixels_composed
    client.step(100 * MS)
    assert shown() == [0, 2, 3, 1, 5, 4]
    assert client.status().pixels_composed - before < 64 * 48
    colors[1] = 0xff654321
    client.send("set_palette", surface=surface, first=1, entries=struct.pack("<I", colors[1]))
    assert shown() == [0, 2, 3, 1, 5, 4]
    client.set(group, visible=0)
    assert shown() == [0, 1, 2, 3, 5, 4]
    client.send("remove", id=other)
    assert shown() == [0, 1, 2, 3, 4, 5]
    client.set(group, visible=1)
    assert shown() == [0, 2, 3, 1, 4, 5]


@pytest.fixture
def live(start_daemon):
    return start_daemon(clock=None).connect()


@pytest.mark.parametrize("hiding", [{"visible": 0}, {"opacity": 0}, {"output": "ABSENT"}])
def test_the_daemon_sleeps_once_finished_or_hidden(live, hiding):
    group = live.create("group")
    box = live.create("box", parent=group, width=4)
    animate(live, box, 50 * MS, x=40)
    live.commit()
    live.wait("finished")
    live.commit()
    assert activity(live, .1) == (0, 0)
    animate(live, box, 500 * MS, x=0, passes=0)
    live.commit()
    frames = live.status().frames
    while live.status().frames < frames + 2:
        time.sleep(.02)
    live.set(group, **hiding)
    live.commit()
    assert activity(live, .1) == (0, 0)
    animate(live, box, 50 * MS, x=9)
    live.commit()
    live.wait("finished")


def test_a_sequence_wakes_only_for_its_steps(live):
    sequence(live, live.create("box"), "color", [(RED, 200 * MS), (BLUE, 200 * MS)], passes=0)
    live.commit()
    wakeups, flips = activity(live, .5)
    assert flips and wakeups <= 2 * flips + 2


def test_late_frames_are_skipped_and_counted(start_daemon):
    daemon = start_daemon(clock=None)
    client = daemon.connect()
    animate(client, client.create("box"), 500 * MS, color=RED, passes=0)
    client.send("frames", every=2)
    client.commit()
    last = client.wait("frame")
    daemon.process.send_signal(signal.SIGSTOP)
    time.sleep(.3)
    daemon.process.send_signal(signal.SIGCONT)
    missed = 0
    for _ in range(5):
        event = client.wait("frame")
        assert event.missed == (event.sequence - last.sequence) // 2 - 1
        missed, last = missed + event.missed, event
    status = client.status()
    assert missed >= 6 and status.missed_frames >= 12 and status.compose_time > 0
