"""Runs in a guest, and makes input devices. Each line of standard input is a call, in JSON."""

import fcntl
import json
import os
import struct
import sys

EV_KEY, EV_REL, EV_ABS = 1, 2, 3
UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP = 0x5501, 0x405c5503, 0x401c5504
UI_SET_EVBIT, UI_SET_PROPBIT = 0x40045564, 0x4004556e
BUS_USB = 3

devices = {}


def plug(name, keys=(), relative=(), absolute=(), properties=(), resolution=0):
    """Each of `absolute` is a code, a minimum, a maximum and a dead zone."""
    fd = devices[name] = os.open("/dev/uinput", os.O_WRONLY)
    for kind, codes in (EV_KEY, keys), (EV_REL, relative), (EV_ABS, [a[0] for a in absolute]):
        for code in codes:
            fcntl.ioctl(fd, UI_SET_EVBIT, kind)
            fcntl.ioctl(fd, UI_SET_EVBIT + kind, code)
    for code in properties:
        fcntl.ioctl(fd, UI_SET_PROPBIT, code)
    for code, least, most, flat in absolute:
        fcntl.ioctl(fd, UI_ABS_SETUP,
                    struct.pack("H6i", code, 0, least, most, 0, flat, resolution))
    fcntl.ioctl(fd, UI_DEV_SETUP, struct.pack("4H80sI", BUS_USB, 1, 1, 1, name.encode(), 0))
    fcntl.ioctl(fd, UI_DEV_CREATE)


def send(name, events):
    os.write(devices[name], b"".join(struct.pack("2lHHi", 0, 0, *e) for e in [*events, (0, 0, 0)]))


def unplug(name):
    os.close(devices.pop(name))


for line in sys.stdin:
    call = json.loads(line)
    {"plug": plug, "send": send, "unplug": unplug}[call.pop("call")](**call)
    print("done", flush=True)
