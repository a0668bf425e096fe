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


def add(source, under):
    return join(np.minimum(split(source) + split(under), 255))


def subtract(source, under):
    taken = split(source & ~OPAQUE)
    return join(np.maximum(split(under), taken) - taken)


def darken(source, under):
    """The `multiply` blend."""
    source, under = split(source), split(under)
    apart = multiply(source, 255 - under[..., 3:]) + multiply(under, 255 - source[..., 3:])
    return join(np.minimum(apart + multiply(source, under), 255))


BLENDS = {"over": over, "copy": copy, "add": add, "subtract": subtract, "multiply": darken}


def _bit_fields(format):
    """(channel, lowest bit, bits) for each channel that the format has."""
    return [(channel, (mask & -mask).bit_length() - 1, bin(mask).count("1"))
            for channel, mask in enumerate(format.masks) if mask]


def indexed(format):
    return not any(format.masks)


def default_palette(format):
    """Greys from black to white, or for C8 three bits of red, three of green and two of blue."""
    index = np.arange(1 << format.bits, dtype=np.uint32)
    if format.bits < 8:
        return OPAQUE | index * 255 // index[-1] * 0x10101
    return OPAQUE | _repeat(index >> 5, 3) << 16 | _repeat(index >> 2 & 7, 3) << 8 \
        | _repeat(index & 3, 2)


def _repeat(values, bits):
    """A channel of so many bits as 8, with its high bits repeated."""
    return sum(values << 8 - bits >> shift for shift in range(0, 8, bits))


def _palette(format, palette):
    return default_palette(format) if palette is None else np.asarray(palette, np.uint32)


def nearest(colors, palette):
    """The lowest index at the least squared distance, summed over all four channels."""
    distinct, places = np.unique(colors, return_inverse=True)
    gaps = split(distinct).astype(np.int32)[:, None] - split(palette).astype(np.int32)
    best = (gaps ** 2).sum(axis=-1).argmin(axis=-1).astype(np.uint32)
    return best[places].reshape(np.shape(colors))


def narrow(colors, format, palette=None):
    """Colours as a format's pixel values: truncated with padding bits clear, or nearest indices."""
    if indexed(format):
        return nearest(colors, _palette(format, palette)[:1 << format.bits])
    channels = split(colors)
    return sum(channels[..., channel] >> np.uint32(8 - bits) << np.uint32(low)
               for channel, low, bits in _bit_fields(format))


def widen(values, format, palette=None):
    """A format's pixel values as colours. `palette` is premultiplied, and None is the default."""
    values = np.asarray(values, np.uint32)
    if indexed(format):
        return _palette(format, palette)[values]
    channels = np.full(values.shape + (4,), 255, np.uint32)
    for channel, low, bits in _bit_fields(format):
        channels[..., channel] = _repeat(values >> low & (1 << bits) - 1, bits)
    if not any(format.masks[:3]):
        channels[..., :3] = channels[..., 3:]
    return join(channels)


def stored(colors, format, palette=None):
    """What colours become when they are kept in a format."""
    return widen(narrow(colors, format, palette), format, palette)


def viewable(format):
    """Whether NumPy has a type of this pixel's size."""
    return format.bits in (8, 16, 32)


def _rows(memory, width, height, pitch, format):
    return np.ndarray((height, (width * format.bits + 7) // 8), "u1", memory, strides=(pitch, 1))


def _bit_places(format):
    """The place in a pixel's value of each of its bits in memory, from a byte's highest down."""
    if format.bits < 8:
        return np.arange(format.bits, dtype=np.uint32)[::-1]
    return np.arange(format.bits, dtype=np.uint32) ^ 7


def view(memory, width, height, pitch, format):
    """Memory as a [y, x] array of pixel values. Unless viewable(), it is a copy: see write()."""
    if viewable(format):
        size = format.bits // 8
        return np.ndarray((height, width), f"<u{size}", memory, strides=(pitch, size))
    bits = np.unpackbits(_rows(memory, width, height, pitch, format), 1, width * format.bits)
    return (bits.reshape(height, width, -1) << _bit_places(format)).sum(axis=-1, dtype=np.uint32)


def write(memory, values, pitch, format):
    """The reverse of view(). Bits that belong to no pixel stay as they are."""
    height, width = values.shape
    rows = _rows(memory, width, height, pitch, format)
    bits = np.unpackbits(rows, 1)
    bits[:, :width * format.bits] = (values[..., None] >> _bit_places(format) & 1).reshape(
        height, -1)
    rows[:] = np.packbits(bits, 1)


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
