"""Rare orders of events: races between connections, and clients that read slowly."""

import re
from pathlib import Path

from harness import wire


def resident_bytes(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) << 10


def test_a_surface_replaced_between_its_finding_and_the_commit_is_not_used(daemon, client):
    client.surface(4, 4, name="picture")
    client.commit()
    finder = daemon.connect()
    finder.create("sprite", surface=finder.new("find_surface", name="picture"))
    finder.status()
    client.surface(8, 8, name="picture")
    client.commit()

    refusal = finder.refusal()
    assert (refusal.error, refusal.request, refusal.field) == ("state", "find_surface", "name")
    finder.create("sprite", surface=finder.new("find_surface", name="picture"))
    finder.commit()
    assert [entry.width for entry in finder.list() if entry.kind == "sprite"] == [8]


def test_a_transaction_may_find_a_surface_before_and_after_replacing_it(client):
    client.surface(4, 4, name="picture")
    client.commit()
    for side in 6, 8:
        client.create("sprite", surface=client.new("find_surface", name="picture"))
        client.surface(side, side, name="picture")
    client.commit()
    assert [entry.width for entry in client.list()] == [8, 8, 8]


def test_a_surface_without_a_name_may_be_told_not_to_be_kept(client):
    surface = client.surface(4, 4)
    client.set(surface, keep="off")
    client.set(surface, keep=None)
    client.commit()
    client.set(surface, keep="restart")
    assert client.refusal().field == "keep"


def test_events_that_were_sent_are_not_held_for_a_reader_that_never_catches_up(daemon, client):
    rounds, total = 200, 0
    surface = client.surface(1, 1)
    for _ in range(4):
        client.create("group", output="x" * wire.LIMITS["string"])
    client.commit()
    waker = daemon.connect()
    before = resident_bytes(daemon)
    for serial in range(1, rounds + 1):
        client.send("list", serial=serial)
    client.send("lock", serial=rounds + 1, surface=surface)
    client.flush()

    most = before
    while not client.take("locked"):
        client.receive()
        total += sum(len(event.value) for event in client.take("value", "entry", "done")
                     if event.event == "value")
        waker.status()  # a turn of the loop refills the socket
        most = max(most, resident_bytes(daemon))
    assert total == rounds * 4 * wire.LIMITS["string"]
    assert most - before < total / 4
