"""What the process really holds stays near a user's limit, whatever the user does."""

import re
from pathlib import Path

import pytest

from harness.greed import GREEDS, STOPPED

LIMIT = 64
# Working memory may pass the limit by an eighth, and the daemon has 24 MiB of its own.
MOST = LIMIT + LIMIT // 8 + 24


@pytest.mark.root
@pytest.mark.parametrize("greed", GREEDS.values(), ids=GREEDS)
def test_a_greedy_user_is_stopped_near_its_limit(start_daemon, tmp_path, greed):
    daemon = start_daemon(limit_memory=LIMIT, state_dir=tmp_path, clock=None)
    with pytest.raises(STOPPED):
        greed(daemon.connect_as)
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) >> 10 <= MOST
    daemon.ctl("text", "notice", "Back soon")
    daemon.ctl("--user", "nobody", "remove", "*")
