"""Calibration. Injected input has no device, so a relay to the daemon adds the touches."""

import os
import re
import select
import socket
from types import SimpleNamespace

import numpy as np
import pytest

from harness import PATIENCE, wire
from test_ctl_time import running

GREEN = 0xff00ff00
MATRIX = np.array([[0.05, -1.2, 1.1], [1.1, 0.02, -0.06], [0, 0, 1]])


def forward(source, target):
    packet, descriptors, _, _ = socket.recv_fds(source, wire.LIMITS["packet"], 1)
    if packet:
        socket.send_fds(target, [packet], descriptors)
    for descriptor in descriptors:
        os.close(descriptor)
    return bool(packet)


def calibrate(daemon, path, touch):
    """Answers each prompt with the events of touch(). Returns the status and the last line."""
    kind = socket.AF_UNIX, socket.SOCK_SEQPACKET
    with socket.socket(*kind) as listener, socket.socket(*kind) as inner:
        listener.bind(str(path))
        listener.listen()
        listener.settimeout(PATIENCE)
        inner.connect(str(daemon.socket))
        with running(SimpleNamespace(socket=path), "calibrate") as process, \
                listener.accept()[0] as outer:
            line = b""
            while True:
                ready = select.select([inner, outer, process.stdout], [], [], PATIENCE)[0][0]
                if ready is process.stdout:
                    line = ready.readline()
                    if line.startswith(b"# Touch"):
                        outer.send(touch())
                elif not forward(ready, inner if ready is outer else outer):
                    break
            lines = [line, *process.stdout, *process.stderr]
            return process.wait(PATIENCE), next(filter(None, reversed(lines))).decode()


def press(x, y, contact=1):
    return wire.event("input", action="down", contact=contact, device_x=x, device_y=y,
                      device='The "Best" Touch')


@pytest.mark.parametrize("settings, contact", [
    ("rotate=0", 1), ("rotate=90 size=100x100 margin=9,0,30,5", 0)])
def test_the_rule_has_the_matrix_of_the_device(start_daemon, socket_folder, settings, contact):
    daemon = start_daemon(mode="320x240")
    daemon.ctl("output", *settings.split())
    client = daemon.connect()

    def touch():
        y, x = np.argwhere(client.screenshot("scanout") == GREEN).mean(axis=0) + 0.5
        mouse = press(0, 0, contact=0)
        return mouse + press(*np.linalg.solve(MATRIX, [x / 320, y / 240, 1])[:2], contact)

    status, rule = calibrate(daemon, socket_folder / "relay", touch)
    assert status == 0 and 'ATTRS{name}=="The ?Best? Touch"' in rule
    numbers = re.search(r'CALIBRATION_MATRIX}="(.*)"', rule)[1].split()
    assert np.allclose(list(map(float, numbers)), MATRIX[:2].flat, atol=1e-3)
    assert daemon.ctl("list").stdout == ""


def test_touches_that_fit_nothing_are_refused(daemon, socket_folder):
    status, message = calibrate(daemon, socket_folder / "relay", lambda: press(0.5, 0.5))
    assert status == 1 and "do not fit" in message


def test_it_times_out_and_leaves_nothing(daemon):
    assert "no touch came" in daemon.ctl("calibrate", "timeout=50ms", status=1).stderr
    assert daemon.ctl("list").stdout == ""
