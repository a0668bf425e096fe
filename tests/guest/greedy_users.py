"""Runs in a guest: `greedy_users.py GREED...` has one user take all that it can in each way.

While they still hold it all, an administrator steps in.
"""

import os
import sys
from pathlib import Path

from harness.client import Client
from harness.daemon import run
from harness.greed import GREEDS, STOPPED

SOCKET = Path(os.environ["BLITD_SOCKET"])
FIRST_UID = 1000


def main(greeds):
    clients = []

    def connect_as(uid):
        os.setegid(uid)
        os.seteuid(uid)
        try:
            clients.append(Client(SOCKET))
        finally:
            os.seteuid(0)
            os.setegid(0)
        return clients[-1]

    SOCKET.chmod(0o666)
    for uid, name in enumerate(greeds, FIRST_UID):
        try:
            GREEDS[name](lambda: connect_as(uid))
        except STOPPED as stop:
            print(f"{name}: {stop!r}")
        else:
            sys.exit(f"{name} was never refused")

    admin = Client(SOCKET)
    admin.create("text", "notice", text="Back soon", font_size=64)
    admin.commit()
    for uid in range(FIRST_UID, FIRST_UID + len(greeds)):
        run("blitctl", "--user", uid, "remove", "*", socket=SOCKET)


if __name__ == "__main__":
    main(sys.argv[1:])
