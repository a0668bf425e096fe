"""A plain sprite has no annex, and must get one however it comes to need it."""

import numpy as np
import pytest

from harness import pixels, wire
from harness.wire import Length

RED = 0xffff0000
# Each changes the picture of a sprite that has nothing else.
LOOKS = dict(x=3, y=3, width=20, height=20, anchor=(Length(0.5), Length(0.5)), opacity=0.5,
             clip=(1, 1, 3, 3), crop=(1, 1, 3, 3), blend="add", scale=2, scale_x=2, scale_y=2,
             angle=20, mirror="x", tint=0xff808080, key=0xff000000, key_index=1, frame_size=(2, 2))
# These change no picture alone, or hide it.
OTHERS = {"surface", "z", "visible", "parent", "output", "keep", "filter", "fit", "frame", "input",
          "transition", "ttl", "expire", "fallback", "maker"}


def test_each_property_alone_looks_as_it_does_beside_an_annex(client):
    assert {name for name, property in wire.PROPERTIES.items()
            if "sprite" in property.kinds} == LOOKS.keys() | OTHERS
    surface = client.surface(8, 8, "C8")
    with client.locked(surface) as values:
        values[:] = np.arange(64).reshape(8, 8)
    client.create("box", color=0xff204060)

    def look(**properties):
        sprite = client.create("sprite", surface=surface, **properties)
        client.commit()
        picture = client.screenshot("scanout")
        client.send("remove", id=sprite)
        return picture

    plain = look()
    for name, value in LOOKS.items():
        alone = look(**{name: value})
        assert not np.array_equal(alone, plain), name
        pixels.assert_same(alone, look(**{name: value}, input="keys"), name)


@pytest.mark.parametrize("last", ["scale", "branch", "leaf", "kind"])
def test_a_sprite_is_scaled_whichever_edit_comes_last(client, last):
    surface = client.surface(2, 2)
    client.draw(surface, "clear", color=RED)
    top, branch = client.create("group"), client.create("box", color=0)
    leaf = client.create("box", "leaf")
    edits = dict(scale=lambda: client.set(top, logical_size=(16, 12)),
                 branch=lambda: client.set(branch, parent=top),
                 leaf=lambda: client.set(leaf, parent=branch),
                 kind=lambda: client.create("sprite", "leaf", surface=surface))
    for name in sorted(edits, key=last.__eq__):
        edits[name]()
        client.commit()
    pixels.assert_same(client.screenshot("scanout"), pixels.picture(64, 48, (0, 0, 8, 8, RED)))


def test_a_sprite_becomes_a_billboard_when_its_parent_changes_kind(client):
    surface = client.surface(2, 2)
    client.draw(surface, "clear", color=RED)
    client.create("sprite", surface=surface, y=-8, parent=client.create("group", "floor"))
    client.commit()
    client.create("mode7", "floor", altitude=2)
    client.commit()
    pixels.assert_same(client.screenshot("scanout"), pixels.picture(64, 48, (32, 8, 8, 8, RED)))
