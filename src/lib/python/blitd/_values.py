"""The values of properties, between Python and the wire."""

import re
from struct import pack, unpack
from typing import Any, Literal, NamedTuple, Union, get_args

from . import _wire as w
from ._colors import argb, spelled
from ._errors import hint
from ._wire import PropertyInfo

Length = Union[float, str]
"""Pixels, or a share of the parent: "50%" or "100%-20"."""

# Row by row, so that an index gives the halves across and down.
AnchorName = Literal["top-left", "top", "top-right", "left", "center", "right", "bottom-left",
                     "bottom", "bottom-right"]
ANCHORS: tuple[str, ...] = get_args(AnchorName)
Anchor = Union[AnchorName, tuple[Length, Length]]
Size = tuple[int, int]
Area = tuple[int, int, int, int]
ModeChoice = Union[tuple[int, int], tuple[int, int, float]]

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_SHARE = re.compile(rf"([-+]?{_DECIMAL})%([-+]{_DECIMAL})?")


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int


def _several(name: str, value: Any, meaning: str, *counts: int) -> tuple[Any, ...]:
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) not in counts:
        raise ValueError(f"{name} is {value!r}; give {meaning}")
    return tuple(value)


def rect(name: str, value: Any) -> list[int]:
    return [w.i32(name, item) for item in _several(name, value, "(x, y, width, height)", 4)]


def _length(name: str, value: Length) -> bytes:
    if not isinstance(value, str):
        return pack("<2i", 0, w.coord(name, value))
    share = _SHARE.fullmatch(value.replace(" ", ""))
    if not share:
        raise ValueError(f'{name} is {value!r}; give a number of pixels, "50%" or "100%-20"')
    return pack("<2i", w.number(name, float(share[1]) / 100), w.coord(name, float(share[2] or 0)))


def _point(name: str, value: Any) -> bytes:
    if isinstance(value, str):
        if (spelling := value.replace("_", "-")) not in ANCHORS:
            raise ValueError(f"{name} is {value!r}; {hint(value, ANCHORS)}")
        down, across = divmod(ANCHORS.index(spelling), 3)
        return pack("<4i", across * w.NUMBER // 2, 0, down * w.NUMBER // 2, 0)
    return b"".join(_length(name, item) for item in _several(name, value, "a name or (x, y)", 2))


def encode(info: PropertyInfo, value: Any) -> bytes:
    """For every type but a reference to an object or surface."""
    name = info.name
    if info.enum:
        return pack("<I", info.enum.encode(name, value))
    match info.type:
        case "length":
            return _length(name, value)
        case "int":
            return pack("<i", w.i32(name, value))
        case "number":
            return pack("<i", w.number(name, value))
        case "switch":
            if value not in (True, False):
                raise ValueError(f"{name} is {value!r}; give True or False")
            return pack("<I", bool(value))
        case "color":
            return pack("<I", argb(value))
        case "point":
            return _point(name, value)
        case "size":
            return pack("<2i", *(w.i32(name, v) for v in _several(name, value, "(w, h)", 2)))
        case "rect" if name == "position":
            return pack("<4i", *rect(name, _several(name, value, "(x, y)", 2) + (0, 0)))
        case "rect":
            return pack("<4i", *rect(name, value))
        case "time":
            return pack("<q", w.time(name, value))
        case "mode":
            width, height, hertz, *_ = *_several(name, value, "(w, h) or (w, h, hertz)", 2, 3), 0
            return pack("<3i", w.i32(name, width), w.i32(name, height), w.i32(name, hertz * 1000))
    return w.utf8(name, value)


def _read_length(share: int, offset: int) -> Length:
    pixels = offset / w.COORD
    if not share:
        return pixels
    return f"{share * 100 / w.NUMBER:g}%" + (f"{pixels:+.9g}" if pixels else "")


def decode(info: PropertyInfo, data: bytes) -> Any:
    """The reverse of encode(). An object or surface is given by its name."""
    if info.type in ("string", "object", "surface", "batch"):
        return data.rstrip(b"\0").decode(errors="replace")
    words = unpack("<4i", data.ljust(16, b"\0"))
    if info.enum:
        return info.enum.decode(words[0])
    match info.type:
        case "length":
            return _read_length(*words[:2])
        case "number":
            return words[0] / w.NUMBER
        case "switch":
            return bool(words[0])
        case "color":
            return spelled(words[0] & 0xffffffff)
        case "point":
            return next((name for name in ANCHORS if _point("", name) == pack("<4i", *words)),
                        (_read_length(*words[:2]), _read_length(*words[2:])))
        case "size":
            return words[:2]
        case "rect":
            return words[:2] if info.name == "position" else Rect(*words)
        case "mode":
            return words[0], words[1], words[2] / 1000
        case "time":
            return int.from_bytes(data, "little", signed=True) / w.SECOND
    return words[0]


def default(info: PropertyInfo) -> Any:
    return None if info.default is None else decode(info, pack("<I", info.default & 0xffffffff))
