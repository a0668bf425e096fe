"""Palettes: their own, shared and mapped, edited as drafts and published by a commit."""

import struct

import pytest

BLACK, RED, GREEN, BLUE, WHITE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff


def indexed(client, format, index, x=0, **palette):
    """An 8×8 surface filled with one index, and shown at x."""
    surface = client.new("create_surface", width=8, height=8, format=format, **palette)
    client.draw(surface, "clear", color=index, style="index", blend="copy")
    client.create("sprite", surface=surface, x=x)
    return surface


def set_palette(client, surface, first, *entries, mapped=0):
    client.send("set_palette", surface=surface, first=first, mapped=mapped,
                entries=struct.pack(f"<{len(entries)}I", *entries))


def shown(client, *xs):
    picture = client.screenshot("scanout")
    return [picture[0, x] for x in xs]


@pytest.mark.parametrize("format, index, color", [
    ("C1", 1, WHITE), ("C2", 1, 0xff555555), ("C4", 2, 0xff222222), ("C8", 0b11100010, 0xffff00aa)])
def test_a_new_palette_is_grey_or_three_three_two(client, format, index, color):
    indexed(client, format, index)
    client.commit()
    assert shown(client, 0) == [color]


def test_a_change_shows_at_its_commit_and_damages_only_its_users(client):
    first = indexed(client, "C8", 3)
    indexed(client, "C2", 3, x=20, palette_use="shared", palette_of=first)
    indexed(client, "C2", 3, x=40)
    for color in (RED, GREEN):  # one for each buffer
        set_palette(client, first, 3, color)
        client.commit()
    before = client.status().pixels_composed
    set_palette(client, first, 2, RED, BLUE)
    assert shown(client, 0, 20, 40) == [GREEN, GREEN, WHITE]
    client.commit()
    assert shown(client, 0, 20, 40) == [BLUE, BLUE, WHITE]
    assert client.status().pixels_composed - before <= 28 * 8


def test_a_mapped_palette_follows_its_base(client):
    base = indexed(client, "C8", 0)
    small = indexed(client, "C2", 1, x=20, palette_use="mapped", palette_of=base)
    set_palette(client, base, 200, RED)
    set_palette(client, small, 1, 200, mapped=1)
    client.commit()
    assert shown(client, 20) == [RED]
    set_palette(client, base, 200, GREEN)
    client.commit()
    assert shown(client, 20) == [GREEN]


def test_an_entry_that_turns_clear_uncovers_what_is_under_it(client):
    client.create("box", color=RED)
    surface = indexed(client, "C1", 1)
    client.commit()
    set_palette(client, surface, 1, 0)
    client.commit()
    assert shown(client, 0) == [RED]


def test_a_blit_reads_the_drafts_of_its_own_connection_only(daemon):
    editor, other = daemon.connect(), daemon.connect()
    base = indexed(editor, "C8", 0)
    small = indexed(editor, "C1", 1, name="small", palette_use="mapped", palette_of=base)
    set_palette(editor, base, 1, RED)
    editor.commit()
    set_palette(editor, base, 1, GREEN)
    found = other.new("find_surface", name="small")
    for client, source, x in ((editor, small, 20), (other, found, 40)):
        target = client.surface(8, 8)
        client.draw(target, "blit", surface=source, crop_width=8, crop_height=8, opacity=255,
                    tint=WHITE, scale_x=1, scale_y=1)
        client.create("sprite", surface=target, x=x)
    editor.status()
    other.commit()
    editor.commit()
    assert shown(editor, 20, 40) == [GREEN, RED]


def test_two_connections_keep_each_others_entries(daemon):
    first, second = daemon.connect(), daemon.connect()
    surface = indexed(first, "C2", 1, name="s")
    indexed(first, "C2", 2, x=20, palette_use="shared", palette_of=surface)
    first.commit()
    set_palette(first, surface, 1, RED)
    first.status()
    set_palette(second, second.new("find_surface", name="s"), 2, BLUE)
    second.commit()
    first.commit()
    assert shown(first, 0, 20) == [RED, BLUE]


def test_a_refused_commit_leaves_the_palette_alone(client):
    surface = indexed(client, "C1", 0)
    client.commit()
    set_palette(client, surface, 0, RED)
    set_palette(client, surface, 1, RED, RED)
    assert client.refusal().field == "entries"
    set_palette(client, surface, 1, GREEN)
    client.commit()
    assert shown(client, 0) == [BLACK]


@pytest.mark.parametrize("format, use, other, field", [
    ("RGB565", "shared", "C8", "palette_use"),
    ("C8", "shared", "C4", "palette_of"),
    ("C8", "mapped", "C8", "palette_of"),
    ("C2", "mapped", "C4", "palette_of"),
    ("C2", "shared", "RGB565", "palette_of"),
])
def test_a_palette_that_does_not_suit_is_refused(client, format, use, other, field):
    client.new("create_surface", width=1, height=1, format=format, palette_use=use,
               palette_of=client.surface(1, 1, other))
    assert client.refusal().field == field


def test_colours_and_indices_are_not_mistaken_for_each_other(client):
    set_palette(client, client.surface(1, 1, "C8"), 0, 5, mapped=1)
    assert "give colours" in client.refusal().message
