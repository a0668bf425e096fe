"""Today's clients, behind a relay that adds all that the protocol allows a later daemon to."""

import json
import os
import select
import socket
import struct
import subprocess
import threading

import pytest

import blitd
from harness import BLITCTL, PATIENCE, pixels, wire
from harness.daemon import run, wait_until

NEW = 200  # no opcode, property, format or entry of today


def with_word(message, offset, word):
    return message[:offset] + struct.pack("<I", word) + message[offset + 4:]


def with_additions(message):
    """One of today's events, and those that a later daemon might send beside it."""
    event = wire.parse_event(message)
    match event.event:
        case "entry":
            yield wire.event("entry", kind=NEW, name="novelty")
            yield message
            yield wire.event("value", property=NEW, value=bytes(40))
        case "input":
            yield wire.event("input", action=NEW, name=event.name, code=1 << 20)
            yield message
        case "finished":
            yield wire.event("finished", id=event.id, name=event.name, property=NEW)
        case "output":
            yield message
            yield wire.event("output", serial=event.serial, state=NEW, change=NEW, format=NEW,
                             width=1, height=1, name="NEW-1")
        case "refused":
            yield with_word(message, 12, NEW)
        case _:
            yield message


def relay(outer, inner):
    pending = b""
    with outer, inner, open(os.devnull) as unwanted:
        while True:
            source = select.select([outer, inner], [], [])[0][0]
            packet, descriptors, _, _ = socket.recv_fds(source, wire.LIMITS["packet"], 1)
            if not packet:
                return
            if source is outer:
                inner.send(packet)
                continue
            pending += packet
            while len(pending) >= 8 and (size := struct.unpack_from("<I", pending)[0]) \
                    <= len(pending):
                socket.send_fds(outer, [struct.pack("<3I", 12, NEW, 1)], [unwanted.fileno()])
                for message in with_additions(pending[:size]):
                    longer = with_word(message, 0, len(message) + 8) + b"\xff" * 8
                    socket.send_fds(outer, [longer], descriptors)
                pending = pending[size:]
            for descriptor in descriptors:
                os.close(descriptor)


@pytest.fixture
def newer(daemon, socket_folder):
    """The path of the relay, which serves one connection after another."""
    def serve():
        while True:
            try:
                outer = listener.accept()[0]
            except OSError:
                return
            inner = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            inner.connect(str(daemon.socket))
            try:
                relay(outer, inner)
            except ConnectionError:
                pass

    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind(str(socket_folder / "newer"))
        listener.listen()
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield socket_folder / "newer"
        listener.shutdown(socket.SHUT_RDWR)
        thread.join(PATIENCE)


def test_python_skips_what_it_does_not_know(newer):
    with blitd.connect(newer) as display:
        assert [output.state for output in display.outputs] == ["active", str(NEW)]
        surface = blitd.Surface(display, 2, 1)
        surface.upload(struct.pack("<2I", 0xffff0000, 0xffff0000))
        sprite = blitd.Sprite(display, surface, name="a", x=3, input="touch")
        pixels.assert_same(display.screenshot().array() | pixels.OPAQUE,
                           pixels.picture(64, 48, (3, 0, 2, 1, 0xffff0000)))
        assert display.find("a").x == 3
        assert [entry.kind for entry in display.entries()] == [str(NEW), "sprite"]
        with pytest.raises(blitd.Refused, match="opacity"):
            sprite.opacity = 2

        display.inject("down", 3, 0)
        sprite.animate(1, y=5)
        display.step(2)
        down, finished = iter(lambda: display.next_event(0), None)
        assert (type(down), finished.object, finished.property) == (blitd.Down, sprite, str(NEW))

        descriptors = len(os.listdir("/proc/self/fd"))
        for _ in range(20):
            assert display.status().objects == 1
        assert len(os.listdir("/proc/self/fd")) <= descriptors


def test_libblitd_skips_what_it_does_not_know(newer, client, tmp_path):
    def blitctl(*words, **options):
        return run(BLITCTL, *words, socket=newer, **options)

    blitctl("run", "-", input="surface s 2 1\ndraw s clear color=red\nsprite a s x=3 input=touch")
    blitctl("screenshot", tmp_path / "a.png")
    pixels.assert_same(pixels.read_png(tmp_path / "a.png"),
                       pixels.picture(64, 48, (3, 0, 2, 1, 0xffff0000)))
    blitctl("load", "copy", tmp_path / "a.png")
    listed = {entry["name"]: entry for entry in json.loads(blitctl("list", "--json").stdout)}
    assert (listed["a"]["x"], "novelty" in listed) == (3, True)
    assert len(json.loads(blitctl("status", "--json").stdout)["outputs"]) == 2
    assert "novelty" in blitctl("list").stdout and "NEW-1" in blitctl("status").stdout
    assert "nothing" in blitctl("set", "nothing", "x=1", status=1).stderr

    def heard():
        for action in "down", "up":
            client.query("inject", "done", action=action, contact=1, x=3)
        return select.select([events.stdout], [], [], 0)[0]

    with subprocess.Popen([BLITCTL, "--socket", newer, "events"], stdout=subprocess.PIPE) as events:
        try:
            wait_until(heard, "it listens")
            heard()
            assert any(json.loads(line)["type"] == "click" for line in events.stdout)
        finally:
            events.kill()
