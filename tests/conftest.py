"""Fixtures for every end-to-end test."""

import itertools
import mmap
import os
import random
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.daemon import Daemon
from harness.desktop import Desktop
from harness.machine import Machine


@pytest.fixture
def socket_folder():
    """Unlike tmp_path, it is short enough for a socket's address."""
    with tempfile.TemporaryDirectory(prefix="blitd-") as folder:
        yield Path(folder)


@pytest.fixture
def start_daemon(socket_folder):
    """start_daemon(mode="320x240", clock=None, ...) gives a Daemon that must end cleanly."""
    numbers = itertools.count(1)
    with ExitStack() as stack:
        def start(*arguments, socket=None, **options):
            socket = socket or socket_folder / f"{next(numbers)}.sock"
            daemon = Daemon(socket, *arguments, **options)
            stack.callback(daemon.stop)
            return daemon

        yield start


@pytest.fixture
def daemon(start_daemon):
    """Headless, 64×48, on the manual clock."""
    return start_daemon()


@pytest.fixture
def machine(start_daemon, socket_folder):
    return Machine(start_daemon, socket_folder)


@pytest.fixture
def client(daemon):
    return daemon.connect()


@pytest.fixture
def stranger(daemon):
    return daemon.connect_as()


@pytest.fixture
def blitctl(daemon):
    """blitctl("box", "a", status=0, input="") runs against `daemon`."""
    return daemon.ctl


@pytest.fixture(scope="module")
def desktop():
    """An X server of 640×480."""
    desktop = Desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def rng(request):
    """A random.Random, seeded by BLITD_TEST_SEED and the test's name."""
    seed = os.environ.get("BLITD_TEST_SEED", "1")
    print(f"BLITD_TEST_SEED={seed}")
    return random.Random(f"{seed} {request.node.name}")


@pytest.fixture
def countdown(tmp_path, monkeypatch):
    """Each allocation of the program STARVED takes 1 from [0], and fails if that leaves 0."""
    path = tmp_path / "countdown"
    path.write_bytes(bytes(4))
    monkeypatch.setenv("STARVE_FILE", str(path))
    with open(path, "r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 4)).cast("i")
