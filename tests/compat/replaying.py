"""Saying a recorded conversation to a daemon."""

import os
import struct

import numpy as np

from harness import pixels, wire

MODE, SECOND = "160x120", 10 ** 9
LAST_SERIAL = 1 << 30


def answers(daemon, requests):
    """Gives the events, without the wording of refusals, and the screenshots."""
    client = daemon.connect(hello=False)
    client.socket.send(struct.pack("<3I", 12, 0, 1))
    requests += wire.request("step", serial=LAST_SERIAL)
    for start in range(0, len(requests), 65536):
        client.socket.send(requests[start:start + 65536])
    client.wait("done", LAST_SERIAL)
    events, pictures = [], []
    for event in client.events:
        if event.event == "picture":
            data = os.pread(event.file.fileno(), event.pitch * event.height, 0)
            pictures.append(pixels.view(data, event.width, event.height, event.pitch,
                                        wire.FOURCCS[event.format]))
        events.append({name: value for name, value in vars(event).items()
                       if name != "message" and isinstance(value, (int, str))})
    return events, pictures


def strip(pictures):
    """XRGB8888 pictures side by side, as rows of R, G and B."""
    values = np.hstack(pictures)
    return np.dstack([values >> shift & 255 for shift in (16, 8, 0)]).astype(np.uint8)
