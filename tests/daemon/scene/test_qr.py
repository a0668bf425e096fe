"""QR codes, read back by zbar."""

import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import pixels
from harness.machine import BLACK, save
from harness.timing import MS, animate

WHITE, NAVY, CREAM = 0xffffffff, 0xff000080, 0xfffff8dc
LINK = "https://example.org/menü?table=7"  # version 3, of 29 modules


@pytest.fixture
def daemon(start_daemon):
    return start_daemon(mode="400x400")


@pytest.fixture
def decode(tmp_path):
    def decode(picture):
        Image.fromarray((picture >> 8 & 255).astype(np.uint8)).save(tmp_path / "code.pgm")
        return subprocess.run(["zbarimg", "--quiet", "--nodbus", "--oneshot", "--raw", "-Sbinary",
                               tmp_path / "code.pgm"], capture_output=True).stdout.decode()

    return decode


@pytest.mark.parametrize("given, width, height", [
    ({}, 148, 148), (dict(width=111), 111, 111), (dict(height=201), 201, 201),
    (dict(width=397, height=130), 397, 130)])
def test_it_is_sharp_and_has_its_quiet_zone(client, decode, given, width, height):
    client.create("qr", text=LINK, color=NAVY, background=CREAM, **given)
    client.commit()
    entry, = client.list()
    assert (entry.width, entry.height) == (width, height)
    box = client.screenshot()[:height, :width]
    assert set(np.unique(box)) == {NAVY, CREAM} and decode(box) == LINK
    module = min(width, height) // 37
    rows, columns = np.nonzero(box == NAVY)
    assert min(rows.min(), columns.min(), height - 1 - rows.max(),
               width - 1 - columns.max()) >= 4 * module
    code = box[rows.min():rows.max() + 1, columns.min():columns.max() + 1]
    assert code.shape == (29 * module, 29 * module)
    pixels.assert_same(code, code[::module, ::module].repeat(module, 0).repeat(module, 1))


def test_the_natural_size_fits_the_code_at_every_length(start_daemon, rng):
    client = start_daemon(mode="740x740").connect()
    code = client.create("qr")
    for length in [14, 15, 2331, *(rng.randint(1, 2331) for _ in range(20))]:
        client.set(code, text="x" * length)
        client.commit()
        side = client.list()[0].width
        rows, columns = np.nonzero(client.screenshot()[:side, :side] == BLACK)
        assert (rows.min(), rows.max() + 1) == (16, side - 16), length


def test_the_longest_text_and_one_that_is_longer(client, decode):
    longest = ("0123456789 abc " * 200)[:2331]
    code = client.create("qr", text=longest, width=400)
    client.commit()
    client.set(code, text=longest + "x")
    assert "at most 2331" in client.refusal().message
    client.create("qr", text=longest + "x")
    assert client.refusal().field == "text"
    assert decode(client.screenshot()) == longest


def test_no_text_or_no_room_leaves_the_background(client):
    client.create("qr", width=50)
    client.create("qr", text=LINK, x=100, width=36)
    client.commit()
    pixels.assert_same(client.screenshot(),
                       pixels.picture(400, 400, (0, 0, 50, 50, WHITE), (100, 0, 36, 36, WHITE)))


def test_scaled_animated_and_restored(machine, decode):
    client = machine.start(mode="400x400")
    group = client.create("group", "g", logical_size=(290, 290), keep="restart")
    code = client.create("qr", "q", text=LINK, parent=group, keep="restart")
    client.commit()
    animate(client, code, 100 * MS, width=280)
    client.commit()
    for _ in range(3):
        client.step(50 * MS)
        picture = client.screenshot("scanout")
        assert set(np.unique(picture)) == {BLACK, WHITE} and decode(picture) == LINK
    save(client)
    pixels.assert_same(machine.crash().screenshot(), picture)


def test_blitctl(blitctl, client, decode):
    blitctl("text", "link", "a label first")
    blitctl("qr", "link", "first", "x=50%", "y=50%", "anchor=center")
    blitctl("set", "link", f"text={LINK}")
    assert decode(client.screenshot()) == LINK
    assert "at most 2331" in blitctl("qr", "link", "x" * 3000, status=1).stderr
