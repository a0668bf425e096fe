"""Prints the share of commits that reach the next vblank on vkms. A measurement, not a test."""

from contextlib import closing

import machines
from guest_daemon import GuestDaemon

if __name__ == "__main__":
    with closing(machines.boot("vkms")) as guest:
        blitd = GuestDaemon(guest, mode="640x480")
        print(guest.run("/build/tests/bench/blitd-bench-on-time").output, end="")
        blitd.stop()
