"""What is under way when a limit, a stalled disk or a hang-up cuts across it."""

import os

import pytest

from harness import pixels
from harness.client import Refused
from harness.daemon import wait_until
from harness.timing import MS, animate, heard
from screens import BLUE, RED, assert_shows, hang_up


def test_ids_released_past_the_pending_limit_are_free_again(start_daemon):
    client = start_daemon(limit_pending=1).connect()
    surfaces = [client.surface(1, 1) for _ in range(10)]
    client.commit()
    for _ in range(90000):
        client.send("mark")
    for id in surfaces:
        client.send("release", id=id)
    assert "limit-pending" in client.refusal().message
    for id in surfaces:
        client.send("create_object", id=id, kind="box")
    client.commit()


def test_a_list_past_the_pending_limit_is_refused_whole(start_daemon):
    client = start_daemon(limit_pending=1).connect()
    for letter in "abcd":
        for number in range(1000):
            client.create("group", f"{letter}{number:0250}")
        client.commit()
    with pytest.raises(Refused, match="limit-pending"):
        client.list()
    assert heard(client, "entry") == []
    client.send("remove_matching", pattern="[b-d]*")
    client.commit()
    assert len(client.list()) == 1000


def test_a_client_may_leave_while_it_waits(daemon, client):
    box = client.create("box", "a", width=4, height=4, color=RED, keep="restart")
    animate(client, box, 100 * MS, x=10)
    client.commit()
    waiter = daemon.connect()
    waiter.send("wait", serial=99, id=waiter.new("find_object", name="a"))
    waiter.commit()
    assert heard(waiter, "done") == []
    hang_up(waiter, client)
    client.step(200 * MS)
    assert_shows(client, (10, 0, 4, 4, RED))


def test_drawing_goes_on_while_a_save_of_the_same_pixels_is_stalled(start_daemon, socket_folder):
    """Opening a FIFO for writing waits for a reader, as a write to a tired card waits."""
    daemon = start_daemon(state_dir=socket_folder / "run")
    os.mkfifo(fifo := socket_folder / "run/current/unfinished")
    client = daemon.connect()
    surface = client.surface(64, 48)
    client.draw(surface, "clear", color=BLUE)
    client.create("sprite", "a", surface=surface, keep="restart")
    client.send("commit", serial=999, stages="saved")
    boxes = [(0, 0, 64, 48, BLUE)]
    try:
        client.status()
        for x in 0, 10:
            client.draw(surface, "rect", x=x, y=1, width=2, height=3, color=RED)
            client.commit()
            boxes.append((x, 1, 2, 3, RED))
            assert_shows(client, *boxes)
        assert heard(client, "saved") == []
    finally:
        reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    assert "not saved" in client.wait("saved", 999).message
    os.close(reader)
    wait_until(lambda: client.commit("saved").error == 0, "it is saved")
    daemon.kill()
    restored = start_daemon(state_dir=socket_folder / "run").connect()
    pixels.assert_same(restored.screenshot(), pixels.picture(64, 48, *boxes))
