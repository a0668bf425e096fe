"""Who is served when. These tests look at the order of things, and measure no time."""

import os
import select
import signal
from contextlib import contextmanager

import pytest

from harness.crowds import crowd
from harness.daemon import NOBODY
from harness.timing import MS, animate


@contextmanager
def at_once(daemon):
    """What is sent meanwhile waits in the sockets, and is found in one turn."""
    daemon.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, daemon.process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def send_commit(client):
    client.send("commit", serial=99, stages="applied")
    client.flush()


def has_answer(client):
    return bool(select.select([client.socket], [], [], 0)[0])


def test_a_higher_priority_is_served_first(daemon):
    """The later commit wins."""
    low, high = daemon.connect(), daemon.connect()
    low.query("priority", "done", priority="low")
    with at_once(daemon):
        for client, x in (low, 1), (high, 2):
            client.create("group", "a", x=x, keep="restart")
            send_commit(client)
    low.wait("applied")
    assert [entry.x for entry in high.list()] == [1]


@pytest.mark.root
@pytest.mark.parametrize("connections", [1, 40])
def test_slow_commits_do_not_run_back_to_back(start_daemon, connections):
    """Each of 40 resizes a crowd, and adds an object by which they are counted."""
    daemon = start_daemon(clock=None)
    hogs = [daemon.connect() for _ in range(connections)]
    crowd(hogs[0], 10_000, parent=hogs[0].create("group", "crowd"))
    hogs[0].commit()
    other = daemon.connect_as()
    other.query("priority", "done", priority="low")
    with at_once(daemon):
        for width in range(40):
            hog = hogs[width % connections]
            hog.set(hog.new("find_object", name="crowd"), width=width)
            hog.create("group")
            hog.send("commit", serial=1, stages="applied")
        other.send("status", serial=1)
        for client in hogs + [other]:
            client.flush()
    assert other.wait("status").objects < 10_001 + 40
    for width in range(40):
        hogs[width % connections].wait("applied")


def test_a_low_priority_is_not_starved_by_its_own_user(start_daemon):
    daemon = start_daemon(clock=None)
    hog, low = daemon.connect(), daemon.connect()
    low.query("priority", "done", priority="low")
    group = hog.create("group")
    crowd(hog, 30_000, parent=group)
    hog.commit()
    with at_once(daemon):
        for width in range(10):
            hog.set(group, width=width)
            hog.create("group")
            send_commit(hog)
        low.send("status", serial=1)
        low.flush()
    assert low.wait("status").objects < 30_001 + 10


@pytest.mark.root
def test_a_user_rests_after_holding_up_an_animation_but_can_be_cleared_up(start_daemon):
    """The rest lasts several seconds, even on a fast machine."""
    daemon = start_daemon(clock=None)
    hog, sign = daemon.connect_as(), daemon.connect_as(uid=1234)
    animate(sign, sign.create("box", width=9, keep="restart", name="sign"), 99 * MS, passes=0, x=50)
    sign.commit()
    sign.close()
    crowd(hog, 190_000, "box", "a", width=2, height=2)
    hog.commit("applied")
    hog.send("status", serial=1)
    hog.flush()
    admin = daemon.connect()
    admin.query("act_as", "done", user=NOBODY)
    admin.send("remove_matching", pattern="a001000")
    admin.commit("applied")
    assert admin.status().objects == 190_000 and not has_answer(hog)


@pytest.mark.root
def test_one_users_text_does_not_wait_for_all_of_anothers(daemon):
    hogs, other = [daemon.connect() for _ in range(40)], daemon.connect_as()
    other.query("priority", "done", priority="low")
    with at_once(daemon):
        for number, client in enumerate(hogs + [other]):
            text = f"{number} " + ("word " * 3000 if client in hogs else "")
            client.send("measure", serial=1, text=text, size=4, width=2000)
            client.flush()
    other.wait("measured")
    assert sum(map(has_answer, hogs)) < len(hogs)
