"""Flips on vkms, the one driver here with a vblank, as the kernel's own trace records them."""

import time

import pytest

from machines import traced_flips
from vm import PATIENCE

COMMITS = 60
STREAK = 12

pytestmark = pytest.mark.parametrize("machine", ["vkms"])


def has_streak(flips, period):
    """Whether STREAK flips in a row each came one vblank, and one period, after the last."""
    return any(last.vblank - first.vblank == STREAK
               and last.time - first.time == pytest.approx(STREAK * period, abs=period)
               for first, last in zip(flips, flips[STREAK:]))


def test_an_animating_client_gets_one_flip_per_vblank(guest, start_blitd):
    blitd = start_blitd(mode="640x480")
    period = 1 / blitd.status()["outputs"][0]["refresh"]
    blitd.ctl("box", "a", "width=16", "height=16", "color=red")
    guest.run(f"for x in $(seq {COMMITS}); do echo set a x=$x; echo commit; done >/tmp/moves")

    # A busy host makes the guest miss vblanks, so it may try again. Nothing excuses an extra flip.
    deadline = time.monotonic() + PATIENCE
    while True:
        with traced_flips(guest) as flips:
            blitd.ctl("run", "/tmp/moves")
        vblanks = [flip.vblank for flip in flips]
        assert len(vblanks) == len(set(vblanks)) == COMMITS, vblanks
        if has_streak(flips, period):
            break
        assert time.monotonic() < deadline, f"blitd keeps missing vblanks: {flips}"


def test_a_still_scene_makes_no_flip_and_no_wakeup(guest, start_blitd):
    blitd = start_blitd(mode="640x480")
    blitd.ctl("box", "a", "width=16", "height=16", "color=red")

    def sleeps():
        return guest.run(f"grep ^voluntary_ctxt_switches /proc/{blitd.pid}/status").output

    with traced_flips(guest) as flips:
        guest.run(f"until grep -q 'State:.S' /proc/{blitd.pid}/status; do usleep 1000; done")
        before = sleeps()
        guest.run("sleep 1")
        assert sleeps() == before
    assert flips == []

    with traced_flips(guest) as flips:
        blitd.ctl("set", "a", "x=1")
    assert len(flips) == 1
