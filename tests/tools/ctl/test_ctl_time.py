"""Animations, sequences, fades, waiting and events, on the manual clock."""

import json
import select
import subprocess
from contextlib import contextmanager

import pytest

from harness import BLITCTL, PATIENCE


def entry(blitctl, name):
    return next(o for o in json.loads(blitctl("list", "--json").stdout) if o["name"] == name)


def trace(blitctl, script, key, step, count):
    """Runs `script`, and gives `key` of the last object after each of `count` steps."""
    lines = blitctl("run", "-", input=script + f"\nstep {step}\nlist --json" * count).stdout
    return [json.loads(line)[-1][key] for line in lines.splitlines()]


@contextmanager
def running(daemon, *words):
    with subprocess.Popen([BLITCTL, "--socket", daemon.socket, "--reconnect", "0", *words],
                          bufsize=0, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def next_line(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no line was flushed"
    return process.stdout.readline()


@pytest.mark.parametrize("keys, expected", [
    ("", [32, 64, 64, 64, 64]),
    ("ease=in", [8, 64, 64, 64, 64]),
    ("ease=out delay=1s", [0, 0, 56, 64, 64]),
    ("repeat=2 ping-pong=on", [32, 64, 32, 0, 0]),
    ("repeat=forever ping-pong=on", [32, 64, 32, 0, 32]),
])
def test_animate_takes_its_options(blitctl, keys, expected):
    assert trace(blitctl, f"box a\nanimate a x=64 time=1s {keys}", "x", "500ms", 5) == expected


def test_animate_takes_several_keys_of_any_type(blitctl):
    blitctl("text", "a", "hi", "size=10", "color=#000", "clip=0,0,0,0")
    blitctl("animate", "a", "size=20", "color=#204060", "y=50%+2", "clip=2,4,6,8", "time=1s")
    blitctl("step", "500ms")
    assert entry(blitctl, "a").items() >= dict(
        size=15, color="#102030", y="25%+1", clip="1,2,3,4").items()


@pytest.mark.parametrize("words, key", [
    ("visible=off", "visible"), ("size=4x4", "size"), ("parent=a", "parent")])
def test_what_cannot_be_animated_is_refused_by_name(blitctl, words, key):
    blitctl("group", "a")
    error = blitctl("animate", "a", words, "time=1s", status=1).stderr
    assert key in error and "animated" in error


@pytest.mark.parametrize("words, expected", [
    ("0-3 time=100ms", [1, 2, 3, 3, 3, 3]),
    ("3-1 0 time=100ms repeat=forever", [2, 1, 0, 3, 2, 1]),
    ("1 2:250ms 3 time=100ms", [2, 2, 2, 3, 3, 3]),
    ("1-2:200ms repeat=2", [1, 2, 2, 1, 1, 2]),
])
def test_sequences(blitctl, words, expected):
    script = f"surface s 16 4\nsprite a s frame-size=4x4\nsequence a {words}"
    assert trace(blitctl, script, "frame", "100ms", 6) == expected


@pytest.mark.parametrize("before, expected", [
    ("", 0.5),
    ("box f\ncommit", 0.5),
    ("fade f 2 2 2", 1),
    ("fade f 2 2 2\ncommit", 1),
    ("fade f 2 2 2 time=1s\nstep 500ms", 0.75),
    ("fade f 2 2 2\ncommit\nremove other", 1),
    ("fade f 2 2 2\nremove f", 0.5),
    ("group g\nfade f 2 2 2 parent=g\ncommit\nremove g", 0.5),
])
def test_a_timed_fade_starts_from_the_present_one(blitctl, before, expected):
    assert trace(blitctl, f"{before}\nfade f 0 1 1 time=1s", "red", "500ms", 1) == [expected]


def test_a_timed_fade_resets_the_other_properties(blitctl):
    blitctl("fade", "f", 0, 0.5, 2, "x=3", "z=4", "ttl=90s")
    blitctl("fade", "f", 1, 1, 1, "time=1s", "y=5")
    assert entry(blitctl, "f").items() >= dict(
        red=0, green=0.5, blue=2, x=0, y=5, z=4, ttl="90s").items()


def test_wait_returns_when_the_animation_ends(daemon, tmp_path):
    script = tmp_path / "script"
    script.write_text("box a\nanimate a x=10 time=1s\nstatus --json\nwait a\nlist --json\n")
    with running(daemon, "run", script) as process:
        next_line(process)
        daemon.ctl("step", "999ms")
        assert not select.select([process.stdout], [], [], 0.05)[0]
        daemon.ctl("step", "1ms")
        assert json.loads(next_line(process))[0]["x"] == 10
        assert process.wait(PATIENCE) == 0
    daemon.ctl("wait", "a")
    assert "nobody" in daemon.ctl("wait", "nobody", status=1).stderr


def test_events_are_flushed_lines_of_json(daemon):
    name = 'a "b"\n\\ é'
    with running(daemon, "events") as process:
        first = json.loads(next_line(process))
        assert (first["type"], first["width"]) == ("output", 64)
        daemon.ctl("box", name, "ttl=2s")
        daemon.ctl("animate", name, "x=5", "time=1500ms")
        daemon.ctl("step", "1500ms")
        finished = json.loads(next_line(process))
        daemon.ctl("step", "500ms")
        expired = json.loads(next_line(process))
        assert finished.items() >= dict(type="finished", name=name, key="x").items()
        assert expired.items() >= dict(type="expired", name=name).items()
        assert expired["time"] - finished["time"] == pytest.approx(0.5)

        daemon.ctl("output", "rotate=90")
        changed = json.loads(next_line(process))
        assert (changed["type"], changed["name"], changed["width"]) == ("output", first["name"], 48)
        daemon.stop()
        assert process.wait(PATIENCE) == 3
