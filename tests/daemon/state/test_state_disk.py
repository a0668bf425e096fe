"""What has keep=reboot survives a power cut, and the disk is spared all the same."""

import errno
import itertools
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from harness import BLITD, pixels
from harness.daemon import wait_until
from harness.machine import BLACK, BLUE, GREEN, RED, image, names, noise, photo, save, values
from harness.timing import MS
from screens import set_output

SECOND, MIB = 1000 * MS, 1 << 20


def test_each_change_is_on_disk_when_blitctl_returns(machine):
    machine.start(clock=None)
    machine.ctl("text", "price", "3.49", "keep=reboot")
    for command in ["set", "price", "text=3.99"], ["text", "price", "4.29"]:
        machine.ctl(*command)
        assert values(machine.cut_power(), "price")["text"].decode() in command[-1]
    machine.ctl("remove", "price")
    assert names(machine.cut_power()) == []


def test_a_reboot_keeps_what_belongs_to_a_kept_object(machine, rng):
    client = machine.start()
    frame = client.create("group", "frame", x=3, keep="restart")
    offline = client.create("group", "offline", keep="restart")
    photo(client, rng, "card", keep="reboot", parent=frame, ttl=SECOND, fallback=offline)
    card = client.new("find_object", name="card")
    client.create("group", "sibling", parent=frame, keep="restart")
    client.create("group", "unkept child", parent=card)
    save(client)
    row = client.create("group", "child", parent=card, keep="restart")
    client.create("box", "grandchild", parent=row, width=9, color=GREEN, keep="restart")
    save(client)
    client.create("box", "notice", parent=offline, color=RED, keep="restart")
    save(client)
    picture = client.screenshot()
    for _ in range(2):
        client = machine.cut_power()
        assert names(client) == ["card", "child", "frame", "grandchild", "notice", "offline"]
        pixels.assert_same(client.screenshot(), picture)
    client.step(SECOND)
    assert client.screenshot()[0, 0] == RED


def test_what_no_longer_belongs_to_one_leaves_the_disk(machine):
    """Even two objects that are each other's fallback."""
    client = machine.start()
    a, b = (client.create("group", name, keep="restart") for name in "ab")
    client.set(a, fallback=b, keep="reboot")
    client.set(b, fallback=a)
    root = client.create("group", "root", keep="reboot")
    child = client.create("group", "child", parent=root, keep="restart")
    save(client)
    client.set(a, keep="restart")
    client.set(child, parent=None)
    save(client)
    assert names(machine.crash()) == ["a", "b", "child", "root"]
    assert names(machine.cut_power()) == ["root"]


def test_a_reboot_keeps_the_settings_but_lights_the_screen(machine):
    machine.start()
    machine.ctl("output", "rotate=90", "power=off")
    assert [(output.width, output.state) for output in machine.crash().outputs] == [(48, "off")]
    assert [(output.width, output.state) for output in machine.cut_power().outputs] == [
        (48, "active")]
    machine.ctl("output", "rotate=")
    assert machine.cut_power().outputs[0].width == 64


@pytest.mark.parametrize("setting", ["mode=400x300", "margin=130"])
def test_a_setting_that_does_not_suit_the_display_takes_no_other_along(machine, setting):
    machine.start(mode="400x300")
    machine.ctl("output", "rotate=90", setting)
    before = machine.daemon.connect().outputs[0]
    small = machine.cut_power(mode="280x200").outputs[0]
    assert small.width < small.height
    machine.ctl("output", "dither=on")
    after = machine.cut_power(mode="400x300").outputs[0]
    assert (after.width, after.height) == (before.width, before.height)


def test_the_settings_of_an_output_that_is_missing_wait_for_it(machine):
    machine.start(outputs=2)
    machine.ctl("output", "HEADLESS-2", "rotate=90")
    set_output(client := machine.cut_power(outputs=1), background=BLUE)
    save(client)
    assert [output.width for output in machine.cut_power(outputs=2).outputs] == [64, 48]


@pytest.mark.parametrize("clock_then, clock_now, fresh", [
    (None, None, False), (0, None, False), (None, 0, False), (0, -10 ** 9, False), (0, 0, True)],
    ids=["no clock", "gone", "new", "no battery", "good clock"])
