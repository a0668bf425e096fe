"""BLITD_DEBUG=1: a line on standard error for each message."""

import sys
import time
from typing import Any, Iterator

from . import _values, _wire
from ._generated.constants import PRIMITIVES, PROPERTIES

LONGEST = 200


def _primitives(batch: bytes) -> Iterator[str]:
    at = 0
    while at < len(batch):
        yield PRIMITIVES[batch[at]]
        at += int.from_bytes(batch[at + 1:at + 4], "little") * 4


def _spell(name: str, fields: dict[str, Any]) -> str:
    value, id = fields[name], int(fields.get("property", len(PROPERTIES)))
    info = PROPERTIES[id] if id < len(PROPERTIES) else None
    if info and name == "property":
        return info.name
    if name == "batch" or info and name == "value" and info.type == "batch":
        return f"[{', '.join(_primitives(value))}]"
    if info and name == "value" and value:
        by_id = info.type in ("object", "surface") and "id" in fields
        return repr(int.from_bytes(value, "little") if by_id else _values.decode(info, value))
    if isinstance(value, frozenset):
        return "|".join(sorted(value)) or "0"
    return f"<{len(value)} bytes>" if isinstance(value, bytes) else repr(value)


def trace(arrow: str, layout: _wire.Packing, message: bytes) -> None:
    fields = dict(zip((field[0] for field in layout.fields), _wire.decode(layout, message)))
    words = [f"{name}={_spell(name, fields)[:LONGEST]}" for name in fields]
    print(f"[{time.monotonic():.3f}] {arrow} {layout.name}", *words, file=sys.stderr)
