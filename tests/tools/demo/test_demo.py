"""blitd-demo, run as a user would."""

import re
import subprocess

import pytest

from harness import DEMO
from harness.daemon import run, wait_until
from harness.pixels import read_png


@pytest.mark.parametrize("width, height", [(320, 240), (97, 301), (1, 1)])
def test_the_screenshot_fills_any_screen(start_daemon, tmp_path, width, height):
    daemon = start_daemon(mode=f"{width}x{height}")
    run(DEMO, "--screenshot", tmp_path / "demo.png", socket=daemon.socket)
    picture = read_png(tmp_path / "demo.png")
    assert picture.shape == (height, width)
    assert (picture & 0xffffff).all(), "the backdrop leaves no pixel black"


@pytest.mark.parametrize("scene, clock", [
    ("bubbles", None), ("bubbles", "manual"), ("cycle", None), ("solid", None), ("pixels", None),
    ("parallax", None), ("mode7", None), ("mode7", "manual"), ("sign", None)])
def test_a_scene_moves_on_either_clock(start_daemon, tmp_path, scene, clock):
    daemon = start_daemon(mode="320x240", clock=clock)
    for frames in (1, 10):
        run(DEMO, scene, "--frames", frames, "--screenshot", tmp_path / f"{frames}.png",
            socket=daemon.socket)
    assert (read_png(tmp_path / "1.png") != read_png(tmp_path / "10.png")).any()


def test_the_first_frame_of_every_scene_is_a_picture(start_daemon, tmp_path):
    daemon = start_daemon(mode="320x240")
    for line in run(DEMO, "--list", socket=daemon.socket).stdout.splitlines():
        run(DEMO, line.split()[0], "--screenshot", tmp_path / "first.png", socket=daemon.socket)
        assert len(set(read_png(tmp_path / "first.png").flat)) > 10, line


def test_a_daemon_that_goes_away_gives_the_status_for_none(daemon, client):
    with subprocess.Popen([DEMO, "parallax", "--socket", daemon.socket]) as demo:
        wait_until(lambda: client.status().objects > 1, "the scene is there")
        daemon.stop()
    assert demo.returncode == 3


@pytest.mark.parametrize("format", ["XBGR8888", "RGB888", "RGB565", "C8"])
def test_the_plot_is_round_at_any_depth_and_pitch(start_daemon, tmp_path, format):
    daemon = start_daemon(mode="101x101", format=format, pitch=512)
    result = run(DEMO, "pixels", "--screenshot", tmp_path / "plot.png", socket=daemon.socket)
    assert re.match(r"101x101: \d+\.\d+ ms", result.stdout)
    plot = read_png(tmp_path / "plot.png")
    assert (plot == plot.T).all() and (plot == plot[::-1]).all()
    assert len(set(plot.flat)) > 10


def test_it_ends_with_no_display(start_daemon):
    daemon = start_daemon(outputs=0, clock=None)
    assert run(DEMO, "--frames", 3, socket=daemon.socket).stderr == ""


def test_a_screenshot_that_cannot_be_saved_is_named(daemon, tmp_path):
    path = tmp_path / "missing" / "demo.png"
    assert str(path) in run(DEMO, "--screenshot", path, socket=daemon.socket, status=1).stderr


@pytest.mark.parametrize("mode, format", [
    ("320x240", "XRGB8888"), ("97x301", "RGB565"), ("320x240", "C8"), ("1x1", "RGB888")])
def test_every_listed_scene_plays(start_daemon, mode, format):
    daemon = start_daemon(mode=mode, format=format, clock=None)
    listing = run(DEMO, "--list", socket=daemon.socket).stdout
    scenes = [line.split()[0] for line in listing.splitlines()]
    assert set(scenes) >= set("bubbles card cycle mode7 parallax sign solid pixels".split())
    for scene in scenes:
        run(DEMO, scene, "--frames", 2, socket=daemon.socket)


@pytest.mark.parametrize("arguments, status, words", [
    (["nothing"], 2, "--list"),
    (["--frames", "0"], 2, "from 1 up"),
    (["--frames"], 2, "a value must follow"),
    (["--speed"], 2, "'--speed'"),
    ([], 3, "start blitd"),
])
def test_a_mistake_gets_one_line(socket_folder, arguments, status, words):
    result = run(DEMO, *arguments, socket=socket_folder / "none", status=status)
    line, = result.stderr.splitlines()
    assert words in line
