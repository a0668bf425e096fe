"""blitd-view, on a real X server."""

import os
import subprocess
from contextlib import ExitStack

import numpy as np
import pytest

from harness import PATIENCE, VIEW, pixels
from harness.daemon import run, wait_until

RED, GREEN = 0xffff0000, 0xff00ff00
BTN_RIGHT, KEY_A, KEY_LEFTSHIFT, KEY_LEFT = 0x111, 30, 42, 105


class Viewer:
    def __init__(self, desktop, socket, *arguments):
        self.desktop = desktop
        desktop.xdotool("mousemove", 0, 0)
        self.process = subprocess.Popen(
            [VIEW, "--socket", socket, *map(str, arguments)], stderr=subprocess.PIPE, text=True,
            env={**os.environ, **desktop.environment})

    @property
    def window(self):
        wait_until(lambda: self.process.poll() is not None or self.desktop.window(), "it opens")
        assert self.process.poll() is None, self.process.stderr.read()
        return self.desktop.window()

    def await_picture(self, picture):
        window = self.window
        wait_until(lambda: np.array_equal(self.desktop.grab(window), picture), "it is shown")

    def point(self, x, y, *then):
        self.desktop.xdotool("mousemove", "--window", self.window, x, y, *then)

    def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            _, errors = self.process.communicate(timeout=PATIENCE)
            assert self.process.returncode == 0, errors
            wait_until(lambda: not self.desktop.window("^blitd"), "its window has gone")


@pytest.fixture
def view(desktop):
    with ExitStack() as stack:
        def start(socket, *arguments):
            viewer = Viewer(desktop, socket, *arguments)
            stack.callback(viewer.stop)
            return viewer

        yield start


def zoomed(picture, times):
    return picture.repeat(times, 0).repeat(times, 1)


def inputs(client, count, *actions):
    """The next events of these actions."""
    events = []
    while len(events) < count:
        event = client.wait("input")
        event.x, event.y, event.dy = event.x / 256, event.y / 256, event.dy / 65536
        events += [event] * (event.action in actions)
    return events


def test_the_window_follows_the_picture_and_its_size(daemon, client, blitctl, view):
    box = client.create("box", x=2, y=3, width=4, height=5, color=RED)
    client.commit()
    viewer = view(daemon.socket, "--zoom", 3)
    viewer.await_picture(zoomed(pixels.picture(64, 48, (2, 3, 4, 5, RED)), 3))
    client.set(box, x=40, color=GREEN)
    client.commit()
    viewer.await_picture(zoomed(pixels.picture(64, 48, (40, 3, 4, 5, GREEN)), 3))
    blitctl("output", "rotate=90")
    viewer.await_picture(zoomed(pixels.picture(48, 64, (40, 3, 4, 5, GREEN)), 3))


def test_it_waits_for_a_daemon_and_outlives_it(start_daemon, socket_folder, desktop, view):
    socket = socket_folder / "late"
    viewer = view(socket)
    assert "waiting" in viewer.process.stderr.readline()
    for name, color in ("#f00", RED), ("#0f0", GREEN):
        daemon = start_daemon(socket=socket, background=name)
        viewer.await_picture(pixels.picture(64, 48, (0, 0, 64, 48, color)))
        daemon.stop()
        wait_until(lambda: desktop.window("disconnected"), "the title says so")


def test_a_large_picture_is_reduced_to_fit_the_desktop(start_daemon, view):
    daemon = start_daemon(mode="1280x320", background="#f00")
    view(daemon.socket).await_picture(pixels.picture(576, 144, (0, 0, 576, 144, RED)))


def test_the_mouse_is_the_pointer_of_the_output_shown(start_daemon, view):
    daemon = start_daemon(outputs=2, layout="extend")
    client = daemon.connect()
    client.create("box", output="HEADLESS-2", input="touch")
    client.commit()
    view(daemon.socket, "--zoom", 2, "--output", "HEADLESS-2").point(21, 40, "click", 3, "click", 5)
    down, click, wheel = inputs(client, 3, "down", "click", "wheel")
    assert (down.contact, down.code, down.x, down.y) == (0, BTN_RIGHT, 10.5, 20)
    assert (click.action, wheel.dx, wheel.dy) == ("click", 0, 1)


def test_with_touch_a_drag_is_a_finger_in_a_resized_window(daemon, client, desktop, view):
    client.create("box", input="touch", color=RED)
    client.commit()
    viewer = view(daemon.socket, "--touch")
    desktop.xdotool("windowsize", viewer.window, 168, 96)
    viewer.await_picture(pixels.picture(168, 96, (20, 0, 128, 96, RED)))
    viewer.point(30, 10, "mousedown", 1, "mousemove_relative", 20, 2, "mouseup", 1)
    assert [(event.action, event.contact, event.x, event.y)
            for event in inputs(client, 3, "down", "move", "up")] == [
        ("down", 1, 5, 5), ("move", 1, 15, 6), ("up", 1, 15, 6)]


def test_keys_arrive_and_none_stays_down_when_it_closes(daemon, client, desktop, view):
    client.create("box", input="keys")
    client.commit()
    viewer = view(daemon.socket)
    desktop.xdotool("windowfocus", "--sync", viewer.window, "key", "shift+a", "keydown", "Left")
    try:
        events = inputs(client, 5, "key")
        viewer.stop()
        events += inputs(client, 1, "key")
    finally:
        desktop.xdotool("keyup", "Left")
    assert [(event.code, event.text) for event in events if event.value] == [
        (KEY_LEFTSHIFT, ""), (KEY_A, "A"), (KEY_LEFT, "")]
    assert {event.code for event in events if not event.value} == {KEY_LEFTSHIFT, KEY_A, KEY_LEFT}


def test_view_only_sends_nothing(daemon, client, view):
    box = client.create("box", input="all")
    client.commit()
    viewer = view(daemon.socket, "--view-only")
    viewer.point(10, 10, "click", 1)
    for color in RED, GREEN:
        client.set(box, color=color)
        client.commit()
        viewer.await_picture(pixels.picture(64, 48, (0, 0, 64, 48, color)))
    viewer.stop()
    client.status()
    assert not client.take("input")


@pytest.mark.parametrize("arguments, environment, status, words", [
    (["--zoom", "0"], {}, 2, "0.1 to 16"),
    (["--zoom"], {}, 2, "a value must follow"),
    (["--large"], {}, 2, "'--large'"),
    (["--output", "nowhere"], {}, 1, "no output named"),
    (["--socket", "x" * 200], {}, 3, "too long"),
    ([], {"DISPLAY": ""}, 1, "no desktop"),
])
def test_a_mistake_gets_one_line(daemon, desktop, arguments, environment, status, words):
    result = run(VIEW, *arguments, socket=daemon.socket, status=status,
                 environment={**desktop.environment, **environment})
    line, = result.stderr.splitlines()
    assert words in line
