"""What reaches the monitor through framebuffer drivers."""

import base64
import struct

import numpy as np
import pytest

from guest_daemon import blitd_command
from harness import pixels
from machines import TRACING, always_showing, assert_shows
from vm import eventually

WIDTH, HEIGHT = 640, 480
FBIOGETCMAP = 0x4604
FBIOPUT_VSCREENINFO, FBIOPAN_DISPLAY, FBIO_WAITFORVSYNC = 0x4601, 0x4606, 0x40044620
ON_OWN_TERMINAL = "<>/dev/tty3 /usr/bin/setsid --ctty"
MODE = f"{WIDTH}x{HEIGHT}"
BLUE = pixels.picture(WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT, 0xff0000ff))

# Colours that the default palette of C8 holds exactly.
IN_PALETTE = [0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0x9249aa, 0x24db55]


@pytest.fixture
def machine():
    return "cirrusfb"


def attribute(guest, name, number=0):
    return guest.run(f"cat /sys/class/graphics/fb{number}/{name}").output.strip()


def described(blitd):
    output, = blitd.status()["outputs"]
    return output["backend"], output["format"], output["method"]


def paint_blue(blitd):
    blitd.ctl("box", "all", "width=100%", "height=100%", "color=blue")


def assert_commits_show(guest, blitd, rng, format):
    """With two pages, each must also get what changed while the other was shown."""
    boxes = {}
    for _ in range(4):
        z, x, y = rng.randrange(3), rng.randrange(-20, WIDTH), rng.randrange(-20, HEIGHT)
        rgb = rng.choice(IN_PALETTE) if format == "C8" else rng.getrandbits(24)
        boxes[z] = (x, y, 91, 70, pixels.OPAQUE | rgb)
        blitd.ctl("box", f"box{z}", f"x={x}", f"y={y}", f"z={z}", "width=91", "height=70",
                  f"color=#{rgb:06x}")
        # A VGA palette has six bits to a channel.
        assert_shows(guest, pixels.picture(WIDTH, HEIGHT, *map(boxes.get, sorted(boxes))),
                     "RGB565" if format == "C8" else format)
    blitd.ctl("remove", "box*")


def memory(guest, number, pitch, rows):
    text = guest.run(f"head -c {pitch * rows} /dev/fb{number} | base64").output
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(rows, pitch)


@pytest.mark.parametrize("format, buffers, method", [
    ("C8", 2, "pan, timer"),
    ("RGB565", 2, "pan, timer"),
    ("RGB888", 2, "pan, timer"),
    ("RGB888", 1, "write, timer"),
])
def test_every_small_commit_is_shown_exactly(guest, start_blitd, rng, format, buffers, method):
    before = attribute(guest, "bits_per_pixel")
    blitd = start_blitd(backend="fbdev", format=format, buffers=buffers)
    assert described(blitd) == ("fbdev", format, method)
    assert_commits_show(guest, blitd, rng, format)
    offsets = set()
    for x in range(2):
        blitd.ctl("box", "a", f"x={x}", "width=1", "height=1", "color=red")
        offsets.add(attribute(guest, "pan"))
    assert offsets == {f"0,{page * HEIGHT}" for page in range(buffers)}
    blitd.stop()
    assert attribute(guest, "bits_per_pixel") == before


def test_the_mode_and_the_picture_outlast_switches_of_console(guest, start_blitd):
    console = attribute(guest, "bits_per_pixel")
    blitd = start_blitd(backend="auto", device="/dev/fb0", format="RGB888", wrapper=ON_OWN_TERMINAL)
    paint_blue(blitd)
    assert_shows(guest, BLUE)
    guest.run("timeout 20 chvt 1")
    assert blitd.status()["outputs"][0]["state"] == "paused"
    assert attribute(guest, "bits_per_pixel") == console != "24"
    guest.run("timeout 20 chvt 3")
    assert_shows(guest, BLUE)
    blitd.stop()
    guest.run("timeout 20 chvt 1")


