"""Fonts come, change and go while the daemon runs."""

import mmap
import os
import re
import shutil
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from harness import pixels
from harness.client import Refused
from harness.daemon import wait_until
from harness.fonts import bars

WIDTH, HEIGHT, WHITE = 200, 40, 0xffffffff
THIN, THICK = bars(width=100, padding=200_000), bars(width=200)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    configure(tmp_path, monkeypatch, "/usr/share/fonts/truetype/dejavu", tmp_path / "system")
    for name in "fonts", "system":
        (tmp_path / name).mkdir()
    return tmp_path / "fonts"


def configure(tmp_path, monkeypatch, *folders):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig>{''.join(f'<dir>{folder}</dir>' for folder in folders)}"
        f"<cachedir>{tmp_path}/cache</cachedir><alias><family>sans-serif</family>"
        "<prefer><family>DejaVu Sans</family></prefer></alias></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))


@pytest.fixture
def start(start_daemon, folder):
    return lambda: start_daemon(mode=f"{WIDTH}x{HEIGHT}", font_dir=folder)


def show(client, text, font="Bars", **properties):
    client.create("text", "label", text=text, font=font, font_size=40, **properties)
    client.commit()
    return client.screenshot()


def row_of_bars(count, width):
    """At a size of 40, a letter is 24 pixels wide and stands 32 high."""
    return pixels.picture(WIDTH, HEIGHT, *[(24 * i, 0, width, 32, WHITE) for i in range(count)])


def width_of(client, font="Bars", size=100):
    return client.query("measure", "measured", text="Closed", font=font, size=size).width


def await_picture(client, expected):
    wait_until(lambda: np.array_equal(client.screenshot(), expected), "the label has its new font")


@pytest.mark.parametrize("place", ["fonts", "system"])
@pytest.mark.parametrize("old, new, width", [(THIN, THICK, 8), (THICK, THIN, 4)],
                         ids=["shorter", "longer"])
def test_a_font_in_use_is_overwritten(start, tmp_path, place, old, new, width):
    (tmp_path / place / "bars.ttf").write_bytes(old)
    client = start().connect()
    pixels.assert_same(show(client, "Open"), row_of_bars(4, 12 - width))
    (tmp_path / place / "bars.ttf").write_bytes(new)
    pixels.assert_same(show(client, "Closed"), row_of_bars(6, width))


def test_a_font_that_is_cut_short_unheard_does_not_kill(start, folder, tmp_path):
    """Inotify tells a folder nothing of writes through a link that was made later."""
    (folder / "bars.ttf").write_bytes(THIN)
    client = start().connect()
    show(client, "Open")
    os.link(folder / "bars.ttf", tmp_path / "link")
    (tmp_path / "link").write_bytes(THICK)
    pixels.assert_same(show(client, "Closed"), row_of_bars(6, 8))


@pytest.mark.parametrize("used", ["Bars", "DejaVu Serif"])
def test_a_deleted_font_gives_the_sans_serif(start, folder, used):
    (folder / "bars.ttf").write_bytes(THIN)
    client = start().connect()
    sans = show(client, "Closed", "DejaVu Sans")
    show(client, "Open", used)
    (folder / "bars.ttf").unlink()
    assert width_of(client, size=57) == width_of(client, "DejaVu Sans", 57)
    pixels.assert_same(show(client, "Closed"), sans)


