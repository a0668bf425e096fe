"""What the DRM tests draw, and how they plug displays in and out."""

import json
from contextlib import contextmanager

import pytest

from harness import pixels
from vm import eventually

CARD = "/dev/dri/card*"
PRELOAD = "env LD_PRELOAD=/build/tests/guest/libdrm_faults.so"
BLUE, RED = 0xff0000ff, 0xffff0000
BOTH_INTERFACES = pytest.mark.parametrize("legacy", [0, 1], ids=["atomic", "legacy"])


class Faults:
    """Asks drm_faults.c, in a blitd that has PRELOAD as its wrapper, to misbehave."""

    def __init__(self, guest):
        self.guest = guest

    def set(self, name, value=1):
        self.guest.run(f"echo '{value}' >/tmp/fault; mv /tmp/fault '/tmp/faults/{name}'")

    def get(self, name):
        return int(self.guest.run(f"cat '/tmp/faults/{name}'").output)

    def assert_spent(self, name):
        eventually(lambda: self.guest.run(f"test ! -e /tmp/faults/{name}"), 20)


def draw_scene(blitd):
    blitd.guest.run("printf '%s\\n' 'box all width=100% height=100% color=#00f' "
                    "'box mark x=10 y=20 width=30 height=40 color=#f00' | blitctl run -")


def scene(x=10, width=640, height=480):
    """What draw_scene() shows, with its mark at `x`."""
    return pixels.picture(width, height, (0, 0, width, height, BLUE), (x, 20, 30, 40, RED))


def only_output(blitd):
    only, = blitd.status()["outputs"]
    return only


def states(blitd):
    return [output["state"] for output in blitd.status()["outputs"]]


def await_states(blitd, *expected):
    def check():
        assert states(blitd) == list(expected)

    eventually(check)


def assert_scene_is_gone(guest):
    def check():
        assert not (guest.screendump() == BLUE).any()

    eventually(check, 20)


@contextmanager
def background(guest, command):
    pid = int(guest.run(f"{command} & echo $!").output)
    try:
        yield pid
    finally:
        guest.run(f"kill {pid}; wait {pid}", status=None)


@contextmanager
def udevd(guest):
    with background(guest, "/usr/lib/systemd/systemd-udevd >/dev/null 2>&1") as pid:
        eventually(lambda: guest.run("udevadm control --ping"))
        yield pid
    # While this is there, blitd waits for udev to give it a card.
    guest.run("rm -f /run/udev/control")


@contextmanager
def frozen(guest, pid):
    guest.run(f"kill -STOP {pid}")
    try:
        yield
    finally:
        guest.run(f"kill -CONT {pid}")


def announce_change(guest):
    guest.run("for card in /sys/class/drm/card[0-9]; do echo change >$card/uevent; done")


@contextmanager
def forced(guest, status, connector="*"):
    """Makes the kernel take a monitor for plugged in ("on") or not ("off")."""
    def force(word):
        guest.run(f"echo {word} >$(echo /sys/class/drm/card*-{connector}/status)")
        announce_change(guest)

    force(status)
    try:
        yield
    finally:
        force("detect")


@contextmanager
def unbound(guest):
    driver = "/sys/bus/pci/drivers/bochs-drm"
    slot = guest.run(f"basename {driver}/0000:*").output.strip()
    guest.run(f"echo {slot} >{driver}/unbind")
    try:
        yield
    finally:
        guest.run(f"echo {slot} >{driver}/bind")


@contextmanager
def assert_heard(guest, *changes):
    """A client hears of these changes to outputs meanwhile, and of no others."""
    def heard():
        lines = guest.run("cat /tmp/output-events").output.split("\n")[:-1]
        assert len(lines) >= outputs
        return [json.loads(line)["change"] for line in lines]

    def check():
        assert heard()[len(greeting):] == list(changes)

    # The greeting has a line for each.
    outputs = max(len(json.loads(guest.run("blitctl status --json").output)["outputs"]), 1)
    with background(guest, ": >/tmp/output-events; blitctl events >>/tmp/output-events"):
        greeting = eventually(heard)
        yield
        eventually(check, 20)