def test_a_figure_whose_age_cannot_be_known_has_expired(machine, clock_then, clock_now, fresh):
    def set_clock(error):
        (machine.folder / "rtc").unlink(missing_ok=True)
        if error is not None:
            (machine.folder / "rtc").write_text(f"{int(time.time()) + error}\n")

    set_clock(clock_then)
    machine.start(clock=None)
    machine.ctl("run", "-", input="""
        box offline color=red
        box figure color=lime ttl=1h fallback=offline keep=reboot
        box brief color=blue ttl=200ms keep=reboot""")
    time.sleep(0.2)
    assert machine.crash().screenshot()[0, 0] == GREEN
    machine.lose_power()
    set_clock(clock_now)
    assert machine.start().screenshot()[0, 0] == (GREEN if fresh else RED)


def test_a_save_that_only_the_cache_has_does_not_cost_the_picture_before_it(machine):
    """A crash at each step of a save, and then a power cut before the next daemon could save."""
    client = machine.start(state_dir=None)
    for step in itertools.count(1):
        client.create("sprite", "p", surface=slide(client, 1, "p", (64, 48)), keep="reboot")
        save(client)
        slide(client, 2, "p", (64, 48))
        machine.controls.steps_to_death = step
        with suppress(EOFError, ConnectionError):
            save(client)
            break
        machine.controls.disk.error = errno.ENOSPC
        client = machine.crash()
        client.create("group", "late", keep="reboot")
        assert client.commit("saved").error
        machine.lose_power(keeps_removals=True)
        machine.controls.disk.error = 0
        client = machine.start()
        assert client.screenshot()[0, 0] - BLACK in (1, 2), step
    machine.controls.steps_to_death = 0
    assert step > 6


# The two folders.


def test_the_disk_wins_where_memory_was_full(machine, rng):
    client = machine.start()
    frame = client.create("group", "frame", keep="reboot")
    for name in "gone", "demoted":
        client.create("group", name, keep="reboot")
    client.create("sprite", "brief", surface=image(client, rng, keep="reboot"), keep="restart",
                  visible=False)
    save(client)
    machine.controls.memory.error = errno.ENOSPC
    image(client, rng, parent=frame, keep="reboot")
    client.set(client.new("find_object", name="demoted"), keep="restart")
    client.send("remove_matching", pattern="gone")
    assert "a restart may lose it" in client.commit("saved").message
    picture = client.screenshot()
    for error in errno.ENOSPC, 0, 0:
        machine.controls.memory.error = error
        client = machine.crash()
        assert names(client) == ["brief", "demoted", "frame", "photo", "photo"]
        pixels.assert_same(client.screenshot(), picture)
        client.create("group", "frame")
        client.commit("saved")
    pixels.assert_same(machine.cut_power().screenshot(), picture)


def test_a_removal_that_only_the_disk_has_takes_nothing_else_along(machine):
    client = machine.start()
    parent = client.create("group", "parent", keep="reboot")
    child = client.create("group", "child", parent=parent, keep="restart")
    save(client)
    machine.controls.memory.error = errno.ENOSPC
    client.set(child, parent=None)
    client.send("remove", id=parent)
    assert client.commit("saved").error
    assert "child" in names(machine.crash())


@contextmanager
def mounted(folder, options):
    folder.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.root
def test_pictures_that_do_not_fit_together_are_not_written_in_vain(machine, rng):
    with mounted(machine.disk, "size=2m"):
        client = machine.start()
        for name in "abc":
            client.set(noise(client, rng, name, (400, 400)), keep="reboot")
        assert "No space" in client.commit("saved").message
        assert machine.controls.disk_bytes < 400 * 400 * 4
        machine.daemon.kill()


@pytest.mark.root
def test_a_state_folder_that_is_really_too_small(machine, rng):
    with mounted(machine.memory, "size=256k"):
        client = machine.start()
        image(client, rng, size=(9, 9), keep="reboot")
        save(client)
        image(client, rng, keep="reboot")
        assert "No space left" in client.commit("saved").message
        picture = client.screenshot()
        for _ in range(2):
            machine.daemon.stop()
            pixels.assert_same(machine.start().screenshot(), picture)
        machine.daemon.stop()


