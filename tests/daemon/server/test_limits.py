"""Each limit is refused by name, and one client's excess costs no other."""

import os
import resource
import time

import pytest

from harness import wire
from harness.client import Client, Refused
from harness.crowds import crowd
from harness.daemon import wait_until
from harness.timing import MS, animate


def nest(client, depth):
    parent = None
    for _ in range(depth):
        parent = client.create("group", parent=parent)


def rects(count):
    return wire.primitive("rect", width=1, height=1) * count


@pytest.mark.parametrize("option, limit, fits, exceeds, named", [
    ("memory", 4, lambda c: c.surface(800, 800), lambda c: c.surface(1100, 1000), "limit-memory"),
    ("objects", 8, lambda c: nest(c, 6), lambda c: nest(c, 1), "limit-objects"),
    ("pending", 1, lambda c: None, lambda c: [c.send("mark") for _ in range(90000)],
     "limit-pending"),
    ("side", 100, lambda c: c.surface(100, 1), lambda c: c.surface(1, 101), "1 to 100"),
    ("depth", 3, lambda c: nest(c, 3), lambda c: nest(c, 4), "at most 3"),
    ("text", 4, lambda c: c.create("text", text="abcd"), lambda c: c.create("text", text="abcde"),
     "at most 4"),
    ("shapes", 5, lambda c: c.create("drawing", batch=rects(5)),
     lambda c: c.create("drawing", batch=rects(6)), "at most 5"),
])
def test_a_limit_is_refused_by_name(start_daemon, option, limit, fits, exceeds, named):
    client = start_daemon(**{"limit_" + option: limit}).connect()
    fits(client)
    client.commit()
    exceeds(client)
    refusal = client.refusal()
    assert refusal.error == "limit" and named in refusal.message
    client.commit()


def test_what_is_kept_counts_and_one_connection_cannot_take_it_all(start_daemon):
    daemon = start_daemon(limit_objects=8)
    first, second = daemon.connect(), daemon.connect()
    for number in range(6):
        first.create("group", f"a{number}", keep="restart")
    first.commit()
    first.create("group")
    assert "one connection" in first.refusal().message
    first.close()
    nest(second, 2)
    second.commit()
    second.create("group")
    assert "a user" in second.refusal().message


@pytest.mark.root
def test_an_administrator_connects_when_nobody_else_can(start_daemon):
    daemon = start_daemon(limit_connections=2)
    for _ in range(2):
        daemon.connect_as()
    with pytest.raises((Refused, ConnectionError)):
        daemon.connect_as()
    daemon.connect_as(uid=1234)
    assert [daemon.connect().status() for _ in range(4)][-1].clients == 7


@pytest.mark.root
def test_only_an_administrator_may_raise_its_priority(client, stranger):
    client.query("priority", "done", priority="high")
    stranger.query("priority", "done", priority="low")
    stranger.query("priority", "done", priority="normal")
    with pytest.raises(Refused, match="permission"):
        stranger.query("priority", "done", priority="high")


@pytest.mark.root
def test_an_administrator_can_act_as_another_user(daemon, client, stranger):
    stranger.create("box", "theirs", keep="restart")
    stranger.commit()
    assert "theirs" not in daemon.ctl("list").stdout
    assert "theirs" in daemon.ctl("--user", "nobody", "--priority", "high", "list").stdout
    daemon.ctl("--user", "65534", "remove", "*")
    assert stranger.list() == []
    assert "no user" in daemon.ctl("--user", "no such", "list", status=2).stderr
    with pytest.raises(Refused, match="permission"):
        daemon.connect_as().query("act_as", "done", user=0)
    client.create("box")
    with pytest.raises(Refused, match="already worked"):
        client.query("act_as", "done", user=1)


