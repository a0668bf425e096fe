"""Fixtures for tests on a real kernel. A file's tests share guests, and leave them as found."""

from contextlib import ExitStack

import pytest

import displays
import machines
from guest_daemon import GuestDaemon


def pytest_collection_modifyitems(items):
    """The longest file goes first, so that it is not left to run alone at the end."""
    items.sort(key=lambda item: item.path.name != "test_systemd.py")


@pytest.fixture(scope="module")
def booted():
    """Some changes cannot be undone: bochs forgets its EDID at an unplug. Were guests shared
    between files, a result would depend on which files the same worker had been dealt."""
    guests = {}
    yield guests
    for guest in guests.values():
        guest.close()


@pytest.fixture
def machine():
    """A key of machines.MACHINES. Tests parametrize it to get another."""
    return "bochs"


def switch_to(machine, booted):
    for name, other in booted.items():
        if name != machine:
            other.pause()
    if machine in booted and booted[machine].lost:
        booted.pop(machine).close()
    if machine not in booted:
        booted[machine] = machines.boot(machine)
    return booted[machine]


@pytest.fixture
def guest(booted, machine):
    return switch_to(machine, booted)


@pytest.fixture
def udevd(guest):
    with displays.udevd(guest) as pid:
        yield pid


@pytest.fixture
def faults(guest):
    guest.run("rm -rf /tmp/faults; mkdir /tmp/faults")
    return displays.Faults(guest)


@pytest.fixture
def start_blitd(guest):
    """start_blitd(mode="640x480", ...) gives a GuestDaemon that must end cleanly."""
    with ExitStack() as stack:
        def start(**options):
            daemon = GuestDaemon(guest, **options)
            stack.callback(daemon.stop)
            return daemon

        yield start


@pytest.fixture
def legacy():
    """Whether `start` hides atomic mode setting. Tests parametrize it."""
    return 0


@pytest.fixture
def start(start_blitd, faults, legacy):
    """As start_blitd, under `faults` and with displays.scene() drawn."""
    def start(**options):
        faults.set("no-atomic", legacy)
        blitd = start_blitd(**{"wrapper": displays.PRELOAD, "mode": "640x480", **options})
        displays.draw_scene(blitd)
        return blitd

    return start


@pytest.fixture(scope="module")
def bochs(booted):
    """The default guest, for fixtures that outlive a test."""
    return switch_to("bochs", booted)
