"""Modes, margins, power and the backlight, from the command line."""

import json

import pytest
from PIL import Image

from test_ctl_time import next_line, running


def outputs(daemon):
    status = json.loads(daemon.ctl("status", "--json").stdout)
    return {output["name"]: output for output in status["outputs"]}


def lit_area(daemon, tmp_path, *keys):
    daemon.ctl("screenshot", tmp_path / "shot.png", "source=scanout", *keys)
    return Image.open(tmp_path / "shot.png").convert("RGB").getbbox()


@pytest.mark.parametrize("away, back, state", [
    ("release", "acquire", "paused"), ("output power=off", "output power=on", "off"),
])
def test_pausing_is_heard_and_shown(daemon, away, back, state):
    with running(daemon, "events") as process:
        next_line(process)
        for command, change, now in (away, "paused", state), (back, "resumed", "active"):
            daemon.ctl(*command.split())
            assert json.loads(next_line(process))["change"] == change
            assert outputs(daemon)["HEADLESS-1"]["state"] == now


def test_each_listed_mode_can_be_set_and_is_heard(daemon):
    modes = [line.split()[0] for line in daemon.ctl("modes").stdout.splitlines()]
    assert modes[0] == "64x48@60" and len(modes) > 2
    with running(daemon, "events") as process:
        next_line(process)
        for mode in reversed(modes):
            daemon.ctl("output", "mode=" + mode)
            event = json.loads(next_line(process))
            assert event["change"] == "resized"
            assert "{width}x{height}@{refresh:g}".format(**event) == mode
            assert [(m["width"], m["refresh"]) for m in json.loads(
                daemon.ctl("modes", "--json").stdout) if m["current"]] == [
                (event["width"], event["refresh"])]
    assert "64x48@60" in daemon.ctl("output", "mode=1x1", status=1).stderr


def test_outputs_are_set_by_name(start_daemon, tmp_path):
    daemon = start_daemon(outputs=2, layout="extend")
    daemon.ctl("run", "-", input="""output HEADLESS-2 mode=640x480 margin=1,2,3,4
                                    output HEADLESS-1 position=0,0
                                    commit
                                    screen canvas output=HEADLESS-2
                                    draw canvas clear color=red""")
    assert [(o["x"], o["width"]) for o in outputs(daemon).values()] == [(0, 64), (64, 636)]
    assert lit_area(daemon, tmp_path, "output=HEADLESS-2") == (1, 2, 637, 476)
    assert lit_area(daemon, tmp_path, "output=HEADLESS-1") is None
    daemon.ctl("output", "HEADLESS-1", "power=off")
    assert [o["state"] for o in outputs(daemon).values()] == ["off", "active"]
    assert "640x480@60 current" in daemon.ctl("modes", "HEADLESS-2").stdout
    assert "NOWHERE" in daemon.ctl("modes", "NOWHERE", status=1).stderr


def test_an_idle_output_goes_dark(daemon):
    for commands, state in [("output idle=1min\nstep 59s", "active"), ("step 1s", "off"),
                            ("output idle=\nstep 1h", "active")]:
        daemon.ctl("run", "-", input=commands)
        assert outputs(daemon)["HEADLESS-1"]["state"] == state


def test_the_backlight_is_set_or_the_fault_is_named(start_daemon, tmp_path):
    daemon = start_daemon("--backlight-device", tmp_path)
    (tmp_path / "brightness").write_text("")
    for maximum in "", "0\n", "bright\n":
        (tmp_path / "max_brightness").write_text(maximum)
        assert str(tmp_path) in daemon.ctl("output", "backlight=0.25", status=1).stderr
    (tmp_path / "max_brightness").write_text("400\n")
    daemon.ctl("output", "backlight=1.5", status=1)
    daemon.ctl("output", "backlight=0.25")
    assert (tmp_path / "brightness").read_text() == "100\n"
