"""Pixel formats, and colours as their pixels."""

from dataclasses import dataclass

from ._colors import Color, argb
from ._errors import hint
from ._generated import constants


def _narrow(mask: int, level: int) -> int:
    return level >> 8 - mask.bit_count() << (mask & -mask).bit_length() - 1 if mask else 0


def _widen(mask: int, pixel: int) -> int:
    bits = mask.bit_count()
    high = (pixel & mask) // (mask & -mask) << 8 - bits
    return sum(high >> shift for shift in range(0, 8, bits))


@dataclass(frozen=True)
class Format:
    """A pixel is little-endian, and within a byte the leftmost is highest. The rest are masks."""
    name: str
    fourcc: int
    bits: int
    red: int
    green: int
    blue: int
    alpha: int

    @property
    def indexed(self) -> bool:
        return not self.red | self.alpha

    def _color_masks(self) -> tuple[int, ...]:
        """An indexed format is taken to have the palette that it starts with."""
        if self.indexed:
            return (0xe0, 0x1c, 0x03) if self.bits == 8 else ((1 << self.bits) - 1,) * 3
        return self.red, self.green, self.blue

    def pack(self, color: Color) -> int:
        """A colour as a pixel: premultiplied if the format has alpha, which is else ignored."""
        alpha, *levels = argb(color).to_bytes(4, "big")
        if self.bits < 8:
            levels = [sum(levels) // 3] * 3
        pixel = _narrow(self.alpha, alpha)
        for mask, level in zip(self._color_masks(), levels):
            pixel |= _narrow(mask, (2 * level * alpha + 255) // 510 if self.alpha else level)
        return pixel

    def unpack(self, pixel: int) -> tuple[int, int, int, int]:
        """A pixel as red, green, blue and straight alpha."""
        alpha = _widen(self.alpha, int(pixel)) if self.alpha else 255
        red, green, blue = (
            min((_widen(mask, int(pixel)) * 255 + alpha // 2) // (alpha or 1), 255) if mask else 255
            for mask in self._color_masks())
        return red, green, blue, alpha


FORMATS = {row[0]: Format(*row) for row in constants.FORMATS}


def by_name(name: str) -> Format:
    if str(name).upper() not in FORMATS:
        raise ValueError(f"format is {name!r}; {hint(str(name).upper(), FORMATS)}")
    return FORMATS[name.upper()]


def name_of(fourcc: int) -> str:
    """One that a newer daemon has added is given by its four letters."""
    return next((format.name for format in FORMATS.values() if format.fourcc == fourcc),
                fourcc.to_bytes(4, "little").decode("latin-1").strip("\0 "))
