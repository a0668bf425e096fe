"""The longest that one user can hold up the loop, within the default limits. Run it as root.

Names on the command line choose among the cases. A stall is the processor time that the loop takes
between two answers to another user, so a busy machine changes it little.
"""

import multiprocessing
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / part) for part in ("tests", "protocol")]

from harness import wire  # noqa: E402
from harness.client import Client, Refused  # noqa: E402
from harness.crowds import MOST_OBJECTS, crowd, setting  # noqa: E402
from harness.daemon import NOBODY, Daemon, become_nobody  # noqa: E402
from harness.timing import MS, animate  # noqa: E402
from harness.wire import request  # noqa: E402

GIVE_UP = 60  # seconds


def more_connections(client):
    return [Client(client.socket.getpeername()) for _ in range(200)]


# Each case makes a scene, yields, and then does what is measured.


def create(client):
    """one commit makes 196,000 objects"""
    crowd(client, MOST_OBJECTS, "box", "a", width=2, height=2)
    yield
    client.commit("applied")


def edit(client):
    """one commit has 95 MiB of requests"""
    box = client.create("box")
    pair = setting(box, x=1) + setting(box, x=2)
    client.send_bytes(pair * ((95 << 20) // len(pair)))
    yield
    client.commit("applied")


def hang_up(client):
    """a connection with 196,000 objects ends"""
    crowd(client, MOST_OBJECTS, "box", "a", width=2, height=2)
    client.commit("applied")
    yield
    client.close()
    time.sleep(0.5)


def save(client):
    """196,000 new objects are committed and saved"""
    crowd(client, MOST_OBJECTS, "group", "a", keep="restart")
    yield
    client.commit("saved")


def drawings(client):
    """one commit has 9 hidden drawings of 262,144 shapes"""
    batch = wire.primitive("rect", width=1, height=1) * wire.LIMITS["pieces"]
    for _ in range(9):
        client.create("drawing", batch=batch, visible=False)
    yield
    client.commit("applied")


def publish(client):
    """a surface of 8192×8192 is drawn again and committed"""
    surface = client.surface(8192, 8192)
    client.draw(surface, "clear", color=0x80000000)
    client.commit("applied")
    yield
    client.draw(surface, "clear", color=0x40000000)
    client.commit("applied")


def thumbnails(client):
    """one commit has as many small sprites of a 4096×4096 surface as it may"""
    surface = client.surface(4096, 4096)
    client.commit("applied")
    yield
    for count in (1000 * 4 ** step // 5 ** step for step in range(30)):
        try:
            crowd(client, count, "sprite", surface=surface, width=8, visible=False)
            client.commit("applied")
            return
        except Refused:
            pass


def specks(client):
    """60,000 single pixels are drawn on a 4096×4096 surface that is shown as one"""
    surface = client.surface(4096, 4096)
    client.create("sprite", surface=surface, width=1)
    client.draw(surface, "pixel")
    client.commit("applied")
    yield
    client.send("draw", surface=surface, batch=b"".join(
        wire.primitive("pixel", x=n % 250 * 16, y=n // 250 * 16) for n in range(60_000)))
    client.commit("applied")


def crops(client):
    """one commit changes 100,000 times what a surface with 100,000 sprites stands for"""
    surface = client.surface(1, 1)
    crowd(client, 100_000, "sprite", surface=surface, visible=False)
    client.commit("applied")
    client.send_bytes((setting(surface, stands_for=(0, 0, 2, 2)) +
                       setting(surface, stands_for=(0, 0, 3, 3))) * 50_000)
    yield
    client.commit("applied")


def patterns(client):
    """one commit tries slow patterns on 196,000 long names"""
    crowd(client, MOST_OBJECTS, name="a" * 240)
    client.commit("applied")
    yield
    client.send_bytes(request("remove_matching", pattern="*" + "a" * 120 + "b") * 15)
    client.commit("applied")


def commits(client):
    """200 small commits in a row each resize a group of 196,000"""
    group = client.create("group")
    crowd(client, MOST_OBJECTS, parent=group)
    client.commit("applied")
    yield
    for width in range(1, 200):
        client.set(group, width=width)
        client.send("commit", serial=1, stages="applied")
    client.wait("applied")
    time.sleep(1)


def connections(client):
    """200 connections each resize that group at once"""
    group = client.create("group", "group")
    crowd(client, MOST_OBJECTS, parent=group)
    client.commit("applied")
    others = more_connections(client)
    yield
    for width, other in enumerate(others):
        other.set(other.new("find_object", name="group"), width=width)
        other.send("commit", serial=1, stages="applied")
    for other in others:
        other.flush()
    others[0].wait("applied")
    time.sleep(1)


def listing(client):
    """it lists 196,000 objects"""
    crowd(client, MOST_OBJECTS, "box", "a", width=2, height=2)
    client.commit("applied")
    yield
    client.send("list", serial=1)
    client.flush()
    client.receive()


def long_listing(client):
    """it lists 600 MiB of strings"""
    for _ in range(8):
        for _ in range(1200):
            client.create("group", output="a" * 65536)
        client.commit("applied")
    yield
    client.send("list", serial=1)
    client.flush()
    client.receive()


def overlaps(client):
    """it asks which pixels of two piles overlap"""
    dots = wire.primitive("ellipse", x=32, y=32, radius_x=30, radius_y=30, color=0) * 2000
    group = client.create("group")
    client.create("drawing", batch=dots, parent=group)
    crowd(client, 3000, "box", width=64, height=64, color=0)
    client.commit()
    yield
    client.query("overlaps", "done", id=group, by_pixel=1)


def events(client):
    """196,000 animations end at once, and 200 connections listen"""
    crowd(client, MOST_OBJECTS, visible=False)
    client.commit("applied")
    others = more_connections(client)
    for other in others:
        other.send("listen", all=1)
        other.status()
    for id in range(1000, 1000 + MOST_OBJECTS):
        animate(client, id, MS, x=1)
    yield
    client.commit("applied")
    time.sleep(0.5)


CASES = [create, edit, hang_up, save, drawings, publish, thumbnails, specks, crops, patterns,
         commits, connections, listing, long_listing, overlaps, events]


def act(case, path, ready, go):
    become_nobody()
    client = Client(path)
    client.socket.settimeout(None)
    steps = case(client)
    next(steps)
    client.status()
    ready.set()
    go.wait()
    try:
        next(steps, None)
    except (Refused, EOFError, ConnectionError):
        pass
    ready.clear()
    time.sleep(3600)


def longest_stall(case):
    """In seconds, or None if it did not end."""
    with tempfile.TemporaryDirectory(prefix="blitd-") as folder:
        daemon = Daemon(Path(folder) / "socket", mode="1920x1080", clock=None,
                        state_dir=Path(folder) / "state")
        used = Path(f"/proc/{daemon.process.pid}/schedstat")
        ready, go = multiprocessing.Event(), multiprocessing.Event()
        other = multiprocessing.Process(target=act, args=(case, daemon.socket, ready, go))
        try:
            daemon.open_to_all()
            other.start()
            while not ready.wait(0.1):
                assert other.is_alive(), "the scene could not be made"
            # Only now, or the other would still be paying for having made its scene.
            observer = daemon.connect_as(uid=NOBODY - 1)
            observer.socket.settimeout(GIVE_UP)
            observer.status()
            times = [int(used.read_text().split()[0])]
            go.set()
            while ready.is_set():
                time.sleep(0.001)
                observer.status()
                times.append(int(used.read_text().split()[0]))
            return max(after - before for before, after in zip(times, times[1:])) / 1e9
        except TimeoutError:
            return None
        finally:
            other.kill()
            daemon.kill()


def main():
    for case in CASES:
        if case.__name__ in sys.argv[1:] or not sys.argv[1:]:
            stall = longest_stall(case)
            figure = f"over {GIVE_UP} s" if stall is None else f"{stall * 1000:.0f} ms"
            print(f"{case.__name__:13} {figure:>9}  {case.__doc__}", flush=True)


if __name__ == "__main__":
    main()
