"""TrueType fonts in which every letter is a bar, so that a picture tells which font drew it."""

import struct

EM, ASCENT, DESCENT = 1000, 800, 200
FIRST, LAST = ord("!"), ord("~")


def _bar(width):
    """A glyph of one contour, whose four points are on the curve and given as 16-bit steps."""
    return struct.pack(">5hHH4B8h", 1, 0, 0, width, ASCENT, 3, 0, 1, 1, 1, 1,
                       0, 0, width, 0, 0, ASCENT, 0, -ASCENT) + bytes(2)


def _names(family):
    records, strings = b"", b""
    for number, name in (1, family), (2, "Regular"), (4, family), (6, family):
        text = name.encode("utf-16-be")
        records += struct.pack(">6H", 3, 1, 0x409, number, len(text), len(strings))
        strings += text
    return struct.pack(">3H", 0, 4, 6 + len(records)) + records + strings


def _glyph(letter):
    return ord(letter) - ord(" ") + 1


def _tabular_one():
    """A GSUB table whose one feature, tnum, puts a 0 in place of a 1."""
    scripts = struct.pack(">H4sH2H4H", 1, b"DFLT", 8, 4, 0, 0, 0xffff, 1, 0)
    features = struct.pack(">H4sH3H", 1, b"tnum", 8, 0, 1, 0)
    lookups = struct.pack(">2H4H2Hh3H", 1, 4, 1, 0, 1, 8, 1, 6, -1, 1, 1, _glyph("1"))
    return struct.pack(">I3H", 0x10000, 10, 10 + len(scripts), 10 + len(scripts) + len(features)) \
        + scripts + features + lookups


def bars(family="Bars", width=100, advance=600, padding=0, one=None):
    """Lengths are thousandths of an em. `padding` bytes come before the glyphs in the file.

    `one` is the advance of the digit 1, unless the figures are tabular.
    """
    count = 2 + LAST - FIRST + 1  # the missing glyph and the space are empty
    bar = _bar(width)
    advances = [one if one and i == _glyph("1") else advance for i in range(count)]
    tables = {
        **({b"GSUB": _tabular_one()} if one else {}),
        b"aaaa": bytes(padding),
        b"cmap": struct.pack(">HHHHI", 0, 1, 3, 10, 12)
        + struct.pack(">HH6I", 12, 0, 28, 0, 1, ord(" "), LAST, 1),
        b"glyf": bar * (count - 2),
        b"head": struct.pack(">4IHH2q4hHH3h", 0x10000, 0x10000, 0, 0x5f0f3cf5, 3, EM, 0, 0,
                             0, 0, width, ASCENT, 0, 8, 2, 1, 0),
        b"hhea": struct.pack(">I3hH11hH", 0x10000, ASCENT, -DESCENT, 0, advance, 0, 0, width, 1,
                             *[0] * 7, count),
        b"hmtx": b"".join(struct.pack(">Hh", each, 0) for each in advances),
        b"loca": b"".join(struct.pack(">I", max(i - 2, 0) * len(bar)) for i in range(count + 1)),
        b"maxp": struct.pack(">I14H", 0x10000, count, 4, 1, 0, 0, 2, *[0] * 8),
        b"name": _names(family),
    }
    directory = struct.pack(">I4H", 0x10000, len(tables), 128, 3, len(tables) * 16 - 128)
    body = b""
    for tag, table in tables.items():
        directory += struct.pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body
