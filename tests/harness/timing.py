"""Animating through the raw client, and seeing what came of it."""

import struct
import time

from harness import wire

MS = 1_000_000


def animate(client, id, duration, passes=1, **fields):
    """Keywords that name a property give its target; the others are fields of the request."""
    targets = {name: fields.pop(name) for name in list(fields) if name in wire.PROPERTIES}
    for name, value in targets.items():
        client.send("animate", id=id, property=name, value=wire.property_value(name, value),
                    duration=duration, passes=passes, **fields)


def sequence(client, id, name, steps, passes=1, **fields):
    """Each step is a value and how long it holds."""
    data = b"".join(wire.property_value(name, value) + struct.pack("<q", duration)
                    for value, duration in steps)
    client.send("sequence", id=id, property=name, steps=data, passes=passes, **fields)


def heard(client, event):
    """Takes all such events that the daemon has sent so far."""
    client.status()
    return client.take(event)


def activity(client, seconds):
    """The daemon's wakeups and flips while the client does nothing."""
    before = client.status()
    time.sleep(seconds)
    after = client.status()
    return after.wakeups - before.wakeups - 1, after.frames - before.frames
