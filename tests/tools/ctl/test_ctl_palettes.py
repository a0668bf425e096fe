"""Formats, palettes, indexed files and outputs."""

import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from harness import pixels, wire

RED, GREEN, BLUE = 0xffff0000, 0xff00ff00, 0xff0000ff
TRUE_COLOR = [name for name, format in wire.FORMATS.items() if format.masks[0]]


def indexed_png(rng, bits, **options):
    image = Image.frombytes("P", (61, 47), bytes(rng.randrange(1 << bits) for _ in range(61 * 47)))
    image.putpalette(rng.randbytes(3 << bits))
    file = io.BytesIO()
    image.save(file, "PNG", bits=bits, **options)
    return file.getvalue()


def on_black(straight):
    channels = pixels.split(straight)
    return pixels.join(pixels.multiply(channels, channels[..., 3:])) | pixels.OPAQUE


def formats(blitctl):
    return [entry["format"] for entry in json.loads(blitctl("list", "--json", "--surfaces").stdout)]


def scanout(blitctl):
    return io.BytesIO(blitctl("screenshot", "-", "source=scanout", input=b"").stdout)


def test_a_surface_of_every_format(blitctl):
    blitctl("run", "-", input="".join(f"surface {n} 3 2 format={n}\n" for n in wire.FORMATS))
    assert sorted(formats(blitctl)) == sorted(wire.FORMATS)


def test_shared_and_mapped_palettes_follow_their_owner(blitctl, client):
    blitctl("run", "-", input="""
        surface owner 1 1 format=C8
        surface shared 4 4 format=C4 palette=owner
        surface mapped 4 4 format=C1 palette-map=owner
        palette mapped 0 200 201
        draw shared clear index=9
        draw mapped pixel 1 1 index=1
        sprite shared shared
        sprite mapped mapped x=10""")
    blitctl("palette", "owner", 9, "red")
    blitctl("palette", "owner", 200, "lime", "#00f")
    expected = pixels.picture(64, 48, (0, 0, 4, 4, RED), (10, 0, 4, 4, GREEN), (11, 1, 1, 1, BLUE))
    pixels.assert_same(client.screenshot(), expected)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_raw_table_recolours_a_picture(blitctl, client, rng, tmp_path, mode):
    png, table = indexed_png(rng, 8), rng.randbytes(256 * len(mode))
    (tmp_path / "a.pal").write_bytes(table)
    blitctl("image", "a", "-", "format=C8", input=png)
    blitctl("palette", "a", "file=a.pal", cwd=tmp_path)
    colors = pixels.join(np.asarray(Image.frombytes(mode, (256, 1), table).convert("RGBA"), "u4"))
    expected = on_black(colors[0][np.asarray(Image.open(io.BytesIO(png)))])
    pixels.assert_same(client.screenshot()[:47, :61], expected)


@pytest.mark.parametrize("size", [0, 512, 767, 769, 1025, 1280])
def test_a_table_of_another_size_is_refused(blitctl, tmp_path, size):
    (tmp_path / "a.pal").write_bytes(bytes(size))
    error = blitctl("palette", "a", "file=a.pal", cwd=tmp_path, status=1).stderr
    assert "a.pal" in error and "768 bytes (RGB) or 1024 (RGBA)" in error


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
@pytest.mark.parametrize("key", ["indexed=on", "format=C8"])
def test_an_indexed_file_keeps_its_palette_and_alpha(blitctl, client, rng, bits, key):
    png = indexed_png(rng, bits, transparency=rng.randbytes(1 << bits - 1))
    blitctl("image", "a", "-", key, input=png)
    assert formats(blitctl) == [f"C{bits}" if key == "indexed=on" else "C8"]
    pixels.assert_same(client.screenshot()[:47, :61], on_black(pixels.read_png(io.BytesIO(png))))


def test_an_interlaced_file(blitctl, client):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    # A picture of 2×2 has pixels in the first, sixth and seventh passes.
    blitctl("image", "a", "-", "indexed=on", input=b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [
        b"IHDR" + struct.pack(">2I5B", 2, 2, 2, 3, 0, 0, 1),
        b"PLTE" + bytes.fromhex("ff0000 00ff00 0000ff"),
        b"IDAT" + zlib.compress(bytes([0, 0x00, 0, 0x40, 0, 0x90])), b"IEND"])))
    assert client.screenshot()[:2, :2].tolist() == [[RED, GREEN], [BLUE, GREEN]]


@pytest.mark.parametrize("name, cause", [
    ("rgb.png", "not indexed"), ("a.gif", "not an indexed PNG"), ("short.png", "truncated"),
    ("bad.png", "damaged"), ("deep.png", "C4 has only 16"), ("wide.png", "16385x1"),
    ("none.png", "No such file")])
def test_a_file_whose_indices_cannot_be_kept(blitctl, rng, tmp_path, name, cause):
    png = indexed_png(rng, 4)
    Image.new("RGB", (2, 2)).save(tmp_path / "rgb.png")
    Image.new("P", (2, 2)).save(tmp_path / "a.gif")
    Image.new("P", (16385, 1)).save(tmp_path / "wide.png")
    (tmp_path / "short.png").write_bytes(png[:-100])
    (tmp_path / "bad.png").write_bytes(png[:300] + bytes(20) + png[320:])
    (tmp_path / "deep.png").write_bytes(indexed_png(rng, 8))
    error = blitctl("load", "a", name, "format=C4", cwd=tmp_path, status=1).stderr
    assert name in error and cause in error and error.count("\n") == 1
    assert formats(blitctl) == []


@pytest.mark.parametrize("format", TRUE_COLOR)
def test_a_scanout_screenshot_of_every_format(start_daemon, rng, format):
    blitctl, png = start_daemon(format=format, pitch=300).ctl, indexed_png(rng, 8)
    blitctl("image", "a", "-", input=png)
    expected = pixels.stored(pixels.read_png(io.BytesIO(png)), wire.FORMATS[format])
    pixels.assert_same(pixels.read_png(scanout(blitctl))[:47, :61], expected)


def test_an_indexed_output_and_its_screenshot(start_daemon, rng):
    daemon = start_daemon(format="C8", pitch=100)
    table = bytes(c for i in range(256) for c in (0, i, 0))
    name = daemon.connect().status().outputs[0].name
    daemon.ctl("output-palette", "file=-", input=table)
    daemon.ctl("output-palette", 7, "red", "blue", f"output={name}")
    daemon.ctl("run", "-", input="box a color=blue\nbox b color=red width=5\n")
    image = Image.open(scanout(daemon.ctl))
    assert bytes(image.getpalette()) == table[:21] + bytes.fromhex("ff0000 0000ff") + table[27:]
    assert np.asarray(image).tolist() == [[7] * 5 + [8] * 59] * 48


def test_dither_is_set_and_unset(start_daemon):
    daemon = start_daemon(format="RGB565")
    client = daemon.connect()

    def colors():
        return len(np.unique(client.picture("scanout").pixels))

    daemon.ctl("box", "a", "color=#888888")
    assert colors() == 1
    daemon.ctl("output", client.status().outputs[0].name, "dither=on")
    assert colors() > 1
    daemon.ctl("output", "dither=")
    assert colors() == 1
