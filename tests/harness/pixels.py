"""The pixel rules in NumPy. A picture is a [y, x] array of premultiplied 0xAARRGGBB."""

import numpy as np
from PIL import Image

OPAQUE = np.uint32(0xff000000)
SHIFTS = np.array([16, 8, 0, 24], np.uint32)  # red, green, blue, alpha, like a format's masks


def split(colors):
    return np.asarray(colors, np.uint32)[..., None] >> SHIFTS & np.uint32(255)


def join(channels):
    return (channels << SHIFTS).sum(axis=-1, dtype=np.uint32)


def multiply(a, b):
    """a × b / 255, to the nearest."""
    return (2 * a * b + 255) // 510


def scale(colors, alpha):
    return join(multiply(split(colors), np.uint32(alpha)))


def premultiply(straight):
    return scale(straight | 0xff000000, straight >> 24)


def over(source, under):
    source = split(source)
    return join(np.minimum(source + multiply(split(under), 255 - source[..., 3:]), 255))


def copy(source, under):
    return np.broadcast_to(source, np.shape(under))


BLENDS = {"over": over, "copy": copy}


def _bit_fields(format):
    """(channel, lowest bit, bits) for each channel that the format has."""
    return [(channel, (mask & -mask).bit_length() - 1, bin(mask).count("1"))
            for channel, mask in enumerate(format.masks) if mask]


def narrow(colors, format):
    """Colours as a format's pixel values, truncated, with padding bits clear."""
    channels = split(colors)
    return sum(channels[..., channel] >> np.uint32(8 - bits) << np.uint32(low)
               for channel, low, bits in _bit_fields(format))


def widen(values, format):
    """A format's pixel values as colours, with the high bits repeated."""
    values = np.asarray(values, np.uint32)
    channels = np.full(values.shape + (4,), 255, np.uint32)
    for channel, low, bits in _bit_fields(format):
        top = (values >> low & (1 << bits) - 1) << 8 - bits
        channels[..., channel] = sum(top >> shift for shift in range(0, 8, bits))
    return join(channels)


def stored(colors, format):
    """What colours become when they are kept in a format."""
    return widen(narrow(colors, format), format)


def view(memory, width, height, pitch, format):
    """Memory as a [y, x] array of pixel values, without copying."""
    size = format.bits // 8
    return np.ndarray((height, width), f"<u{size}", memory, strides=(pitch, size))


def line(x0, y0, x1, y1):
    """The (x, y) of each pixel of a line."""
    if abs(x1 - x0) > abs(y1 - y0):
        return [(x, y) for y, x in line(y0, x0, y1, x1)]
    if y1 < y0:
        return line(x1, y1, x0, y0)
    major, minor, sign = y1 - y0, abs(x1 - x0), 1 if x1 > x0 else -1
    return [(x0 + sign * ((2 * i * minor + major) // (2 * major or 1)), y0 + i)
            for i in range(major + 1)]


def mask(shape, x, y, width, height):
    """Which pixels of a picture of this shape lie in a rectangle."""
    rows, columns = np.ogrid[:shape[0], :shape[1]]
    return (columns >= x) & (columns < x + width) & (rows >= y) & (rows < y + height)


def picture(width, height, *rects):
    """Black, with each (x, y, width, height, straight colour) painted over it in turn."""
    colors = np.full((height, width), OPAQUE)
    for *rect, color in rects:
        area = mask(colors.shape, *rect)
        colors[area] = over(premultiply(color), colors[area])
    return colors


def read_png(path):
    """Straight colours, which for an opaque picture are also the premultiplied ones."""
    with Image.open(path) as image:
        return join(np.asarray(image.convert("RGBA"), np.uint32))


def assert_same(actual, expected, what="the picture"):
    assert actual.shape == expected.shape, f"{what} is {actual.shape}, not {expected.shape}"
    ys, xs = np.nonzero(actual != expected)
    assert not len(ys), (
        f"{what} is wrong at {len(ys)} pixels in x {xs.min()}..{xs.max()}, "
        f"y {ys.min()}..{ys.max()}: {xs[0]},{ys[0]} is {actual[ys[0], xs[0]]:#010x}, "
        f"not {expected[ys[0], xs[0]]:#010x}")
