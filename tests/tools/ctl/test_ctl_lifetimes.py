"""What stays with a name, and what goes with its last user."""

import pytest
from PIL import Image

from showing import BLACK, LIME, RED, objects, screenshot, surfaces


@pytest.fixture
def photo(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "photo.png")
    return tmp_path / "photo.png"


def surface_names(blitctl):
    return [entry["name"] for entry in surfaces(blitctl)]


@pytest.mark.parametrize("again", ["box t color=lime", "fade t 0 2 0", "fade t 0 2 0 time=1ns"])
def test_a_new_figure_expires_as_the_old_one_would_have(blitctl, again):
    blitctl("run", "-", input=f"""
        box offline color=red
        fade t 1 1 1 ttl=90s fallback=offline keep=restart
        step 60s
        {again}
        step 89s
        """)
    assert screenshot(blitctl)[0, 0] == LIME
    blitctl("step", "1s")
    assert screenshot(blitctl)[0, 0] == RED


def test_a_lifetime_stays_until_it_is_unset(start_daemon, tmp_path):
    blitctl = start_daemon(persist_dir=tmp_path).ctl

    def lifetime():
        return [objects(blitctl)["t"][key] for key in ("keep", "ttl", "expire", "fallback")]

    blitctl("box", "offline")
    blitctl("text", "t", "21C", "ttl=90s", "expire=remove", "fallback=offline", "keep=reboot")
    blitctl("text", "t", "22C")
    assert lifetime() == ["reboot", "90s", "remove", "offline"]
    blitctl("text", "t", "23C", "ttl=", "expire=", "fallback=", "keep=restart")
    assert lifetime() == ["restart", "", "hide", ""]


def test_a_surface_is_kept_as_the_one_before_it_was(start_daemon, tmp_path, photo):
    blitctl = start_daemon(persist_dir=tmp_path / "lib").ctl
    blitctl("load", "s", photo, "keep=reboot")
    blitctl("load", "s", photo)
    assert [entry["keep"] for entry in surfaces(blitctl)] == ["reboot"]


def test_blitctl_keeps_a_name_that_another_program_did_not(client, blitctl):
    client.create("box", "a")
    client.commit()
    blitctl("box", "a")
    assert objects(blitctl)["a"]["keep"] == "restart"


@pytest.mark.parametrize("make", ["image p {}", "screen p", "slideshow p {} time=0 repeat=1"])
@pytest.mark.parametrize("keys, end", [
    ("ttl=1s expire=remove", "step 1s"), ("parent=g", "remove g"), ("", "box p opacity=0")])
def test_a_picture_goes_with_its_sprite(blitctl, photo, make, keys, end):
    blitctl("run", "-", input=f"group g\n{make.format(photo)} {keys}")
    assert surface_names(blitctl) == ["p"]
    blitctl(*end.split())
    assert (surface_names(blitctl), screenshot(blitctl)[0, 0]) == ([], BLACK)


@pytest.mark.parametrize("user, end", [
    ("sprite other p", "remove other"), ("sprite other p", "set other surface="),
    ("drawing other blit p 0 0", "drawing other pixel 0 0"), ("layer other p", "remove other"),
    ("sprite other p transition=1s", "surface s 1 1\nset other surface=s\nstep 2s\nremove s")])
def test_a_picture_stays_for_its_other_users(blitctl, photo, user, end):
    blitctl("run", "-", input=f"group g\nimage p {photo} parent=g\n{user}\ncommit\nremove g")
    assert (surface_names(blitctl), screenshot(blitctl)[0, 0]) == (["p"], RED)
    blitctl("run", "-", input=end)
    assert surface_names(blitctl) == []


def test_a_sprite_can_go_back_to_its_picture(blitctl, photo):
    blitctl("run", "-", input=f"""
        image lamp {photo} ttl=1s expire=remove
        surface off 8 8
        commit
        set lamp surface=off
        commit
        set lamp surface=lamp
        commit
        set lamp surface=off
        step 1s
        """)
    assert surface_names(blitctl) == ["off"]


def test_a_loaded_surface_stays_unused(blitctl, photo):
    blitctl("run", "-", input=f"load s {photo}\nsprite s s ttl=1s expire=remove\nstep 1s")
    assert (list(objects(blitctl)), surface_names(blitctl)) == ([], ["s"])
