"""Short ways to say what the 64×48 screen of the `daemon` fixture shows."""

from harness import pixels, wire
from harness.daemon import wait_until

RED, GREEN, BLUE, WHITE = 0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff


def box(client, x, y, width, height, color, name="", **properties):
    return client.create("box", name, x=x, y=y, width=width, height=height, color=color,
                         **properties)


def fill(client, surface, x, y, width, height, color):
    client.draw(surface, "rect", x=x, y=y, width=width, height=height, color=color)


def shown_surface(client, width=8, height=8, name=""):
    """A committed surface, with a sprite that shows it at the top left."""
    surface = client.surface(width, height, name=name)
    client.create("sprite", surface=surface)
    client.commit()
    return surface


def set_output(client, output="", **properties):
    """None gives the value that the daemon started with."""
    for name, value in properties.items():
        client.send("set_output", output=output, property=name,
                    value=b"" if value is None else wire.property_value(name, value))


def assert_shows(client, *rects):
    pixels.assert_same(client.screenshot("scanout"), pixels.picture(64, 48, *rects))


def hang_up(client, observer):
    """Closes a connection, and waits until the daemon has noticed."""
    before = observer.status().clients
    client.flush()
    client.close()
    wait_until(lambda: observer.status().clients < before, "the client is gone")
