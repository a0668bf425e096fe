"""The programs of docs/guide/python.md, and the instrument panel, run as their reader would."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from harness import PATIENCE, ROOT, pixels, wire
from harness.daemon import wait_until

PAGE = (ROOT / "docs/guide/python.md").read_text()
FIRST, *REST = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@contextmanager
def python(daemon, *arguments):
    with subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, env={
            **os.environ, "BLITD_SOCKET": str(daemon.socket),
            "PYTHONPATH": str(ROOT / "src/lib/python")}) as process:
        try:
            yield process
        finally:
            process.kill()


def texts(client):
    return {entry.values.get("text", b"").decode() for entry in client.list()}


def tap(client, x, y):
    for action in "down", "up":
        client.query("inject", "done", action=action, contact=1, x=x, y=y)


def test_the_first_program_needs_only_the_standard_library(daemon, client):
    with python(daemon, "-S", "-c", FIRST) as process:
        wait_until(lambda: "Hello" in texts(client), "it says hello")
        assert 0xff102040 in client.screenshot()
        process.communicate(b"\n", PATIENCE)
        assert process.returncode == 0


def test_the_other_programs_run_in_turn(daemon, client):
    def ended():
        tap(client, 5, 5)
        client.step(100_000_000)
        return process.poll() is not None

    with python(daemon, "-c", "\n".join(["import blitd", *REST])) as process:
        wait_until(ended, "the last one ends")
        assert process.returncode == 0


def test_the_panel_answers_touches_and_outlasts_a_restart(start_daemon):
    options = dict(mode="480x320", format="RGB565")
    daemon = start_daemon(**options)
    client = daemon.connect()

    def reads(*words):
        wait_until(lambda: set(words) <= texts(client), f"the panel reads {words}")
        client.step(1_000_000_000)
        return client.screenshot("scanout")

    def stored(color):
        return pixels.stored(color, wire.FORMATS["RGB565"])

    with python(daemon, ROOT / "examples/panel.py"):
        first = reads("6.0 bar", "Stop")
        assert first[280, 330] == stored(0xffc63842)
        for x in 260, 260, 260, 40:
            tap(client, x, 280)
        reads("7.0 bar")
        for part, area in ("needle", (slice(100, 200), slice(40, 108))), \
                ("plot", (slice(170, 224), slice(240, 460))):
            wait_until(lambda: (reads()[area] != first[area]).any(), f"the {part} moves")
        tap(client, 400, 280)
        assert reads("Start")[280, 330] == stored(0xff21a26b)

        daemon.stop()
        client = start_daemon(socket=daemon.socket, **options).connect()
        reads("7.0 bar", "Start")
