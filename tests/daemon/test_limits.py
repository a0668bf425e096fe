"""Each limit is refused by name, and one client's excess costs no other."""

import os
import resource
import signal
import time

import pytest

from harness import wire
from harness.client import Client, Refused
from harness.daemon import wait_until
from harness.timing import MS, animate

SCREEN = dict(mode="1920x1080")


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


def test_a_higher_priority_is_served_first(daemon):
    """Both commits wait in their sockets while the daemon is stopped; the later one wins."""
    low, high = daemon.connect(), daemon.connect()
    low.query("priority", "done", priority="low")
    daemon.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, daemon.process.pid, os.WSTOPPED)
    for client, x in (low, 1), (high, 2):
        client.create("group", "a", x=x, keep="restart")
        client.send("commit", serial=99, stages="applied")
        client.flush()
    daemon.process.send_signal(signal.SIGCONT)
    low.wait("applied")
    assert [entry.x for entry in high.list()] == [1]


def pile(client, count, kind="box", **properties):
    return [client.create(kind, **properties) for _ in range(count)]


def test_a_pile_is_refused_and_room_is_made_by_hiding_or_removing(start_daemon):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    page = client.create("group")
    boxes = pile(client, 3, parent=page)
    client.commit()
    pile(client, 2)
    refusal = client.refusal()
    assert (refusal.error, refusal.field) == ("limit", "paint")
    client.set(page, visible=False)
    others = pile(client, 3)
    client.commit()
    client.set(page, visible=True)
    assert client.refusal().field == "paint"
    client.set(page, visible=True)
    for box in others[0], boxes[0], boxes[1]:
        client.send("remove", id=box)
    client.commit()


@pytest.mark.parametrize("growth", [
    "animation", "scale", "parent", "logical size", "new surface", "batch", "text"])
def test_cost_is_judged_at_the_extreme_however_it_grows(start_daemon, growth):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    group = client.create("group", width=100, height=100)
    surface = client.surface(100, 100, name="s")
    boxes = pile(client, 8, parent=group)
    sprites = pile(client, 8, "sprite", surface=surface, parent=group)
    client.commit()
    {
        "animation": lambda: [animate(client, box, 999 * MS, width=1920, height=1080)
                              for box in boxes],
        "scale": lambda: [animate(client, sprite, MS, scale=20) for sprite in sprites],
        "parent": lambda: animate(client, group, MS, width=1920, height=1080),
        "logical size": lambda: client.set(group, logical_size=(5, 5)),
        "new surface": lambda: client.surface(1920, 1080, name="s"),
        "batch": lambda: client.create("drawing", batch=wire.primitive("clear") * 5),
        "text": lambda: pile(client, 5, "text", text="W" * 9, font_size=500),
    }[growth]()
    assert client.refusal().field == "paint"
    pile(client, 3)
    client.commit()


@pytest.mark.parametrize("logical_size, kind, properties", [
    ((1, 1), "drawing", dict(batch=rects(1))),
    ((1, 10000), "box", dict(height=wire.Length(1, -1))),
], ids=["enlarged shape", "length less an offset"])
def test_a_logical_size_hides_no_cost(start_daemon, logical_size, kind, properties):
    client = start_daemon(limit_paint=4, **SCREEN).connect()
    group = client.create("group", logical_size=logical_size, fit="stretch")
    client.commit()
    pile(client, 5, kind, parent=group, **properties)
    assert client.refusal().field == "paint"


def test_a_real_4k_sign_and_a_game_fit_the_defaults(start_daemon):
    client = start_daemon(mode="3840x2160").connect()
    photo = client.surface(640, 360, "XRGB8888")
    client.create("sprite", surface=photo, width=wire.Length(1), transition=500 * MS, visible=False)
    client.create("sprite", surface=photo, width=wire.Length(1), transition=500 * MS, y=3000)
    pile(client, 2, color=0x80000000, y=3000)
    plot = b"".join(wire.primitive("line", x0=x, y0=0, x1=3840 - x, y1=2160) for x in range(200))
    client.create("drawing", batch=plot, y=3000)
    pile(client, 5000, "sprite", surface=client.surface(32, 32), x=-99)
    client.commit()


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
