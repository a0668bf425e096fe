"""What reaches the monitor through real drivers."""

import pytest

from harness import pixels
from machines import assert_shows

WIDTH, HEIGHT = 640, 480
MODE = f"{WIDTH}x{HEIGHT}"
BOXES = 5
COMMITS = 24


@pytest.mark.parametrize("machine, format, options", [
    ("bochs", "XRGB8888", {}),
    ("bochs", "XRGB8888", {"pitch": 2700}),
    ("virtio", "XRGB8888", {}),
    ("virtio", "XRGB8888", {"pitch": 2700}),
    ("virtio", "XRGB8888", {"buffers": 1}),
    # Cirrus copies only the damage clips, so wrong ones leave stale pixels.
    ("cirrus", "XRGB8888", {}),
    ("cirrus", "RGB888", {}),
    ("cirrus", "RGB565", {}),
    ("cirrus", "RGB565", {"pitch": 1300}),
    ("cirrus", "RGB565", {"buffers": 1}),
], ids=str)
def test_every_small_commit_is_shown_exactly(guest, start_blitd, rng, format, options):
    blitd = start_blitd(mode=MODE, format=format, **options)
    output, = blitd.status()["outputs"]
    assert (output["backend"], output["format"]) == ("drm", format)
    assert output["pitch"] >= options.get("pitch", 0)
    assert_shows(guest, pixels.picture(WIDTH, HEIGHT))

    boxes = {}
    for _ in range(COMMITS):
        z = rng.randrange(BOXES)
        if z in boxes and rng.random() < 0.2:
            del boxes[z]
            blitd.ctl("remove", f"box{z}")
        else:
            x, y = rng.randrange(-20, WIDTH), rng.randrange(-20, HEIGHT)
            width, height = rng.randint(21, 150), rng.randint(21, 150)
            rgb, alpha = rng.getrandbits(24), rng.choice([0xff, 0xa0])
            boxes[z] = (x, y, width, height, alpha << 24 | rgb)
            blitd.ctl("box", f"box{z}", f"x={x}", f"y={y}", f"z={z}", f"width={width}",
                      f"height={height}", f"color=#{rgb:06x}{alpha:02x}")
        assert_shows(guest, pixels.picture(WIDTH, HEIGHT, *map(boxes.get, sorted(boxes))), format)


def test_the_preferred_mode_is_the_default(guest, start_blitd):
    preferred = guest.run("head -n 1 /sys/class/drm/card*-*/modes").output
    width, height = map(int, preferred.split("x"))
    start_blitd().ctl("box", "corner", "x=100%-8", "y=100%-8", "width=8", "height=8", "color=red")
    assert_shows(guest, pixels.picture(width, height, (width - 8, height - 8, 8, 8, 0xffff0000)))
