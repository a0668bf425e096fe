"""The longest that requests hold up the loop, in a large scene and at the default limits.

A stall is the processor time of one iteration of the loop. The screen is off, so that none of it is
painting. Each figure is the middle one of three runs. Names on the command line choose the cases.
"""

import mmap
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / part) for part in ("tests", "protocol")]

from harness import BUILD, wire  # noqa: E402
from harness.client import Client, Refused  # noqa: E402
from harness.crowds import MOST_OBJECTS, crowd, setting  # noqa: E402
from harness.daemon import Daemon  # noqa: E402
from harness.timing import MS, animate  # noqa: E402
from harness.wire import request  # noqa: E402

RUNS = 3
MANY = 10_000
IDS = range(1000, 1000 + MANY)
UHD = 3840, 2160


def more_connections(client):
    return [Client(client.socket.getpeername()) for _ in range(200)]


def load(client, format="XRGB8888", level=0x80):
    """As `blitctl image` does."""
    photo = client.surface(*UHD, format, "photo")
    client.lock(photo).pixels[:] = 0xff000000 | level
    client.unlock(photo, (0, 0, *UHD), flags="last")
    client.set(photo, keep="restart")
    client.create("sprite", "photo", surface=photo, width=wire.Length(1), z=-1, keep="restart")
    client.send("release", id=photo)
    client.commit("saved")


def sprites(client, keep="restart"):
    dot = client.surface(32, 32, name="dot")
    client.set(dot, keep="restart")
    group = client.create("group", "group", keep="restart")
    crowd(client, MANY, "sprite", "a", surface=dot, parent=group, keep=keep)
    for id in IDS:
        client.send_bytes(setting(id, x=id * 37 % 1900, y=id * 101 % 1060))
    return group


def sign(client, keep="restart"):
    """A 4K photo under 10,000 sprites."""
    load(client)
    group = sprites(client, keep)
    client.commit("saved")
    return group


# Each case makes a scene, yields, and then does what is measured.


def sign_create(client):
    """10,000 sprites are made, committed and saved"""
    load(client)
    yield
    sprites(client)
    client.commit("saved")


def sign_move(client):
    """all of them move, and are saved"""
    sign(client)
    yield
    client.send_bytes(b"".join(setting(id, x=id * 41 % 1900, y=id * 89 % 1060) for id in IDS))
    client.commit("saved")


def sign_resize(client):
    """their group gets a logical size"""
    group = sign(client)
    yield
    client.set(group, logical_size=(1600, 900))
    client.commit("saved")


def sign_labels(client):
    """10,000 labels are made, and then all get other text"""
    load(client)
    yield
    labels = [client.create("text", text=str(n), x=n * 37 % 1900, y=n * 101 % 1060)
              for n in range(MANY)]
    client.commit("applied")
    for label in labels:
        client.set(label, text=f"{label}.5")
    client.commit("applied")


def sign_refused(client):
    """a commit of 10,000 sprites is refused at its end"""
    load(client)
    yield
    sprites(client)
    client.new("find_object", name="nothing")
    client.refusal()


def sign_remove(client):
    """all is removed by a pattern"""
    sign(client)
    yield
    client.send("remove_matching", pattern="*")
    client.commit("saved")


def sign_hang_up(client):
    """the connection that owns them ends"""
    sign(client, "off")
    yield
    client.close()


def sign_list(client):
    """they are listed"""
    sign(client)
    yield
    client.list()


def sign_overlaps(client):
    """it asks which of them overlap the photo, by pixel"""
    sign(client)
    photo = client.new("find_object", name="photo")
    client.commit("applied")
    yield
    client.query("overlaps", "done", id=photo, by_pixel=1)


def sign_photo(client):
    """the photo is replaced, by an opaque one and then by one with alpha"""
    sign(client)
    yield
    load(client, level=1)
    load(client, "ARGB8888")


def sign_redraw(client):
    """the photo is drawn over, and then written through its memory"""
    sign(client)
    yield
    photo = client.new("find_surface", name="photo")
    client.draw(photo, "clear", color=0x40404040)
    client.commit("saved")
    with client.locked(photo) as values:
        values[:] = 0xff102030
    client.commit("saved")


def sign_screenshot(client):
    """a screenshot is taken"""
    sign(client)
    yield
    client.picture()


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


def recolour(client):
    """the palette of an 8192×8192 surface that is shown reduced changes"""
    surface = client.surface(8192, 8192, "C8")
    client.create("sprite", surface=surface, width=1000)
    client.commit("applied")
    yield
    client.send("set_palette", surface=surface, entries=b"\x01\x02\x03\xff")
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


ORDINARY = [sign_create, sign_move, sign_resize, sign_labels, sign_refused, sign_remove,
            sign_hang_up, sign_list, sign_overlaps, sign_photo, sign_redraw, sign_screenshot]
AT_THE_LIMITS = [create, edit, hang_up, save, drawings, publish, thumbnails, specks, recolour,
                 crops, patterns, commits, connections, listing, long_listing, overlaps, events]


def await_rest(daemon):
    """Until the loop has taken no processor time for longer than changes gather before a save."""
    used = Path(f"/proc/{daemon.process.pid}/schedstat")
    before = None
    while before != (before := used.read_text().split()[0]):
        time.sleep(0.3)


def longest_stall(case):
    """In milliseconds."""
    with tempfile.TemporaryDirectory(prefix="blitd-") as folder:
        os.environ["TIMED_FILE"] = f"{folder}/longest"
        Path(folder, "longest").write_bytes(bytes(8))
        with open(f"{folder}/longest", "r+b") as file:
            longest = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
        daemon = Daemon(Path(folder) / "socket", program=BUILD / "tests/bench/blitd-timed",
                        mode="1920x1080", clock=None, state_dir=Path(folder) / "state")
        try:
            client = daemon.connect()
            client.socket.settimeout(None)
            client.send("set_output", property="power", value=wire.property_value("power", False))
            client.commit("applied")
            steps = case(client)
            next(steps)
            client.status()
            await_rest(daemon)
            longest[0] = 0
            try:
                next(steps, None)
            except (Refused, EOFError, ConnectionError) as error:
                assert case in AT_THE_LIMITS, error
            await_rest(daemon)
            assert daemon.process.poll() is None, daemon.log
            return longest[0] / MS
        finally:
            daemon.kill()


def main():
    for cases, target in (ORDINARY, 4), (AT_THE_LIMITS, 50):
        for case in cases:
            if not sys.argv[1:] or any(word in case.__name__ for word in sys.argv[1:]):
                stall = statistics.median(longest_stall(case) for _ in range(RUNS))
                verdict = "met" if stall <= target else "MISSED"
                print(f"{case.__name__:15} {stall:6.1f} ms of {target:2}, {verdict:6} ",
                      case.__doc__, flush=True)


if __name__ == "__main__":
    main()
