"""DIB, DDS, and pictures that are reduced as they are loaded."""

import io
import struct

import pytest
from PIL import Image

from harness import pixels, wire
from showing import BLACK, BLUE, LIME, RED, WHITE, encoded, noise, objects, screenshot, surfaces


def assert_shows(blitctl, straight):
    height, width = straight.shape
    channels = pixels.split(straight)
    on_black = pixels.join(pixels.multiply(channels, channels[..., 3:])) | BLACK
    pixels.assert_same(screenshot(blitctl)[:height, :width], on_black)


@pytest.mark.parametrize("mode", ["RGB", "L", "1"])
def test_dib(blitctl, rng, mode):
    image = noise(rng, "RGB", 61, 47).convert(mode)
    file = encoded(image, "DIB")
    blitctl("image", "a", "-", input=file)
    assert_shows(blitctl, pixels.read_png(io.BytesIO(encoded(image, "PNG"))))
    assert b"truncated" in blitctl("image", "a", "-", input=file[:-20], status=1).stderr


def dds(width, height, data, fourcc=b"", flags=4, bits=0, masks=(0, 0, 0, 0)):
    return struct.pack("<4s4I56x2I4s5I20x", b"DDS ", 124, 0x1007, height, width, 32, flags, fourcc,
                       bits, *masks) + data


@pytest.mark.parametrize("fourcc, block", [(b"DXT1", 8), (b"DXT3", 16), (b"DXT5", 16)])
def test_compressed_dds_matches_pillow(blitctl, rng, fourcc, block):
    file = dds(61, 46, rng.randbytes(16 * 12 * block), fourcc)
    blitctl("image", "a", "-", input=file)
    assert_shows(blitctl, pixels.read_png(io.BytesIO(file)))
    assert b"truncated" in blitctl("image", "a", "-", input=file[:-1], status=1).stderr


@pytest.mark.parametrize("name", ["ARGB8888", "BGR888", "RGB565", "XRGB1555"])
def test_uncompressed_dds(blitctl, rng, name):
    format = wire.FORMATS[name]
    pitch = 13 * format.bits // 8
    data = rng.randbytes(pitch * 7)
    blitctl("image", "a", "-", input=dds(13, 7, data, flags=0x40 | bool(format.masks[3]),
                                         bits=format.bits, masks=format.masks))
    assert_shows(blitctl, pixels.widen(pixels.view(data, 13, 7, pitch, format), format))


@pytest.mark.parametrize("mode", ["L", "LA"])
def test_grey_dds_as_pillow_writes_it(blitctl, rng, mode):
    image = noise(rng, mode, 13, 7)
    blitctl("image", "a", "-", input=encoded(image, "DDS"))
    assert_shows(blitctl, pixels.read_png(io.BytesIO(encoded(image, "PNG"))))


@pytest.mark.parametrize("flags, bits, masks, pixel, on_black", [
    (0x20001, 16, (0xff, 0xff, 0xff, 0xff000000), "ff80", 0x808080),
    (0x20000, 8, (0xff000000, 0xff000000, 0xff000000, 0), "40", 0x404040),
    (0x20001, 8, (0x0f, 0, 0, 0xf0), "f4", 0x444444),
    (0x41, 24, (0xff0000, 0xff00, 0xff, 0xff000000), "102040", 0x402010)],
    ids=["grey and alpha of Pillow 11", "grey of Pillow 11", "A4L4", "no room for alpha"])
def test_dds_masks_count_only_inside_the_pixel(blitctl, flags, bits, masks, pixel, on_black):
    file = dds(1, 1, bytes.fromhex(pixel), flags=flags, bits=bits, masks=masks)
    blitctl("image", "a", "-", input=file)
    assert screenshot(blitctl)[0, 0] == BLACK | on_black


@pytest.mark.parametrize("dxgi, alpha_mode, pixel, on_black", [
    (87, 0, "0000ff80", 0x800000), (87, 2, "10204080", 0x402010), (87, 3, "10204000", 0x402010),
    (28, 1, "102040ff", 0x102040), (65, 0, "40", 0x404040), (85, 0, "e007", 0x00ff00),
    (86, 0, "00fc", 0xff0000), (115, 0, "23f1", 0x112233)])
