"""Clients that take as much memory as they can, each in its own way, and hold on to it.

Each is given a function that makes connections, and ends with Refused or by being dropped.
"""

import itertools
import struct
from contextlib import suppress

from harness import wire
from harness.client import Refused
from harness.crowds import setting

STOPPED = (Refused, ConnectionError, EOFError)
KEPT = dict(keep="restart")
MOST_CONNECTIONS = 300


def on_each_connection(connect, take):
    """One connection gets only a part of its user's limit, and may be dropped."""
    stops = []
    for _ in range(MOST_CONNECTIONS):
        try:
            take(connect())
        except STOPPED as stop:
            stops.append(stop)
            if len(stops) == 3:
                raise


def repeatedly(take):
    def forever(client):
        while True:
            take(client)
    return lambda connect: on_each_connection(connect, forever)


def once(take):
    return lambda connect: on_each_connection(connect, take)


def save(client):
    """What cannot be saved is still shown, so that is no reason to stop."""
    client.commit("applied")
    with suppress(Refused):
        client.commit("saved")


_numbers = itertools.count(1)


def add_picture(client, side=512):
    """Each differs from all others throughout, so that none shares its saved chunks."""
    number = next(_numbers)
    surface = client.surface(side, side, name=f"picture{number}")
    client.draw(surface, "rect", width=side, height=side, color=0xff000000 | number)
    for y in range(0, side, 32):
        client.draw(surface, "rect", y=y, width=y + 1, height=1, color=0xffffffff)
    client.set(surface, **KEPT)
    save(client)
    return surface


def add_objects(client, count=2000, **properties):
    ids = [client.new("create_object", kind="box", name=f"box{next(_numbers)}")
           for _ in range(count)]
    marker = struct.pack("<I", 0x7f7e7d7c)
    template = setting(0x7f7e7d7c, **{"width": 2, "height": 2, **properties})
    for id in ids:
        client.send_bytes(template.replace(marker, struct.pack("<I", id)))
    save(client)
    return ids


def redrawn_pictures(connect):
    """A new saved state is written beside the old."""
    client, surfaces = connect(), []
    with suppress(Refused):
        for _ in range(19):
            surfaces.append(add_picture(client))
    for color in range(3):
        for surface in surfaces:
            client.draw(surface, "rect", width=1, height=512, color=0xff102030 + color)
        save(client)
    repeatedly(add_picture)(connect)


def add_drawing(client):
    client.create("drawing", batch=wire.primitive("rect", width=1, height=1) * 20000)
    client.commit()


def add_requests(client):
    box = client.create("box")
    client.send_bytes((setting(box, x=1) + setting(box, x=2)) * 20000)
    client.status()


def send_half_a_message(client):
    client.send_bytes(wire.request("draw", batch=bytes(2 << 20))[:-4])
    client.flush()


def send_a_large_message(client):
    surface = client.surface(1, 1)
    client.send("draw", surface=surface, batch=wire.primitive("rect") * 50000)
    client.commit()


def ask_and_never_read(connect):
    """One that never reads learns that it was dropped only when it writes again."""
    clients = []

    def ask(client):
        clients.append(client)
        client.send_bytes(wire.request("status", serial=1) * 5000)
        client.flush()

    on_each_connection(connect, ask)
    for client in clients:
        client.send("status", serial=1)
        client.flush()


def keep_shared_memory(client):
    """The daemon touches these pages first, and the client keeps them after the surface."""
    surface = client.surface(1024, 1024)
    client.draw(surface, "rect", width=1024, height=1024, color=0xffffffff)
    client.events.append(client.query("lock", "locked", surface=surface))
    client.unlock(surface, flags="last")
    client.send("release", id=surface)
    client.commit()


def old_shared_memory(connect):
    client = connect()
    for _ in range(40):
        keep_shared_memory(client)
    repeatedly(add_picture)(connect)


def add_large_letters(client):
    client.create("text", text=f"{next(_numbers):04}", font_size=1200, outline=9, visible=0)
    client.commit()


def add_lines(client):
    """Each letter is a line and a run of its own, which costs Pango the most."""
    client.create("text", text=f"{next(_numbers)}" + "a\u05d0" * 8000, width=1, lines=200)
    for _ in range(4):
        add_picture(client, 1024)


def gaps_in_the_heap(connect):
    """Small strings pin the pages between which large ones were, and then it wants pictures."""
    client = connect()
    for size in 2000, 5000, 12000, 30000:
        with suppress(Refused):
            while True:
                for _ in range(200_000 // size):
                    number = next(_numbers)
                    client.create("group", f"wide{number}", output="a" * size)
                    client.create("group", f"pin{number}")
                client.commit("applied")
        client.send("remove_matching", pattern="wide*")
        client.commit()
    repeatedly(add_picture)(connect)


GREEDS = {
    "pictures": repeatedly(add_picture),
    "redrawn pictures": redrawn_pictures,
    "objects": repeatedly(lambda client: add_objects(client, **KEPT)),
    "drawings": repeatedly(add_drawing),
    "uncommitted requests": lambda connect: on_each_connection(
        connect, lambda client: [add_requests(client) for _ in range(3)]),
    "half messages": once(send_half_a_message),
    "large messages": once(send_a_large_message),
    "unread answers": ask_and_never_read,
    "old shared memory": old_shared_memory,
    "large letters": repeatedly(add_large_letters),
    "many lines": repeatedly(add_lines),
    "gaps in the heap": gaps_in_the_heap,
}
