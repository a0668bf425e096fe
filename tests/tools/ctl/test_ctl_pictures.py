"""Pixels: drawing, picture files and screenshots."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

from harness import pixels, wire
from showing import BLUE, RED, WHITE, encoded, noise, screenshot, surfaces


@pytest.mark.parametrize("lines, rects", [
    (["clear color=red"], [(0, 0, 64, 48, RED)]),
    (["clear color=red", "clear"], []),
    (["pixel 3 4"], [(3, 4, 1, 1, WHITE)]),
    (["hline -2 4 9 color=red"], [(0, 4, 7, 1, RED)]),
    (["vline 2 4 9 color=#ff000080"], [(2, 4, 1, 9, 0x80ff0000)]),
    (["line 1 2 40 13"], [(x, y, 1, 1, WHITE) for x, y in pixels.line(1, 2, 40, 13)]),
    (["rect 1 2 10 8 stroke=2"], [(1, 2, 10, 8, WHITE), (3, 4, 6, 4, 0xff000000)]),
    (["clear color=red", "rect 0 0 64 48 color=#0000ff80 blend=copy"],
     [(0, 0, 64, 48, 0x800000ff)]),
    (["clip 2 3 4 5", "clear color=red", "unclip", "pixel 0 0"],
     [(2, 3, 4, 5, RED), (0, 0, 1, 1, WHITE)]),
    (["clear color=red", "blit blue 5 6 crop=0,0,2,3 opacity=0.2"],
     [(0, 0, 64, 48, RED), (5, 6, 2, 3, 0x330000ff)]),
    (["rect 0 0 4 4", "blit s 2 0"], [(0, 0, 6, 4, WHITE)]),
    (["rect 0 0 4 4", "blit s -2 0"], [(0, 0, 2, 4, WHITE)]),
])
def test_primitives(blitctl, lines, rects):
    setup = "surface blue 8 8\ndraw blue clear color=blue\nsurface s 64 48\nsprite s s\n"
    blitctl("run", "-", input=setup + "".join(f"draw s {line}\n" for line in lines))
    pixels.assert_same(screenshot(blitctl), pixels.picture(64, 48, *rects))


def test_a_clip_lasts_as_long_as_its_transaction(blitctl):
    blitctl("run", "-", input="""
        screen s
        draw s clip 0 0 2 2
        remove other
        draw s clear color=red
        commit
        draw s pixel 9 9""")
    expected = pixels.picture(64, 48, (0, 0, 2, 2, RED), (9, 9, 1, 1, WHITE))
    pixels.assert_same(screenshot(blitctl), expected)


def test_a_scanout_screenshot_has_the_precision_of_its_format(start_daemon, rng):
    blitctl = start_daemon(format="RGB565", pitch=200).ctl
    png = encoded(noise(rng, "RGB"), "PNG")
    blitctl("image", "a", "-", input=png)
    expected = pixels.stored(pixels.read_png(io.BytesIO(png)), wire.FORMATS["RGB565"])
    pixels.assert_same(screenshot(blitctl, "source=scanout"), expected)


@pytest.mark.parametrize("format, mode", [
    ("PNG", "RGB"), ("PNG", "L"), ("BMP", "RGB"), ("GIF", "L"), ("PPM", "RGB"), ("TGA", "RGB"),
    ("TIFF", "RGB"), ("JPEG", "L")])
def test_opaque_files(blitctl, rng, tmp_path, format, mode):
    path = tmp_path / f"a.{format.lower()}"
    noise(rng, mode, 61, 47).save(path)
    blitctl("image", "a", path)
    pixels.assert_same(screenshot(blitctl)[:47, :61], pixels.read_png(path))
    assert surfaces(blitctl)[0]["format"] == "XRGB8888"


def test_alpha_is_premultiplied(blitctl, rng):
    png = encoded(noise(rng, "RGBA"), "PNG")
    blitctl("box", "under", "color=blue")
    blitctl("load", "a", "-", input=png)
    blitctl("sprite", "a", "a")
    source = pixels.split(pixels.read_png(io.BytesIO(png)))
    source[..., :3] = pixels.multiply(source[..., :3], source[..., 3:])
    pixels.assert_same(screenshot(blitctl), pixels.over(pixels.join(source), BLUE))


def test_an_alpha_channel_that_hides_nothing_is_dropped(blitctl):
    blitctl("load", "a", "-", input=encoded(Image.new("RGBA", (3, 2), "red"), "PNG"))
    assert surfaces(blitctl)[0]["format"] == "XRGB8888"


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(blitctl, rng, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    jpeg = encoded(noise(rng, "L", 24, 16), "JPEG", exif=exif)
    blitctl("image", "a", "-", input=jpeg)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg))))
    pixels.assert_same(screenshot(blitctl)[:expected.shape[0], :expected.shape[1]] & 255, expected)


@pytest.mark.parametrize("format, options", [
    ("PNG", {}), ("JPEG", {}), ("JPEG", {"progressive": True}), ("BMP", {}), ("GIF", {}),
    ("PPM", {}), ("TGA", {}), ("TIFF", {}),
    ("ICO", {"bitmap_format": "bmp", "sizes": [(48, 48)]})])
def test_a_truncated_file_leaves_the_old_picture(blitctl, rng, format, options):
    whole = encoded(noise(rng, "RGB"), format, **options)
    blitctl("image", "a", "-", input=whole)
    before = screenshot(blitctl)
    for size in 100, len(whole) // 2, len(whole) * 9 // 10:
        assert b"truncated" in blitctl("image", "a", "-", input=whole[:size], status=1).stderr
    pixels.assert_same(screenshot(blitctl), before)


def run_length_bmp():
    """2×2: a red row under a row that the end marker leaves out."""
    palette, runs = struct.pack("<2I", 0, 0xff0000), bytes([2, 1, 0, 0, 0, 1])
    info = struct.pack("<I2i2H6I", 40, 2, 2, 1, 8, 1, len(runs), 0, 0, 2, 0)
    return struct.pack("<2s3I", b"BM", 62 + len(runs), 0, 62) + info + palette + runs


@pytest.mark.parametrize("file", [run_length_bmp(), b"P3 2 2 255\n0 0 0 0 0 0 255 0 0 255 0 0"],
                         ids=["bmp", "pnm"])
def test_a_file_that_ends_abruptly_is_whole(blitctl, file):
    blitctl("image", "a", "-", input=file)
    pixels.assert_same(screenshot(blitctl), pixels.picture(64, 48, (0, 1, 2, 1, RED)))


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_bytes_after_the_end_of_a_picture_do_no_harm(blitctl, rng, format):
    blitctl("load", "a", "-", input=encoded(noise(rng, "RGB"), format) + rng.randbytes(200_000))
    assert surfaces(blitctl)[0]["width"] == 64


@pytest.mark.parametrize("name, cause", [
    ("missing.png", "No such file"), ("folder", "Is a directory"), ("empty.png", "is empty"),
    ("words.png", "no known picture format"), ("wide.png", "16385x1, but a surface has at most")])
def test_bad_files_are_told_apart(blitctl, tmp_path, name, cause):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty.png").touch()
    (tmp_path / "words.png").write_text("not a picture\n")
    Image.new("L", (16385, 1)).save(tmp_path / "wide.png")
    error = blitctl("image", "a", name, cwd=tmp_path, status=1).stderr
    assert name in error and cause in error and error.count("\n") == 1
    assert surfaces(blitctl) == []


def test_a_picture_cannot_share_standard_input_with_a_script(blitctl):
    assert "holds the script" in blitctl("run", "-", input="load a -\n", status=2).stderr