def test_a_disk_that_comes_late_is_not_overwritten_and_both_scenes_return(machine):
    machine.start()
    machine.ctl("run", "-", input="box old keep=reboot\nbox both x=1 keep=reboot")
    machine.lose_power()
    hidden = machine.disk.rename(machine.disk.with_name("unmounted"))
    machine.disk.touch()
    machine.start()
    machine.ctl("run", "-", input="box new keep=reboot\nbox both x=2 keep=reboot", status=1)
    machine.disk.unlink()
    hidden.rename(machine.disk)
    assert "restart blitd" in machine.ctl("set", "new", "y=1", status=1).stderr
    machine.crash()
    machine.ctl("set", "new", "y=2")
    for restart in machine.crash, machine.cut_power:
        assert sorted((entry.name, entry.x) for entry in restart().list()) == [
            ("both", 2), ("new", 0), ("old", 0)]


@pytest.mark.parametrize("trouble, words", [
    ("none given", "--persist-dir"), ("no parent", "No such file"), (errno.EROFS, "Read-only"),
    (errno.EIO, "Input/output"), (errno.ENOSPC, "No space")])
def test_without_a_disk_the_screen_works_and_whoever_asks_is_told(machine, trouble, words):
    if isinstance(trouble, int):
        machine.controls.disk.error = trouble
    client = machine.start(persist_dir={
        "none given": None, "no parent": machine.disk / "a/b"}.get(trouble, machine.disk))
    machine.ctl("output", "background=blue")
    for command in ["box", "a", "color=red", "keep=reboot"], ["set", "a", "color=red"]:
        told = machine.ctl(*command, status=1).stderr
        assert "a reboot would lose it" in told and words in told
        machine.ctl("group", "other")
    assert client.screenshot()[0, 0] == RED
    assert machine.crash().screenshot()[0, 0] == RED
    machine.ctl("remove", "a")


@pytest.mark.root
def test_a_disk_that_is_really_read_only_is_still_restored_from(machine):
    with mounted(machine.disk, "size=1m"):
        machine.start(program=BLITD)
        machine.ctl("box", "a", "keep=reboot")
        machine.daemon.stop()
        shutil.rmtree(machine.memory)
        subprocess.run(["mount", "-o", "remount,ro", machine.disk], check=True)
        assert names(machine.start()) == ["a"]
        assert "Read-only" in machine.ctl("set", "a", "x=1", status=1).stderr
        machine.daemon.stop()


def test_a_disk_that_works_again_catches_up_by_itself(machine):
    client = machine.start()
    machine.controls.disk.error = errno.EIO
    machine.ctl("box", "a", "keep=reboot", status=1)
    machine.controls.disk.error = 0
    wait_until(lambda: client.step(5 * SECOND) or "lib again" in machine.daemon.log, "it is saved")
    assert names(machine.cut_power()) == ["a"]


def test_a_stuck_disk_holds_up_only_those_who_wait_for_it(machine):
    client = machine.start()
    machine.controls.disk_is_stuck = 1
    client.create("box", "a", keep="reboot")
    client.send("commit", serial=99, stages="saved")
    client.status()
    machine.ctl("box", "b")
    client.status()
    assert client.take("saved") == []
    machine.controls.disk_is_stuck = 0
    assert client.wait("saved", 99).error == 0


# Wear.


def slide(client, number, name="ads", size=(1920, 1080)):
    """No chunk of it is like another, or like one of another slide."""
    surface = client.surface(*size, "XRGB8888", name)
    for y in range(0, size[1], 16):
        client.draw(surface, "pixel", color=BLACK + number, y=y)
        client.draw(surface, "pixel", color=BLACK + y, x=1, y=y)
    return surface


def same_name(client, number):
    client.create("sprite", "ads", surface=slide(client, number), keep="reboot")


def no_name(client, number):
    sprite = client.new("find_object", name="ads") if number else client.create(
        "sprite", "ads", keep="reboot")
    surface = slide(client, number, "")
    client.set(sprite, surface=surface)
    client.send("release", id=surface)


def new_names(client, number):
    surface = slide(client, number, f"ads {number}")
    client.create("sprite", f"ads {number}", surface=surface, keep="reboot")
    client.send("remove_matching", pattern=f"ads {number - 1}")