def write(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(THICK)


def rename_into(folder):
    write(folder / ".partial")
    (folder / ".partial").rename(folder / "bars.ttf")


def replace_folder(folder):
    write(folder.with_name("next") / "bars.ttf")
    folder.rename(folder.with_name("last"))
    folder.with_name("next").rename(folder)


@pytest.mark.parametrize("install", [
    lambda folder: write(folder / "bars.ttf"),
    lambda folder: write(folder / "a/b/bars.ttf"),
    lambda folder: write(folder.with_name("system") / "bars.ttf"),
    rename_into, replace_folder,
], ids=["copy", "subfolder", "system", "rename", "folder"])
@pytest.mark.parametrize("marquee", [0, 1])
def test_a_new_font_reaches_the_labels_by_itself(start, folder, install, marquee):
    client = start().connect()
    show(client, "Closed", marquee=marquee, width=150)
    install(folder)
    await_picture(client, row_of_bars(6, 8))
    assert width_of(client) == 360


def test_a_folder_that_is_made_later_is_found(start, folder):
    folder.rmdir()
    client = start().connect()
    assert width_of(client) != 360
    write(folder / "bars.ttf")
    assert width_of(client) == 360
    shutil.rmtree(folder)
    assert width_of(client) != 360
    write(folder / "bars.ttf")
    assert width_of(client) == 360


def test_a_font_behind_a_link_is_followed(start, folder, tmp_path):
    write(tmp_path / "elsewhere/bars.ttf")
    (folder / "bars.ttf").symlink_to(tmp_path / "elsewhere/bars.ttf")
    client = start().connect()
    show(client, "Closed")
    (tmp_path / "elsewhere/bars.ttf").write_bytes(THIN)
    await_picture(client, row_of_bars(6, 4))


@pytest.mark.parametrize("place", ["fonts", "system"])
def test_fontconfigs_cache_of_a_half_written_font_is_not_believed(start, tmp_path, place):
    with open(tmp_path / place / "bars.ttf", "wb") as file:
        first = start()
        assert width_of(first.connect()) != 360
        first.stop()
        file.write(THICK)
    assert width_of(start().connect()) == 360


def test_the_first_font_of_all_is_found(start, folder, tmp_path, monkeypatch):
    configure(tmp_path, monkeypatch)
    client = start().connect()
    with pytest.raises(Refused, match="no fonts"):
        width_of(client)
    write(folder / "bars.ttf")
    pixels.assert_same(show(client, "Closed"), row_of_bars(6, 8))
    (folder / "bars.ttf").unlink()
    with pytest.raises(Refused, match="no fonts"):
        width_of(client)
    pixels.assert_same(client.screenshot(), row_of_bars(6, 8))


def test_a_reload_finds_what_inotify_cannot_see(start, folder):
    """Writes to a mapping raise no event, as those on another machine's disk do not."""
    write(folder / "bars.ttf")
    daemon = start()
    client = daemon.connect()
    with open(folder / "bars.ttf", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapping:
        show(client, "Closed")
        mapping[:] = bars(width=100)
        daemon.process.send_signal(signal.SIGHUP)
        await_picture(client, row_of_bars(6, 4))


@pytest.mark.slow
def test_text_is_right_while_a_font_keeps_changing(start, folder, rng):
    (folder / "bars.ttf").write_bytes(THIN)
    client = start().connect()
    sizes = range(50, 200, 25)
    allowed = {size: (width_of(client, "DejaVu Sans", size), size * 18 // 5) for size in sizes}
    done = threading.Event()

    def churn():
        while not done.wait(rng.choice([0, 0, 0.001, 0.01, 0.06])):
            (folder / "bars.ttf").write_bytes(rng.choice([THIN, THICK]))

    writer = threading.Thread(target=churn)
    writer.start()
    try:
        for size in sizes:
            assert width_of(client, size=size) in allowed[size]
            assert width_of(client, "DejaVu Sans", size) == allowed[size][0]
    finally:
        done.set()
        writer.join()
    write(folder / "bars.ttf")
    pixels.assert_same(show(client, "Closed"), row_of_bars(6, 8))


def test_watching_wakes_no_thread(start, folder):
    def switches():
        tasks = Path(f"/proc/{daemon.process.pid}/task").glob("*/status")
        return [re.findall(r"ctxt_switches:\s*(\d+)", task.read_text()) for task in tasks]

    def stays_asleep():
        before = switches()
        time.sleep(0.5)
        return switches() == before

    daemon = start()
    client = daemon.connect()
    show(client, "Closed")
    write(folder / "bars.ttf")
    await_picture(client, row_of_bars(6, 8))
    wait_until(stays_asleep, "no thread wakes")