@pytest.mark.parametrize("signal", ["KILL", "34"], ids=["kill", "SIGRTMIN"])
def test_a_restart_does_not_blink(guest, start_blitd, signal):
    """The last picture is on the second page, and the one before it on the first."""
    options = dict(backend="fbdev", format="RGB888", state_dir=f"/tmp/state-{signal}")
    blitd = start_blitd(**options)
    blitd.ctl("box", "all", "color=red")
    if attribute(guest, "pan") != "0,0":
        blitd.ctl("box", "all", "color=lime")
    paint_blue(blitd)
    assert attribute(guest, "pan") == f"0,{HEIGHT}"
    assert_shows(guest, BLUE)
    with always_showing(guest, BLUE):
        blitd.stop(signal)
        blitd = start_blitd(**options)
        blitd.ctl("box", "under", "z=-1")
    blitd.ctl("remove", "*")
    assert_shows(guest, pixels.picture(WIDTH, HEIGHT))


def test_the_watcher_catches_a_restart_that_blinks(guest, start_blitd):
    """The control for the test above: SIGTERM gives the screen back to the console."""
    options = dict(backend="fbdev", format="RGB888", background="blue")
    blitd = start_blitd(**options)
    assert_shows(guest, BLUE)
    with pytest.raises(AssertionError, match=r"[1-9]\d* of \d+ dumps differ"):
        with always_showing(guest, BLUE):
            blitd.stop()
            start_blitd(**options).ctl("box", "under", "width=0")
    assert_shows(guest, BLUE)


def color_map(guest):
    """What the driver was last given, as rows of red, green and blue."""
    get = ("import array, fcntl, struct; m = array.array('H', bytes(1536)); a = m.buffer_info()[0];"
           f"fcntl.ioctl(0, {FBIOGETCMAP}, struct.pack('2I4P', 0, 256, a, a + 512, a + 1024, 0));"
           "print(*m)")
    words = guest.run(f'/usr/bin/python3 -IS -c "{get}" </dev/fb0').output.split()
    return np.array(words, np.uint32).reshape(3, 256)


@pytest.mark.parametrize("machine", ["aty128fb"])
@pytest.mark.parametrize("format, bits", [
    ("XRGB8888", (8, 8, 8)), ("RGB565", (5, 6, 5)), ("XRGB1555", (5, 5, 5))], ids=str)
def test_directcolor_gets_straight_ramps(guest, start_blitd, rng, format, bits):
    """QEMU's Rage 128 neither pans nor looks pixels up, so the map is read from the kernel."""
    def is_straight():
        return all(np.allclose(levels[:1 << n], np.linspace(0, 0xffff, 1 << n), rtol=0, atol=1)
                   for levels, n in zip(color_map(guest), bits))

    def check():
        assert is_straight()

    assert not is_straight()
    blitd = start_blitd(backend="fbdev", format=format, buffers=1, wrapper=ON_OWN_TERMINAL)
    assert_commits_show(guest, blitd, rng, format)
    check()
    guest.run("timeout 20 chvt 1")
    assert not is_straight()
    guest.run("timeout 20 chvt 3")
    eventually(check, 20)
    blitd.stop()
    guest.run("timeout 20 chvt 1")


def test_misaligned_rows_are_copied(guest, start_blitd):
    blitd = start_blitd(backend="fbdev", mode="642x480", format="RGB888")
    assert described(blitd) == ("fbdev", "RGB888", "copy, timer")
    blitd.ctl("box", "a", "x=639", "y=1", "width=3", "height=2", "color=#123456")
    expected = np.zeros((4, 642, 3), np.uint8)
    expected[1:3, 639:] = 0x56, 0x34, 0x12
    assert np.array_equal(memory(guest, 0, 642 * 3, 4), expected.reshape(4, -1))


