"""What lists, cards and clocks cost the daemon at 1080p, each beside what it should be like."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / part) for part in ("tests", "protocol")]

from harness import BUILD, ROOT  # noqa: E402
from harness.daemon import Daemon, wait_until  # noqa: E402
from harness.timing import MS, animate  # noqa: E402

FRAME = 16_666_667
ROUNDS = 15


def start(folder, name, **options):
    return Daemon(folder / name, backend="headless", mode="1920x1080", threads=1, **options)


def run_example(daemon, name):
    return subprocess.Popen([ROOT / "examples" / name], start_new_session=True, env={
        "PATH": f"{BUILD}/src/tools/ctl:{os.environ['PATH']}", "BLITD_SOCKET": str(daemon.socket)})


def busy_time(daemon):
    """Of all its threads, in microseconds."""
    return sum(int(path.read_text().split()[0])
               for path in Path(f"/proc/{daemon.process.pid}/task").glob("*/schedstat")) / 1000


def time_of(daemon, step, count=20):
    before = busy_time(daemon)
    for _ in range(count):
        step()
    return (busy_time(daemon) - before) / count


def compare(what, ours, like, theirs):
    """They run alternately, and each returns its time."""
    times = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratio = statistics.median(a / b for a, b in times)
    print(f"{what}: {ratio:.2f} × {like} ({statistics.median(b for _, b in times):.0f} µs)")


def moving(daemon, make):
    client = daemon.connect()
    animate(client, make(client), 1000 * MS, passes=0, flags="ping_pong", x=300)
    client.commit()
    return lambda: time_of(daemon, lambda: client.step(FRAME))


def picture(client, width, height, format, color, **properties):
    surface = client.surface(width, height, format)
    client.draw(surface, "rect", width=width, height=height, color=color)
    return client.create("sprite", surface=surface, **properties)


def fling(folder):
    daemon = start(folder, "list", clock="manual")
    script, client = run_example(daemon, "kiosk.sh"), daemon.connect()
    wait_until(lambda: client.status().objects > 3000, "the list is up")
    os.killpg(script.pid, 9)

    def glide():
        for action, y in ("down", 900), ("move", 850), ("move", 800), ("move", 750), ("up", 700):
            client.query("inject", "done", action=action, contact=1, x=500, y=y)
            client.step(FRAME)
        return time_of(daemon, lambda: client.step(FRAME))

    copy = start(folder, "copy", clock="manual")
    compare("a frame of the kiosk's fling", glide, "a full-screen copy",
            moving(copy, lambda client: picture(client, 2220, 1080, "XRGB8888", 0xff808080,
                                                anchor=(300, 0))))
    return daemon, copy


def card(folder):
    def make(client):
        group = client.create("box", layout="column", x=40, y=40, width=600, height=400, padding=20,
                              radius=24, shadow=8, shadow_blur=24)
        for _ in range(8):
            client.create("text", parent=group, text="Soup of the day, with bread and butter")
        return group

    ours, theirs = start(folder, "card", clock="manual"), start(folder, "sprite", clock="manual")
    compare("a moving card with a shadow", moving(ours, make), "a translucent sprite of its size",
            moving(theirs, lambda client: picture(client, 672, 472, "ARGB8888", 0x80808080, y=12)))
    return ours, theirs


def cell(folder):
    def changing(daemon, rows):
        client = daemon.connect()
        plane = client.create("scroll", layout="column", align="stretch")
        prices = []
        for number in range(rows):
            row = client.create("group", parent=plane, layout="row")
            client.create("text", parent=row, text=f"Dish {number}", grow=1)
            prices.append(client.create("text", parent=row, text="4.50"))
        client.commit()
        numbers = iter(range(10**6))

        def change():
            client.set(prices[0], text="7" * (next(numbers) % 5 + 1))
            client.commit()
        return lambda: time_of(daemon, change)

    ours, theirs = start(folder, "rows", clock="manual"), start(folder, "row", clock="manual")
    compare("changing one cell of 1,000 rows", changing(ours, 1000), "that of one row",
            changing(theirs, 1))
    return ours, theirs


def idle(folder):
    daemon = start(folder, "cafe", clock="real")
    run_example(daemon, "cafe.sh").wait()
    daemon.ctl("set", "cafe.news", "visible=off")
    client = daemon.connect()
    time.sleep(5)
    before = client.status()
    time.sleep(60)
    after = client.status()
    # The second query is a wakeup too.
    print(f"the café's board without its ticker: {after.frames - before.frames} frames and "
          f"{after.wakeups - before.wakeups - 1} wakeups in a minute")
    return daemon,


def main():
    with tempfile.TemporaryDirectory() as folder:
        for case in fling, card, cell, idle:
            if not sys.argv[1:] or case.__name__ in sys.argv[1:]:
                for daemon in case(Path(folder)):
                    daemon.stop()


if __name__ == "__main__":
    main()