@pytest.mark.slow
@pytest.mark.parametrize("show", [same_name, no_name, new_names])
def test_a_day_of_slides_spares_the_disk_and_holds_up_no_price(machine, show):
    """Every slide would be 1,100 MiB."""
    client = machine.start(state_dir=None)
    other = machine.daemon.connect()
    price = other.create("text", "price", keep="reboot")
    for number in range(144):
        show(client, number)
        for id in range(1, next(client._ids)):
            client.send("release", id=id)
        save(client)
        if number % 8 == 7:
            other.set(price, text=str(number))
            before = machine.controls.disk_bytes
            save(other)
            assert machine.controls.disk_bytes > before
        client.step(600 * SECOND if number < 143 else 0)
    assert 64 * MIB < machine.controls.disk_bytes < 256 * MIB
    client = machine.cut_power()
    assert values(client, "price")["text"] == b"143"
    if show != new_names:
        assert 72 < client.screenshot()[0, 0] - BLACK < 144, "a slide of the last half day"


@pytest.mark.slow
@pytest.mark.parametrize("names_change", [False, True])
def test_a_ticking_label_spares_the_disk_and_holds_up_no_price(machine, names_change):
    """With its ticks closer together, so that they take a minute of the allowance's day."""
    client = machine.start(state_dir=None)
    for number in range(4000):
        client.create("group", f"clock {number * names_change}", x=number, keep="reboot")
        if names_change:
            client.send("remove_matching", pattern=f"clock {number - 1}")
        save(client)
    saves = machine.controls.disk_bytes // (2 * 4096)
    assert 500 < saves < 3700
    machine.ctl("box", "price", "keep=reboot")
    machine.ctl("set", "price", "x=5")
    assert sorted(entry.x for entry in machine.cut_power().list()) == [5, 3999]


@pytest.mark.parametrize("end", ["rest", "stop", "remove"])
def test_what_lags_reaches_the_disk_once_it_has_ended(machine, end):
    client = machine.start(state_dir=None)
    for number in range(16):
        same_name(client, number)
        client.send("release", id=2 * number + 1)
        save(client)
    written = machine.controls.disk_bytes
    assert written < 10 * 8 * MIB
    if end == "rest":
        for seconds in 120, 1:
            client.step(seconds * SECOND)
        wait_until(lambda: machine.controls.disk_bytes > written, "it is written")
        machine.ctl("group", "after", "keep=reboot")
    elif end == "stop":
        machine.daemon.stop()
    else:
        machine.ctl("remove", "ads")
    assert machine.cut_power().screenshot()[0, 0] == BLACK + 15 * (end != "remove")


@pytest.mark.slow
def test_restarts_do_not_refill_the_allowance(machine):
    client = machine.start(state_dir=None)
    for number in range(64):
        same_name(client, number)
        client.send("release", id=2 * (number % 4) + 1)
        save(client)
        if number % 4 == 3:
            client = machine.crash()
    assert machine.controls.disk_bytes < 256 * MIB, "all would be 506 MiB"


@pytest.mark.slow
def test_small_things_that_come_and_go_hold_up_no_new_picture(machine):
    client = machine.start(state_dir=None)
    for number in range(1200):
        client.create("group", f"ticket {number}", keep="reboot")
        client.send("remove_matching", pattern=f"ticket {number - 1}")
        save(client)
    client.create("sprite", "logo", surface=slide(client, 7, "logo"), keep="reboot")
    save(client)
    assert machine.cut_power().screenshot()[0, 0] == BLACK + 7


@pytest.mark.slow
def test_many_pictures_that_change_once_do_not_lag(machine):
    client = machine.start(state_dir=None, limit_total=4096, limit_memory=1024, limit_saved=512)
    for version in 1, 2:
        for number in range(20):
            surface = slide(client, 100 * version + number, f"dish {number}")
            client.create("sprite", f"dish {number}", surface=surface, x=number, keep="reboot")
            client.send("release", id=surface)
            save(client)
    assert list(machine.cut_power().screenshot()[0, :20] - BLACK) == list(range(200, 220))


def test_a_picture_that_was_written_is_not_written_again_after_a_reboot(machine, rng):
    client = machine.start()
    client.set(noise(client, rng, "a"), keep="reboot")
    save(client)
    client = machine.cut_power()
    before = machine.chunks(machine.disk)
    client.create("box", "b", keep="reboot")
    save(client)
    assert machine.chunks(machine.disk) == before and len(before) == 3
