"""The frames that a marquee misses while blitctl loads photos and takes screenshots beside it."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / part) for part in ("tests", "protocol")]

from harness.daemon import Daemon  # noqa: E402

PHOTOS = {2: (1920, 1080), 8: (3840, 2160), 12: (4000, 3000), 24: (6000, 4000), 48: (8000, 6000)}
ROUNDS = 5


def make_photo(path, size):
    noise = np.random.default_rng(1).integers(0, 256, (size[1] // 20, size[0] // 20, 3), np.uint8)
    Image.fromarray(noise).resize(size, Image.BICUBIC).save(path)


def measure(daemon, what, *commands):
    observer = daemon.connect()
    before = observer.status()
    for _ in range(ROUNDS):
        for command in commands:
            daemon.ctl(*command)
        time.sleep(0.3)
    after = observer.status()
    print(f"{what:38} {after.missed_frames - before.missed_frames:3} frames missed,",
          f"{after.frames - before.frames:4} shown", flush=True)
    observer.close()


def main():
    with tempfile.TemporaryDirectory(prefix="blitd-") as name:
        folder = Path(name)
        for megapixels, size in PHOTOS.items():
            make_photo(folder / f"{megapixels}.jpg", size)
        daemon = Daemon(folder / "socket", mode="1920x1080", clock=None, state_dir=folder / "state")
        try:
            daemon.ctl("text", "news", "All the news that fits", "marquee=240", "size=64", "z=1")
            time.sleep(1)
            measure(daemon, "nothing else")
            for megapixels in PHOTOS:
                measure(daemon, f"{megapixels} megapixels, and a screenshot",
                        ["image", "photo", folder / f"{megapixels}.jpg", "width=100%",
                         "height=100%", "fit=contain"],
                        ["screenshot", folder / "shot.png"])
        finally:
            daemon.kill()


if __name__ == "__main__":
    main()
