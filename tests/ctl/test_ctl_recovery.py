"""Scripts that outlast a bad line or the daemon."""

import json
import select
import subprocess

import pytest

from harness import BLITCTL, PATIENCE
from showing import objects, running


def answer(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer"
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("bad", [
    "nonsense", "box b x=wrong", "set nobody x=1", "sprite b nothing", "image b missing.png"])
def test_keep_going_leaves_out_only_the_bad_line(blitctl, bad):
    script = f"box a\n{bad}\nbox c\nlist --json\n{bad}\nbox d\n"
    result = blitctl("run", "-", "--keep-going", input=script, status=1)
    assert [entry["name"] for entry in json.loads(result.stdout)] == ["a", "c"]
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == ["-:2", "-:5", "blitctl"]
    assert list(objects(blitctl)) == ["a", "c", "d"]


@pytest.mark.parametrize("bad", ["box b x=wrong", "set nobody x=1"])
def test_keep_going_drops_the_whole_of_a_begin(blitctl, bad):
    script = f"begin\nbox a\n{bad}\nlist --json\nbox c\ncommit\nbox d\n"
    result = blitctl("run", "-", "--keep-going", input=script, status=1)
    assert result.stdout == "[]\n" and result.stderr.startswith("-:3: ")
    assert list(objects(blitctl)) == ["d"]


def test_a_coprocess_carries_its_open_transaction_over_a_restart(start_daemon):
    daemon = start_daemon()
    with running(daemon, "run", "-") as process:
        process.stdin.write(b"begin\nbox a x=1\nlist --json\n")
        assert answer(process) == []
        daemon.kill()
        process.stdin.write(b"set a y=2\ncommit\nlist --json\n")
        start_daemon(socket=daemon.socket)
        assert [(entry["x"], entry["y"]) for entry in answer(process)] == [(1, 2)]
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_events_go_on_after_a_restart(start_daemon):
    daemon = start_daemon()
    with running(daemon, "events") as process:
        answer(process)
        daemon.kill()
        daemon = start_daemon(socket=daemon.socket)
        while answer(process)["type"] != "reconnected":
            pass
        daemon.ctl("run", "-", input="box a ttl=1s\nstep 2s\n")
        while (event := answer(process))["type"] == "output":
            pass
        assert (event["type"], event["name"]) == ("expired", "a")


def test_reconnect_also_waits_for_a_daemon_that_is_starting(start_daemon, socket_folder):
    socket = socket_folder / "late"
    with subprocess.Popen([BLITCTL, "--socket", socket, "--reconnect", "30s", "box", "a"]) as early:
        with pytest.raises(subprocess.TimeoutExpired):
            early.wait(0.3)
        daemon = start_daemon(socket=socket)
    assert (early.returncode, [entry.name for entry in daemon.connect().list()]) == (0, ["a"])
