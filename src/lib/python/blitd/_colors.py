"""Colours, as programs write them."""

import re
from functools import lru_cache
from numbers import Integral
from typing import Iterable, Sequence, Union

from ._errors import hint
from ._generated.constants import COLORS

Color = Union[str, int, Sequence[int]]
"""A CSS name, "#rgb", "#rrggbb" or "#rrggbbaa", (r, g, b) or (r, g, b, a), or 0xAARRGGBB."""


@lru_cache(maxsize=1024)
def _parse(text: str) -> int:
    if text.lower() in COLORS:
        return COLORS[text.lower()]
    if not re.fullmatch("#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})", text):
        raise ValueError(f"{text!r} is not a colour; "
                         + hint(text, COLORS, "use #rgb, #rrggbb, #rrggbbaa or a CSS name"))
    digits = text[1:] if len(text) > 5 else "".join(digit * 2 for digit in text[1:])
    rgba = int(digits.ljust(8, "f"), 16)
    return (rgba & 0xff) << 24 | rgba >> 8


def argb(color: Color) -> int:
    """0xAARRGGBB, with straight alpha."""
    if isinstance(color, str):
        return _parse(color)
    if isinstance(color, (int, Integral)):
        value = int(color)
        if 0 < value <= 0xffffff:
            raise ValueError(f"the colour {value:#08x} has no alpha and would not show; "
                             f'write "#{value:06x}" or {value | 0xff000000:#x}')
        if 0 <= value <= 0xffffffff:
            return value
    # A fraction would be meant as cairo's 0 to 1, or CSS's alpha, and come out black or clear.
    elif hasattr(color, "__len__") and len(color) in (3, 4) and all(
            isinstance(level, (int, Integral)) and 0 <= level <= 255 for level in color):
        red, green, blue, alpha, *_ = *map(int, color), 255
        return alpha << 24 | red << 16 | green << 8 | blue
    raise ValueError(f'{color!r} is not a colour; use "#rrggbb", a CSS name, 0xAARRGGBB, or three '
                     "or four integers from 0 to 255")


def spelled(value: int) -> str:
    return f"#{value & 0xffffff:06x}" + (f"{value >> 24:02x}" if value >> 24 != 255 else "")


def palette(colors: Iterable[Color]) -> bytes:
    return b"".join(argb(color).to_bytes(4, "little") for color in colors)
