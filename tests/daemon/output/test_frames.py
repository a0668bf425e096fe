"""Outputs, clocks, and how little work a frame takes."""

import re
import time
from pathlib import Path

import pytest

from harness import pixels
from harness.client import Refused
from harness.daemon import wait_until
from screens import GREEN, RED, assert_shows, box

MILLISECOND = 1_000_000


def context_switches(daemon):
    statuses = Path(f"/proc/{daemon.process.pid}/task").glob("*/status")
    return sum(int(count) for status in statuses
               for count in re.findall(r"ctxt_switches:\s*(\d+)", status.read_text()))


def assert_falls_asleep(daemon):
    """It may still be finishing a frame, but a daemon that ticks is never still for this long."""
    def still():
        before = context_switches(daemon)
        time.sleep(1.1)
        stat = Path(f"/proc/{daemon.process.pid}/stat").read_text()
        return context_switches(daemon) == before and stat.rpartition(")")[2].split()[0] == "S"

    time.sleep(0.1)
    assert still() or still(), "the daemon keeps waking"


def test_moving_one_sprite_among_1000_composes_under_a_hundredth_of_1080p(start_daemon, rng):
    client = start_daemon(mode="1920x1080").connect()
    surface = client.surface(32, 32)
    client.draw(surface, "clear", color=0x80ff8000)
    sprites = [client.create("sprite", surface=surface, x=rng.randrange(1888),
                             y=rng.randrange(1048)) for _ in range(1000)]
    client.commit()
    costs = []
    for sprite in rng.sample(sprites, 20):
        before = client.status().pixels_composed
        client.set(sprite, x=rng.randrange(1888), y=rng.randrange(1048))
        client.commit()
        costs.append(client.status().pixels_composed - before)
    # The first move also brings the second buffer up to date with the whole scene.
    assert all(32 * 32 <= cost < 1920 * 1080 / 100 for cost in costs[1:]), costs


def test_a_still_scene_causes_no_flip_and_no_wake_up(start_daemon):
    daemon = start_daemon(clock=None)
    client = daemon.connect()
    box(client, 0, 0, 4, 4, RED)
    client.send("frames", every=1)
    client.commit()
    client.wait("frame")
    client.send("frames", every=0)
    before = client.status()
    assert_falls_asleep(daemon)
    assert client.status().frames == before.frames


@pytest.mark.parametrize("edit", [
    lambda client: None,
    lambda client: client.draw(client.surface(4, 4), "clear", color=RED),
    lambda client: box(client, 0, 0, 4, 4, RED, visible=False),
    lambda client: box(client, 100, 0, 4, 4, RED),
], ids=["empty", "surface not shown", "hidden", "off screen"])
def test_a_commit_that_cannot_be_seen_is_answered_without_a_flip(start_daemon, edit):
    client = start_daemon(clock=None).connect()
    box(client, 0, 0, 4, 4, GREEN)
    client.commit()
    before = client.status().frames
    edit(client)
    assert client.commit().visible
    assert client.status().frames == before