def test_a_device_that_comes_later_is_drawn_on_by_its_own_bitfields(guest, udevd, start_blitd):
    blitd = start_blitd(backend="fbdev", device="/dev/fb2", mode="33x8", format="BGR888")
    assert blitd.status()["outputs"] == []
    assert blitd.log.count("waiting") == 1
    blitd.ctl("box", "a", "x=31", "y=1", "width=2", "height=2", "color=#f88008")
    guest.run("/usr/sbin/modprobe --dirname /kernel vfb vfb_enable=1")
    eventually(lambda: guest.run("blitctl status | grep FB-2"))
    assert blitd.status()["outputs"][0]["pitch"] == int(attribute(guest, "stride", 2)) > 33 * 3
    blitd.stop()

    # Asked for a bit of transparency, vfb takes 5:5:5 with red lowest, which has no name here.
    mode = struct.pack("20I", 64, 8, 64, 8, 0, 0, 16, 0, *[0] * 9, 15, 1, 0).ljust(160, b"\0")
    put = f"import fcntl; fcntl.ioctl(0, {FBIOPUT_VSCREENINFO}, bytes.fromhex('{mode.hex()}'))"
    guest.run(f'/usr/bin/python3 -IS -c "{put}" <>/dev/fb2')
    blitd = start_blitd(backend="fbdev", device="/dev/fb2")
    assert described(blitd) == ("fbdev", "XRGB8888", "copy, timer")
    blitd.ctl("box", "a", "x=31", "y=1", "width=2", "height=2", "color=#f88008")
    expected = np.full((8, 64), 1 << 15, "<u2")
    expected[1:3, 31:33] |= 31 | 16 << 5 | 1 << 10
    assert np.array_equal(memory(guest, 2, 128, 8).view("<u2"), expected)
    blitd.stop()
    guest.run("rmmod vfb")


@pytest.mark.parametrize("buffers, method", [(2, "pan, vsync"), (1, "write, vsync")])
def test_a_real_vsync_is_waited_for(guest, start_blitd, buffers, method):
    blitd = start_blitd(backend="fbdev", device="/dev/fb1", buffers=buffers)
    assert described(blitd) == ("fbdev", "XRGB8888", method)
    blitd.ctl("box", "a", "width=4", "height=4", "color=red")
    guest.run("for x in $(seq 20); do echo set a x=$x; echo commit; done >/tmp/moves")
    switch = f"{TRACING}/events/syscalls/sys_enter_ioctl/enable"
    guest.run(f"echo >{TRACING}/trace && echo 1 >{switch}; blitctl run /tmp/moves; "
              f"echo 0 >{switch}")
    trace = guest.run(f"cat {TRACING}/trace").output
    # This driver's pan takes a refresh by itself, so waiting as well would halve the rate.
    pans, waits = (trace.count(f"cmd: {code:x},") for code in (FBIOPAN_DISPLAY, FBIO_WAITFORVSYNC))
    assert (pans, waits) == ((20, 0) if buffers == 2 else (0, 20))


def test_auto_prefers_a_card(start_blitd):
    assert described(start_blitd(backend="auto"))[0] == "drm"


@pytest.mark.parametrize("machine", ["vesafb"])
def test_from_the_firmwares_framebuffer_to_a_card(guest, udevd, start_blitd, rng):
    """One story, since vesafb does not come back."""
    result = guest.run(blitd_command(backend="fbdev", mode="800x600"), status=1)
    assert "offers 640x480 XRGB1555 instead; leave out --mode" in result.output

    blitd = start_blitd(backend="auto", mode=MODE)
    assert described(blitd) == ("fbdev", "XRGB1555", "write, timer")
    assert_commits_show(guest, blitd, rng, "XRGB1555")
    paint_blue(blitd)
    blitd.ctl("output", "power=off")
    assert_shows(guest, pixels.picture(WIDTH, HEIGHT))
    blitd.ctl("output", "power=on")
    assert_shows(guest, BLUE, "XRGB1555")

    # QEMU's VGA wipes its memory as blitd sets the mode, with the first frame in it.
    guest.modprobe("bochs")
    eventually(lambda: guest.run("blitctl status | grep drm"), 30)
    assert described(blitd)[:2] == ("drm", "XRGB8888")
    assert_shows(guest, BLUE)
    blitd.stop()

    # The card's emulation answers a wait for vsync at once, and sends writes on late.
    blitd = start_blitd(backend="fbdev")
    assert described(blitd) == ("fbdev", "XRGB8888", "write, timer")
    assert_commits_show(guest, blitd, rng, "XRGB8888")