def test_a_client_that_never_reads_is_dropped(daemon, client):
    deaf = daemon.connect()
    deaf.send("listen", all=1)
    deaf.status()
    boxes = [client.create("group", f"{number:0250}") for number in range(200)]
    for _ in range(100):
        for box in boxes:
            animate(client, box, 0, x=1)
        client.commit()
        if client.take("finished") and client.status().clients == 1:
            break
    assert client.status().clients == 1 and "stopped reading" in daemon.log


def test_unfinished_messages_count_against_their_user(start_daemon):
    daemon = start_daemon(limit_pending=2)
    hoarder, message = daemon.connect(), wire.request("draw", batch=bytes(8 << 20))
    with pytest.raises(ConnectionError):
        for start in range(0, len(message) - 65536, 65536):
            hoarder.socket.send(message[start:start + 65536])
    assert "limit-pending" in daemon.log


def test_a_burst_of_news_past_the_limit_drops_its_listener(start_daemon):
    daemon = start_daemon(limit_pending=2)
    maker, listener, clock = daemon.connect(), daemon.connect(), daemon.connect()
    crowd(maker, 4000, name="a" * 240, keep="restart")
    maker.commit()
    for id in range(1000, 5000):
        animate(maker, id, MS, x=1, y=1, opacity=0)
    maker.commit()
    listener.send("listen", all=1)
    listener.status()
    clock.step(MS)
    assert clock.status().clients == 2 and "limit-pending" in daemon.log


def test_a_list_past_the_limit_is_refused_and_the_connection_lives(start_daemon):
    client = start_daemon(limit_pending=2).connect()
    for number in range(40):
        client.create("group", f"a{number}", output="a" * 65536)
        client.commit()
    with pytest.raises(Refused, match="limit-pending"):
        client.list()
    client.send("remove_matching", pattern="a??")
    client.commit()
    assert len(client.list()) == 10


def test_slow_patterns_count_for_more(client):
    crowd(client, 3000, name="a" * 240)
    client.commit()
    client.send("remove_matching", pattern="*" + "a" * 120 + "b")
    assert client.refusal().field == "pattern"
    client.send("remove_matching", pattern="*001000")
    client.commit()
    assert client.status().objects == 2999


def test_overlaps_count_the_shapes_that_they_would_draw(client):
    drawing = client.create("drawing", batch=wire.primitive("rect", width=64, height=48) * 2000)
    crowd(client, 20, "box", color=0)
    client.commit()
    with pytest.raises(Refused, match="too much to compare"):
        client.query("overlaps", "done", id=drawing, by_pixel=1)


def test_without_descriptors_one_request_fails_and_nothing_spins(daemon, client):
    surface = client.surface(4, 4)
    client.commit()
    wait_until(lambda: client.status().clients == 1, "it is alone")
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    with pytest.raises(Refused, match="memory"):
        client.lock(surface)
    waiting, before = Client(daemon.socket, hello=False), client.status().wakeups
    time.sleep(0.05)
    assert client.status().wakeups - before < 10
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, limits)
    client.step(1000 * MS)
    waiting.send("hello", version=1)
    waiting.wait("welcome")
    waiting.close()
    client.lock(surface)


def test_new_pixels_and_their_padding_are_zeros(daemon, client):
    for _ in range(3):
        surface = client.new("create_surface", width=5, height=9, format="RGB565", pitch=64)
        memory = client.query("lock", "locked", surface=surface).file
        assert os.pread(memory.fileno(), 64 * 9, 0) == bytes(64 * 9)
        with open(f"/proc/self/fd/{memory.fileno()}", "r+b") as file:
            file.write(b"\xff" * 64 * 9)
        client.unlock(surface, (0, 0, 5, 9), flags="last")
        client.send("release", id=surface)
        client.commit()


def test_a_name_that_a_refusal_cuts_short_leaves_it_valid_text(client):
    client.create("box", "a" * 79 + "\u00e9", parent=client.create("group"), keep="restart")
    assert "a" * 79 + '?" is kept' in client.refusal().message
