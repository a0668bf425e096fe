"""blitd inside a guest."""

import json
import shlex

from harness.daemon import SANITIZER_REPORT, command_line
from vm import eventually

LOG = "/tmp/blitd.log"


def blitd_command(**options):
    """The options are those of harness.daemon.command_line(), without its headless defaults."""
    defaults = {"backend": "drm", "clock": None, "mode": None}
    return shlex.join(["blitd", *command_line(**{**defaults, **options})])


class GuestDaemon:
    def __init__(self, guest, wrapper="", **options):
        self.guest = guest
        command = f"{wrapper} {blitd_command(**options)}"
        self.pid = int(guest.run(f"{command} >{LOG} 2>&1 & echo $!").output)
        eventually(lambda: guest.run(f"blitctl status || ! kill -0 {self.pid}"))
        assert guest.run("blitctl status", status=None).status == 0, self.log

    @property
    def log(self):
        return self.guest.run(f"cat {LOG}").output

    def ctl(self, *arguments):
        return self.guest.run(shlex.join(["blitctl", *map(str, arguments)])).output

    def status(self):
        return json.loads(self.ctl("status", "--json"))

    def stop(self, signal="TERM"):
        """Fails on a crash, a leak or a sanitizer's report. Does nothing a second time."""
        pid, self.pid = self.pid, None
        if pid:
            status = self.guest.run(f"kill -{signal} {pid}; wait {pid}", status=None).status
            log = self.log
            print(log)
            assert not SANITIZER_REPORT.search(log), log
            assert status == 0 or signal == "KILL", f"blitd exited with {status}: {log}"
