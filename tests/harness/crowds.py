"""Very many requests, made faster than Client makes them."""

import struct

from harness import wire
from harness.wire import request

MOST_OBJECTS = 196_000  # about what one connection may have


def setting(id, **properties):
    return b"".join(request("set", id=id, property=name, value=wire.property_value(name, value))
                    for name, value in properties.items())


def crowd(client, count, kind="group", name="", **properties):
    """As Client.create() many times, but fast enough. Ids start at 1000."""
    one = bytearray(request("create_object", id=0, kind=kind, name=name and name + "000000"))
    digits, places = one.rfind(b"000000"), [8]
    for key, value in properties.items():
        places.append(len(one) + 8)
        one += setting(0, **{key: value})
    for id in range(1000, 1000 + count):
        for place in places:
            struct.pack_into("<I", one, place, id)
        if name:
            one[digits:digits + 6] = b"%06d" % id
        client.send_bytes(one)
