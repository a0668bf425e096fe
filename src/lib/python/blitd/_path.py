"""SVG's path data, turned into the steps of a `path` primitive as libblitd's path_data.c does."""

import cmath
import math
import re
from struct import pack

from . import _wire
from ._generated.constants import STEP, Step

# A letter for each argument: x and y may be relative, n is a number and f a flag.
_FORMS = dict(m="xy", l="xy", h="x", v="y", c="xyxyxy", s="xyxy", q="xyxy", t="xy", a="nnnffxy",
              z="")
_BLANKS = re.compile(r"[ \t\n\r\f]*")
_SEPARATOR = re.compile(r"[ \t\n\r\f]*,?[ \t\n\r\f]*")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NUMBER_START = re.compile(r"[-+.0-9]")
_FLAG = re.compile("[01]")
_MAX_NUMBER = 8388607
_TINY = 1e-9  # an arc with a lesser radius, or between ends so near, is a line


class _Pen:
    """Points are complex numbers."""

    def __init__(self) -> None:
        self.steps = bytearray()
        self.at = self.start = self.control = 0j
        self.last = ""

    def step(self, step: Step, *points: complex) -> None:
        for self.at in points:
            self.steps += pack("<3i", STEP.encode("step", step), _wire.coord("x", self.at.real),
                               _wire.coord("y", self.at.imag))

    def cubic(self, first: complex, second: complex, to: complex) -> None:
        self.step("curve", first, second, to)
        self.control = second

    def quadratic(self, control: complex, to: complex) -> None:
        self.cubic((self.at + 2 * control) / 3, (to + 2 * control) / 3, to)
        self.control = control

    def reflection(self, kinds: str) -> complex:
        return 2 * self.at - self.control if self.last in kinds else self.at

    def arc(self, across: float, down: float, degrees: float, large: bool, clockwise: bool,
            to: complex) -> None:
        """As in SVG's implementation notes, worked out where the ellipse is the unit circle."""
        if to == self.at:
            return
        turn, half = cmath.rect(1, math.radians(degrees)), (self.at - to) / 2
        if min(across, down, abs(half)) < _TINY:
            return self.step("line", to)
        chord = complex((half / turn).real / across, (half / turn).imag / down)
        growth, sign = max(abs(chord), 1), 1 if clockwise else -1

        def offset(angle: float, along: float = 0) -> complex:
            point = cmath.rect(growth, angle) * complex(1, along)
            return complex(point.real * across, point.imag * down) * turn

        half_sweep = math.asin(abs(chord) / growth)
        half_sweep = (math.pi - half_sweep if large else half_sweep) * sign
        middle = cmath.phase(chord) + sign * math.pi / 2
        centre = to + half - offset(middle) * math.cos(half_sweep)
        count = max(math.ceil(abs(half_sweep) / (math.pi / 8) - _TINY), 1)
        sweep = 2 * half_sweep / count
        handle = 4 / 3 * math.tan(sweep / 4)
        for index in range(count):
            start = middle - half_sweep + sweep * index
            self.cubic(centre + offset(start, handle), centre + offset(start + sweep, -handle),
                       centre + offset(start + sweep) if index + 1 < count else to)

    def obey(self, command: str, values: list[float]) -> None:
        """The values are absolute."""
        points = [complex(x, y) for x, y in zip(values[::2], values[1::2])]
        if self.last == "z" and command != "m":
            self.step("move", self.start)
        match command:
            case "m":
                self.step("move", *points)
                self.start = self.at
            case "l":
                self.step("line", *points)
            case "h":
                self.step("line", complex(values[0], self.at.imag))
            case "v":
                self.step("line", complex(self.at.real, values[0]))
            case "c":
                self.cubic(*points)
            case "s":
                self.cubic(self.reflection("cs"), *points)
            case "q":
                self.quadratic(*points)
            case "t":
                self.quadratic(self.reflection("qt"), *points)
            case "a":
                self.arc(abs(values[0]), abs(values[1]), values[2], bool(values[3]),
                         bool(values[4]), complex(values[5], values[6]))
            case _:
                self.step("close", self.start)
        self.last = command


class _Reader:
    def __init__(self, data: str) -> None:
        self.data, self.at = data, 0

    def take(self, pattern: re.Pattern[str]) -> None:
        match = pattern.match(self.data, self.at)
        self.at = match.end() if match else self.at

    def mistake(self, wanted: str) -> ValueError:
        where = "is wrong at" if self.at < len(self.data) else "ends before"
        return ValueError(f"the path data {where} character {self.at + 1}; give {wanted}")

    def arguments(self, form: str, origin: complex) -> list[float]:
        values: list[float] = []
        for letter in form:
            self.take(_SEPARATOR if values else _BLANKS)
            match = (_FLAG if letter == "f" else _NUMBER).match(self.data, self.at)
            if not match:
                raise self.mistake("a flag, 0 or 1" if letter == "f" else "a number")
            values.append(float(match[0]) + dict(x=origin.real, y=origin.imag).get(letter, 0))
            if abs(values[-1]) > _MAX_NUMBER:
                raise self.mistake(f"a number that stays within {_MAX_NUMBER} of 0")
            self.at = match.end()
        self.take(_SEPARATOR)
        return values

    def command(self, pen: _Pen) -> None:
        """Reads a letter, and all the sets of arguments that follow it."""
        letter = self.data[self.at]
        command = letter.lower()
        if not pen.last and command != "m":
            raise self.mistake("M or m, to start the path")
        if command not in _FORMS:
            raise self.mistake("a command, one of MLHVCSQTAZ")
        self.at += 1
        while True:
            pen.obey(command, self.arguments(_FORMS[command], pen.at if letter.islower() else 0))
            if command == "z" or not _NUMBER_START.match(self.data, self.at):
                return
            command = "l" if command == "m" else command


def steps(data: str) -> bytes:
    """Raises a ValueError that names the place of a mistake."""
    reader, pen = _Reader(data), _Pen()
    reader.take(_BLANKS)
    while reader.at < len(data):
        reader.command(pen)
    return bytes(pen.steps)
