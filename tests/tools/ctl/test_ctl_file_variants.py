"""Less usual layouts of the files that blitd decodes itself, against Pillow."""

import io
import struct

import pytest
from PIL import Image

from harness import pixels
from showing import encoded, screenshot
from test_ctl_files import assert_shows, dds
from test_ctl_play import chunk, flic


@pytest.mark.parametrize("dxgi, fourcc, block", [(71, b"DXT1", 8), (74, b"DXT3", 16),
                                                 (77, b"DXT5", 16)])
def test_compressed_dds_with_the_later_header(blitctl, rng, dxgi, fourcc, block):
    blocks = rng.randbytes(4 * block)
    header = struct.pack("<5I", dxgi, 3, 0, 1, 0)
    blitctl("image", "a", "-", input=dds(8, 8, header + blocks, b"DX10"))
    assert_shows(blitctl, pixels.read_png(io.BytesIO(dds(8, 8, blocks, fourcc))))


def test_a_dib_with_bit_fields_as_the_clipboard_has_it(blitctl, rng):
    header = struct.pack("<IiiHHI20x", 40, 6, 5, 1, 32, 3)
    file = header + struct.pack("<3I", 0xff0000, 0xff00, 0xff) + rng.randbytes(6 * 5 * 4)
    blitctl("image", "a", "-", input=file)
    expected = Image.frombytes("RGB", (6, 5), file[52:], "raw", "BGRX", 0, -1)
    assert_shows(blitctl, pixels.read_png(io.BytesIO(encoded(expected, "PNG"))))


def test_an_animation_longer_than_one_read(blitctl, rng):
    greys = chunk(4, b"\1\0\0\0" + bytes(level for level in range(256) for _ in "rgb"))
    frames = [rng.randbytes(64 * 48) for _ in range(30)]
    blitctl("play", "a", "-",
            input=flic([[greys, chunk(16, frame)] for frame in frames], size=(64, 48)))
    assert bytes((screenshot(blitctl) & 0xff).ravel().tolist()) == frames[-1]
