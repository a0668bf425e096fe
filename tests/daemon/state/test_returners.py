"""After a restart the old picture is held for programs that return, which learn what survived."""

import subprocess
import sys

import pytest

from harness import ROOT
from harness.daemon import wait_until
from harness.machine import RED, save


def frames(client):
    return client.status().frames


@pytest.fixture
def held(machine):
    """Restarts the daemon, which then waits for this process."""
    def restart(**options):
        client = machine.start(**{"hold": "60s", **options})
        client.send("returns", returns=1)
        save(client)
        return machine.crash()

    return restart


def test_the_picture_is_held_until_the_first_commit(held):
    client = held()
    client.send("returns", returns=1)
    client.step(1)
    assert frames(client) == 0
    client.create("box", color=RED)
    save(client)
    assert (frames(client), client.screenshot("scanout")[0, 0]) == (1, RED)


def test_the_hold_ends_by_itself_under_the_manual_clock(held):
    client = held(hold="100ms")
    wait_until(lambda: frames(client) == 1, "the hold is over")


def test_a_program_that_draws_at_frame_events_gets_them_meanwhile(held):
    client = held(clock=None)
    client.send("returns", returns=1)
    client.send("frames", every=1)
    client.wait("frame")
    assert frames(client) == 0
    client.create("box", color=RED)
    assert client.commit().visible


def test_a_program_that_returns_and_leaves_is_not_waited_for(machine, held):
    client, observer = held(), machine.daemon.connect()
    client.send("returns", returns=1)
    assert frames(client) == 0
    client.close()
    wait_until(lambda: frames(observer) == 1, "the hold is over")


@pytest.mark.parametrize("ends", ["before", "during"])
def test_a_program_that_has_ended_is_not_waited_for(machine, ends):
    machine.start(hold="60s")
    program = f"""
import sys
sys.path[:0] = {[str(ROOT / "tests"), str(ROOT / "protocol")]}
from harness.client import Client
client = Client({str(machine.daemon.socket)!r})
client.send("returns", returns=1)
print(client.commit("saved").error, flush=True)
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"0\n"
        if ends == "during":
            client = machine.crash()
            assert frames(client) == 0
        else:
            machine.daemon.kill()
    if ends == "before":
        client = machine.start()
    wait_until(lambda: frames(client) == 1, "the hold is over")


def test_a_script_that_has_ended_is_not_waited_for(machine):
    machine.start(hold="60s")
    machine.ctl("run", "-", input="box a\n")
    client = machine.crash()
    wait_until(lambda: frames(client) == 1, "the hold is over")


def test_nobody_is_waited_for_after_a_stop(machine):
    client = machine.start(hold="60s")
    client.send("returns", returns=1)
    save(client)
    machine.daemon.stop()
    assert frames(machine.start()) == 1


def resumed(client, token):
    client.send("identify", token=token)
    return client.wait("resumed").commit


@pytest.mark.parametrize("options", [{}, dict(state_dir=None)], ids=["memory", "disk alone"])
def test_a_program_learns_which_commit_has_survived(machine, options):
    client = machine.start(**options)
    assert resumed(client, 77) == 0
    box = client.create("box", "a", x=1, keep="reboot")
    serial = client.commit("saved").serial
    client.set(box, x=2)
    client.commit()
    save(machine.crash())
    client = machine.crash()
    assert (resumed(client, 78), resumed(machine.daemon.connect(), 77)) == (0, serial)
    assert client.list()[0].x == 1
