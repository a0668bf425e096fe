"""A million commits, from clients that come and go, leave memory and descriptors flat."""

import re
from pathlib import Path

from harness import wire
from harness.daemon import wait_until

CLIENTS, COMMITS = 1000, 1000
WARM_UP = 100


def anonymous_memory(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return sum(int(size) for size in re.findall(r"Rss(?:Anon|Shmem):\s*(\d+) kB", status)) << 10


def request(name, /, **fields):
    if name in ("set", "animate"):
        fields["value"] = wire.property_value(fields["property"], fields["value"])
    return wire.request(name, **fields)


def churn():
    """Commits for a client whose ids 1 to 3 are a surface, a sprite and a kept box."""
    commit = request("commit", serial=1 << 30)
    return b"".join(commit.join([
        request("set", id=2, property="x", value=step % 50),
        request("draw", surface=1, batch=wire.primitive("pixel", x=step % 16, color=0xff000000)),
        request("create_object", id=9, kind="box", name=f"n{step}") +
        request("animate", id=9, property="opacity", value=0, duration=10 ** 6, passes=2) +
        request("set", id=3, property="width", value=step % 9),
        request("remove", id=9) + request("release", id=9),
        request("set", id=2, property="opacity", value=7),  # refused
        b""]) for step in range(COMMITS // 5))


def test_memory_and_descriptors_stay_flat(start_daemon, tmp_path):
    daemon = start_daemon(clock=None, state_dir=tmp_path)
    observer, requests, levels = daemon.connect(), churn(), []
    for number in range(CLIENTS):
        client = daemon.connect()
        surface = client.surface(16, 16)
        client.create("sprite", surface=surface)
        client.create("box", f"kept{number % 7}", keep="restart", ttl=10 ** 7)
        client.create("text", text=f"client {number}", font_size=10 + number % 5)
        with client.locked(surface) as values:
            values[:] = number
        client.commit("saved")
        client.socket.send(requests)
        client.commit("applied")
        assert len(client.take("refused")) == COMMITS // 5
        if number % 2:
            client.lock(surface)
        client.close()
        if number in (WARM_UP, CLIENTS - 1):
            wait_until(lambda: observer.status().clients == 1, "they have all gone")
            observer.commit("saved")
            levels.append((anonymous_memory(daemon), daemon.descriptors()))
    (memory, descriptors), (final_memory, final_descriptors) = levels
    print(f"memory {memory} to {final_memory} bytes,",
          f"descriptors {descriptors} to {final_descriptors}")
    assert final_descriptors == descriptors
    assert final_memory - memory < 512 << 10, "even one byte for each commit would show"