def test_dds_with_the_later_header(blitctl, dxgi, alpha_mode, pixel, on_black):
    data = struct.pack("<5I", dxgi, 3, 0, 1, alpha_mode) + bytes.fromhex(pixel)
    blitctl("image", "a", "-", input=dds(1, 1, data, b"DX10"))
    assert screenshot(blitctl)[0, 0] == BLACK | on_black


@pytest.mark.parametrize("file, cause", [
    (dds(4, 4, bytes(16), b"ATI2"), b"DXT1, DXT3 or DXT5"), (b"DDS |", b"truncated"),
    (dds(2**32 - 1, 4, b"", b"DXT1"), b"at most"), (dds(0, 4, b"", b"DXT1"), b"no pixels")],
    ids=["kind", "short", "wide", "empty"])
def test_bad_dds(blitctl, file, cause):
    assert cause in blitctl("image", "a", "-", input=file, status=1).stderr


def quarters(width, height):
    corners = Image.frombytes("RGB", (2, 2), bytes.fromhex("ff0000 00ff00 0000ff ffffff"))
    return corners.resize((width, height), Image.NEAREST)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    photo = quarters(8192, 1280)
    photo.save(folder / "wide.jpg")
    photo.save(folder / "wide.png", compress_level=1)
    exif = Image.Exif()
    exif[0x0112] = 6
    photo.transpose(Image.ROTATE_90).save(folder / "turned.jpg", exif=exif)
    return folder


def size_of_surface(blitctl):
    [surface] = surfaces(blitctl)
    return surface["width"], surface["height"]


def corners_of(blitctl):
    """To the nearest pure colour."""
    return pixels.join(pixels.split(screenshot(blitctl)[[0, 0, -1, -1], [0, -1, 0, -1]])
                       // 128 * 255).tolist()


@pytest.mark.parametrize("name", ["wide.jpg", "turned.jpg", "wide.png"])
def test_a_large_picture_is_reduced_to_its_box(blitctl, photos, name):
    blitctl("image", "a", photos / name, "width=100%", "height=100%", "fit=cover")
    assert size_of_surface(blitctl) == (307, 48)
    assert corners_of(blitctl) == [RED, LIME, BLUE, WHITE]


@pytest.mark.parametrize("keys, size", [
    ("width=64 height=48 fit=contain", (64, 10)), ("height=50%-4", (128, 20)), ("", (4096, 640)),
    ("width=64 reduce=off", (8192, 1280))])
def test_the_size_that_is_kept(blitctl, photos, keys, size):
    blitctl("image", "a", photos / "wide.jpg", *keys.split())
    assert size_of_surface(blitctl) == size


@pytest.mark.parametrize("name, keys", [
    ("wide.jpg", "crop=4064,616,64,48"), ("turned.jpg", "crop=3456,160,1280,960 width=100%")])
def test_a_crop_is_in_the_pixels_of_the_file(blitctl, photos, name, keys):
    blitctl("image", "a", photos / name, *keys.split())
    assert size_of_surface(blitctl) == (64, 48)
    assert corners_of(blitctl) == [RED, LIME, BLUE, WHITE]


def test_a_later_crop_is_in_the_pixels_of_the_file_too(blitctl, photos):
    blitctl("image", "a", photos / "wide.jpg", "width=100%", "height=100%")
    blitctl("set", "a", "crop=5000,0,2000,400")
    assert corners_of(blitctl) == [LIME] * 4
    blitctl("set", "a", "crop=0,0,2000,1280")
    assert corners_of(blitctl) == [RED, RED, BLUE, BLUE]


def test_a_small_picture_is_kept_whole(blitctl, rng):
    blitctl("image", "a", "-", "width=4", "crop=1,2,8,8", input=encoded(noise(rng, "RGB"), "PNG"))
    assert size_of_surface(blitctl) == (64, 48)
    assert objects(blitctl)["a"]["crop"] == "1,2,8,8"
