"""How many frames an animating client keeps beside each kind of bad neighbour. Run it as root."""

import itertools
import mmap
import multiprocessing
import os
import socket
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / part) for part in ("tests", "protocol")]

from harness import wire  # noqa: E402
from harness.client import Client, Refused  # noqa: E402
from harness.crowds import MOST_OBJECTS, crowd  # noqa: E402
from harness.daemon import NOBODY, Daemon, become_nobody  # noqa: E402
from harness.timing import MS, animate  # noqa: E402

SECONDS = float(sys.argv[1]) if len(sys.argv) > 1 else 5


def flood(path):
    """Full-screen translucent fills, as fast as they are taken."""
    client = Client(path)
    surface = client.new("create_screen")
    client.create("sprite", surface=surface, z=-1)
    while True:
        for _ in range(50):
            client.draw(surface, "clear", color=0x10ff8000)
        client.commit("applied")


def pile(path):
    """As many full-screen translucent objects as it is allowed, all changing."""
    client = Client(path)
    try:
        while True:
            animate(client, client.create("box", color=0x100000ff), 300 * MS, passes=0,
                    color=0x20ff0000)
            client.commit("applied")
    except Refused:
        time.sleep(3600)


def swarm(path):
    """As many small objects as it is allowed, all moving."""
    client = Client(path)
    try:
        while True:
            for y in range(1000):
                animate(client, client.create("box", y=y, width=1, height=1), 999 * MS, passes=0,
                        x=1000)
            client.commit("applied")
    except Refused:
        time.sleep(3600)


def deaf(path):
    """Asks for much, and never reads."""
    client = Client(path)
    client.send("frames", every=1)
    for _ in range(1000):
        animate(client, client.create("group"), 10 * MS, passes=3, x=9)
    client.send("commit", serial=1)
    client.socket.settimeout(None)
    while True:
        client.send("list", serial=2)
        client.flush()


def storm(path):
    """Connects and hangs up."""
    hello = wire.request("hello", version=1)
    while True:
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as one:
            try:
                one.connect(str(path))
                one.send(hello)
            except ConnectionError:
                pass


def scribble(path):
    """Writes its shared memory whether or not it is locked."""
    client = Client(path)
    surface = client.new("create_screen")
    client.create("sprite", surface=surface, z=-1)
    locked = client.query("lock", "locked", surface=surface)
    memory, noise = mmap.mmap(locked.file.fileno(), 0), os.urandom(locked.pitch * locked.height)
    while True:
        client.unlock(surface, (0, 0, locked.width, locked.height))
        client.send("commit", serial=1 << 30)
        client.flush()
        memory[:] = noise
        client.query("lock", "locked", surface=surface)


def resize(path):
    """Small commits, back to back, that each lay out 196,000 objects again."""
    client = Client(path)
    client.socket.settimeout(None)
    group = client.create("group", visible=False)
    crowd(client, MOST_OBJECTS, parent=group)
    for width in itertools.cycle(range(1, 99)):
        client.set(group, width=width)
        client.send("commit", serial=1)
        client.flush()


def bulk(path):
    """Makes 196,000 objects in one commit, hangs up, and starts again."""
    while True:
        client = Client(path, hello=False)
        client.socket.settimeout(None)
        client.send("hello", version=1)
        crowd(client, MOST_OBJECTS, "box", "a", width=2, height=2, y=-9)
        client.commit("applied")
        client.close()


def as_nobody(neighbour, path):
    become_nobody()
    neighbour(path)


def frames_shown(client, box):
    """Moves a box at each frame event, and counts the refreshes that showed a move."""
    times, end = set(), time.monotonic() + SECONDS
    client.send("frames", every=1)
    while time.monotonic() < end:
        frame = client.wait("frame")
        client.set(box, x=frame.sequence % 1000)
        client.send("commit", serial=1, stages="shown")
        times |= {event.time for event in client.take("shown")}
    return len(times)


def measure(neighbour):
    with tempfile.TemporaryDirectory(prefix="blitd-") as folder:
        daemon = Daemon(Path(folder) / "socket", mode="1920x1080", clock=None)
        other = multiprocessing.Process(target=as_nobody, args=(neighbour, daemon.socket))
        try:
            client = daemon.connect_as(uid=NOBODY - 1)
            box = client.create("box", width=64, height=64, z=1)
            client.commit()
            other.start()
            time.sleep(SECONDS / 10)
            count = frames_shown(client, box)
            assert other.is_alive(), "the neighbour has given up"
            return count
        finally:
            other.kill()
            daemon.stop()


def main():
    alone = measure(lambda path: time.sleep(3600))
    print(f"{'alone':10} {alone:5} frames")
    for neighbour in flood, pile, swarm, deaf, storm, scribble, resize, bulk:
        count = measure(neighbour)
        print(f"{neighbour.__name__:10} {count:5} frames {count / alone:7.1%}  {neighbour.__doc__}")


if __name__ == "__main__":
    main()