def test_commits_within_one_refresh_share_a_frame(start_daemon):
    client = start_daemon(clock=None).connect()
    id = box(client, 0, 0, 4, 4, RED)
    client.commit()
    before = client.status().frames
    for step in range(100):
        client.set(id, x=step // 2)
        client.send("commit", serial=1000 + step)
    client.commit()
    assert client.status().frames - before < 50
    assert_shows(client, (49, 0, 4, 4, RED))


def test_a_commit_is_shown_at_a_time_on_the_monotonic_clock(start_daemon):
    client = start_daemon(clock=None).connect()
    box(client, 0, 0, 4, 4, RED)
    before = time.monotonic_ns()
    assert before <= client.commit().time <= time.monotonic_ns()


@pytest.mark.parametrize("every", [1, 3])
def test_frame_events_follow_the_refresh_without_flips(start_daemon, every):
    client = start_daemon(clock=None, mode="64x48@100").connect()
    box(client, 0, 0, 4, 4, RED)
    client.commit()
    flips = client.status().frames
    client.send("frames", every=every)
    events = [client.wait("frame") for _ in range(10)]
    for last, event in zip(events, events[1:]):
        refreshes = event.sequence - last.sequence
        assert refreshes // every == 1 + event.missed
        assert event.time - last.time == pytest.approx(refreshes * 10 * MILLISECOND, abs=1000)
    assert client.status().frames == flips


def test_the_manual_clock_moves_only_by_step(client):
    id = box(client, 0, 0, 4, 4, RED)
    start = client.commit().time
    client.send("frames", every=1)
    client.step(250 * MILLISECOND)
    assert client.wait("frame").time == start + 250 * MILLISECOND
    client.set(id, x=1)
    assert client.commit().time == start + 250 * MILLISECOND


@pytest.mark.parametrize("clock, time, error", [(None, 1, "state"), ("manual", -1, "invalid")])
def test_a_step_needs_the_manual_clock_and_goes_forwards(start_daemon, clock, time, error):
    with pytest.raises(Refused) as refused:
        start_daemon(clock=clock).connect().step(time)
    assert refused.value.event.error == error


@pytest.mark.parametrize("clock", [None, "manual"])
def test_having_no_output_is_normal(start_daemon, clock):
    client = start_daemon(outputs=0, clock=clock).connect()
    client.create("sprite", "screen", surface=client.new("create_screen"))
    assert not client.commit().visible
    status = client.status()
    assert (client.outputs, status.outputs, status.frames) == ([], [], 0)
    assert [(entry.width, entry.height) for entry in client.list()] == [(64, 48)]
    with pytest.raises(Refused):
        client.screenshot("scanout")


def test_one_output_is_described(start_daemon):
    output, = start_daemon(mode="100x50@75").connect().outputs
    assert (output.name, output.backend, output.state) == ("HEADLESS-1", "headless", "active")
    assert (output.x, output.y, output.width, output.height) == (0, 0, 100, 50)
    assert output.refresh == 75000


@pytest.mark.parametrize("clock", [None, "manual"])
@pytest.mark.parametrize("layout, first, second", [
    ("mirror", *[[(60, 0, 4, 4, RED), (1, 9, 2, 2, GREEN)]] * 2),
    ("extend", [(60, 0, 4, 4, RED)], [(0, 0, 4, 4, RED), (1, 9, 2, 2, GREEN)]),
], ids=["mirror", "extend"])
def test_two_outputs_both_show_a_commit(start_daemon, clock, layout, first, second):
    client = start_daemon(outputs=2, layout=layout, clock=clock).connect()
    box(client, 60, 0, 8, 4, RED)
    box(client, 1, 9, 2, 2, GREEN, output="HEADLESS-2")
    assert client.commit().visible
    for name, rects in ("HEADLESS-1", first), ("HEADLESS-2", second):
        pixels.assert_same(client.screenshot("scanout", name), pixels.picture(64, 48, *rects), name)


def test_each_output_has_its_own_pace(start_daemon):
    daemon = start_daemon("--output", "HEADLESS-2:mode=1280x720@50", outputs=2, clock=None,
                          mode="64x48@100")
    clients = {10: daemon.connect(), 20: daemon.connect()}
    clients[10].commit()
    for number, client in enumerate(clients.values(), 1):
        client.send("frames", every=1, output=f"HEADLESS-{number}")
        client.status()
    for period, client in clients.items():
        first, *_, last = (client.wait("frame") for _ in range(4))
        assert last.time - first.time == pytest.approx(
            (last.sequence - first.sequence) * period * MILLISECOND, abs=1000)


def test_a_change_on_one_output_does_not_flip_the_other(start_daemon):
    client = start_daemon(outputs=2, layout="extend").connect()
    client.commit()
    before = client.status().frames
    box(client, 0, 0, 4, 4, RED, output="HEADLESS-2")
    client.commit()
    assert client.status().frames == before + 1


def test_frame_events_end_with_their_client(start_daemon):
    daemon = start_daemon(clock=None)
    client, follower = daemon.connect(), daemon.connect()
    follower.send("frames", every=1)
    follower.wait("frame")
    follower.close()
    wait_until(lambda: client.status().clients == 1, "the client is gone")
    assert_falls_asleep(daemon)
