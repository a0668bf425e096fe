"""Generated from blitd.xml by protocol/generate_python.py."""

from struct import pack
from typing import Iterable

from .. import _wire as w
from . import constants as c


def paint(color: int, blend: c.Blend, style: Iterable[c.Style], cap: c.Cap, join: c.Join) -> bytes:
    part0 = pack(
        "<IBBBB", w.color("color", color), c.BLEND.encode("blend", blend),
        c.STYLE.encode("style", style), c.CAP.encode("cap", cap), c.JOIN.encode("join", join))
    return part0


def clip(x: float, y: float, width: float, height: float) -> bytes:
    part0 = pack(
        "<iiii", w.coord("x", x), w.coord("y", y), w.coord("width", width),
        w.coord("height", height))
    return w.primitive(0, part0)


def unclip() -> bytes:
    return w.primitive(1)


def clear(paint: bytes) -> bytes:
    return w.primitive(2, paint)


def pixel(paint: bytes, x: float, y: float) -> bytes:
    part0 = pack("<ii", w.coord("x", x), w.coord("y", y))
    return w.primitive(3, paint, part0)


def hline(paint: bytes, x: float, y: float, length: float) -> bytes:
    part0 = pack("<iii", w.coord("x", x), w.coord("y", y), w.coord("length", length))
    return w.primitive(4, paint, part0)


def vline(paint: bytes, x: float, y: float, length: float) -> bytes:
    part0 = pack("<iii", w.coord("x", x), w.coord("y", y), w.coord("length", length))
    return w.primitive(5, paint, part0)


def line(paint: bytes, x0: float, y0: float, x1: float, y1: float, stroke: float) -> bytes:
    part0 = pack(
        "<iiiii", w.coord("x0", x0), w.coord("y0", y0), w.coord("x1", x1), w.coord("y1", y1),
        w.coord("stroke", stroke))
    return w.primitive(6, paint, part0)


def rect(paint: bytes, x: float, y: float, width: float, height: float, stroke: float) -> bytes:
    part0 = pack(
        "<iiiii", w.coord("x", x), w.coord("y", y), w.coord("width", width),
        w.coord("height", height), w.coord("stroke", stroke))
    return w.primitive(7, paint, part0)


def blit(
        surface: int, x: float, y: float, crop_x: int, crop_y: int, crop_width: int,
        crop_height: int, blend: c.Blend, opacity: int, mirror: c.Mirror, filter: c.Filter,
        tint: int, keying: c.Keying, key: int, scale_x: float, scale_y: float, angle: float,
        pivot_x: float, pivot_y: float) -> bytes:
    part0 = pack(
        "<IiiiiiiBBBBIIIiiiii", w.u32("surface", surface), w.coord("x", x), w.coord("y", y),
        w.i32("crop_x", crop_x), w.i32("crop_y", crop_y), w.i32("crop_width", crop_width),
        w.i32("crop_height", crop_height), c.BLEND.encode("blend", blend), w.u8("opacity", opacity),
        c.MIRROR.encode("mirror", mirror), c.FILTER.encode("filter", filter), w.color("tint", tint),
        c.KEYING.encode("keying", keying), w.u32("key", key), w.number("scale_x", scale_x),
        w.number("scale_y", scale_y), w.number("angle", angle), w.coord("pivot_x", pivot_x),
        w.coord("pivot_y", pivot_y))
    return w.primitive(8, part0)


def round_rect(
        paint: bytes, x: float, y: float, width: float, height: float, radius: float,
        stroke: float) -> bytes:
    part0 = pack(
        "<iiiiii", w.coord("x", x), w.coord("y", y), w.coord("width", width),
        w.coord("height", height), w.coord("radius", radius), w.coord("stroke", stroke))
    return w.primitive(9, paint, part0)


def ellipse(
        paint: bytes, x: float, y: float, radius_x: float, radius_y: float, stroke: float) -> bytes:
    part0 = pack(
        "<iiiii", w.coord("x", x), w.coord("y", y), w.coord("radius_x", radius_x),
        w.coord("radius_y", radius_y), w.coord("stroke", stroke))
    return w.primitive(10, paint, part0)


def arc(
        paint: bytes, x: float, y: float, radius: float, from_: float, to: float,
        stroke: float) -> bytes:
    part0 = pack(
        "<iiiiii", w.coord("x", x), w.coord("y", y), w.coord("radius", radius),
        w.number("from", from_), w.number("to", to), w.coord("stroke", stroke))
    return w.primitive(11, paint, part0)


def pie(
        paint: bytes, x: float, y: float, radius: float, from_: float, to: float,
        stroke: float) -> bytes:
    part0 = pack(
        "<iiiiii", w.coord("x", x), w.coord("y", y), w.coord("radius", radius),
        w.number("from", from_), w.number("to", to), w.coord("stroke", stroke))
    return w.primitive(12, paint, part0)


def polygon(paint: bytes, stroke: float, points: bytes) -> bytes:
    part0 = pack("<i", w.coord("stroke", stroke))
    return w.primitive(13, paint, part0, points)


def polyline(paint: bytes, stroke: float, points: bytes) -> bytes:
    part0 = pack("<i", w.coord("stroke", stroke))
    return w.primitive(14, paint, part0, points)


def triangle(
        paint: bytes, x0: float, y0: float, x1: float, y1: float, x2: float, y2: float, color1: int,
        color2: int) -> bytes:
    part0 = pack(
        "<iiiiiiII", w.coord("x0", x0), w.coord("y0", y0), w.coord("x1", x1), w.coord("y1", y1),
        w.coord("x2", x2), w.coord("y2", y2), w.color("color1", color1), w.color("color2", color2))
    return w.primitive(15, paint, part0)


def pixels(paint: bytes, points: bytes) -> bytes:
    return w.primitive(16, paint, points)


def lines(paint: bytes, stroke: float, ends: bytes) -> bytes:
    part0 = pack("<i", w.coord("stroke", stroke))
    return w.primitive(17, paint, part0, ends)


def rects(paint: bytes, stroke: float, rects: bytes) -> bytes:
    part0 = pack("<i", w.coord("stroke", stroke))
    return w.primitive(18, paint, part0, rects)


def gradient(x0: float, y0: float, x1: float, y1: float, stop_count: int, words: bytes) -> bytes:
    part0 = pack(
        "<iiiiI", w.coord("x0", x0), w.coord("y0", y0), w.coord("x1", x1), w.coord("y1", y1),
        w.u32("stop_count", stop_count))
    return w.primitive(19, part0, words)


def text(
        paint: bytes, x: float, y: float, size: float, width: int, align: c.Align, slot: int,
        font_length: int, text_length: int, words: bytes) -> bytes:
    part0 = pack(
        "<iiiiIIII", w.coord("x", x), w.coord("y", y), w.number("size", size),
        w.i32("width", width), c.ALIGN.encode("align", align), w.u32("slot", slot),
        w.u32("font_length", font_length), w.u32("text_length", text_length))
    return w.primitive(20, paint, part0, words)


def radial(x0: float, y0: float, x1: float, y1: float, stop_count: int, words: bytes) -> bytes:
    part0 = pack(
        "<iiiiI", w.coord("x0", x0), w.coord("y0", y0), w.coord("x1", x1), w.coord("y1", y1),
        w.u32("stop_count", stop_count))
    return w.primitive(21, part0, words)


def path(paint: bytes, stroke: float, steps: bytes) -> bytes:
    part0 = pack("<i", w.coord("stroke", stroke))
    return w.primitive(22, paint, part0, steps)
