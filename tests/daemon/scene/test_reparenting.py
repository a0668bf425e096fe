"""A sprite follows its parent's scale, whichever edit brings that about."""

import pytest

from harness import pixels

RED = 0xffff0000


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
