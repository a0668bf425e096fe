"""Saved things that lean on something else, which may not be there after a restart."""

from harness import pixels
from harness.machine import names, save
from screens import GREEN, RED, set_output
from test_palettes import set_palette


def test_a_mapped_palette_still_follows_its_base(machine):
    client = machine.start()
    base = client.surface(1, 1, "C8", "base")
    client.set(base, keep="restart")
    small = client.new("create_surface", width=8, height=8, format="C2", palette_use="mapped",
                       palette_of=base)
    set_palette(client, base, 200, RED)
    set_palette(client, small, 0, 200, mapped=1)
    client.create("sprite", "a", surface=small, keep="restart")
    save(client)
    client = machine.crash()
    pixels.assert_same(client.screenshot(), pixels.picture(64, 48, (0, 0, 8, 8, RED)))
    set_palette(client, client.new("find_surface", name="base"), 200, GREEN)
    client.commit()
    pixels.assert_same(client.screenshot(), pixels.picture(64, 48, (0, 0, 8, 8, GREEN)))


def test_a_camera_outlives_what_it_followed(machine):
    client = machine.start()
    plane = client.create("scroll", "plane", keep="restart")
    client.set(plane, follow=client.create("box", "hero", parent=plane))
    save(client)
    plane, = machine.crash().list()
    assert plane.name == "plane" and "follow" not in plane.values


def test_a_setting_that_no_longer_suits_costs_nothing_else(machine):
    client = machine.start()
    set_output(client, logical_size=(32, 24))
    client.create("box", "a", keep="restart")
    save(client)
    machine.daemon.kill()
    assert names(machine.start(present="direct")) == ["a"]
    assert "settings are not restored" in machine.daemon.log
