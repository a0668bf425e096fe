"""An object and its children fade as one picture."""

import numpy as np
import pytest

from harness import pixels
from harness.timing import MS, animate

RED, GREEN, BLUE, GREY = 0xffff0000, 0xff00ff00, 0xff0000ff, 0xff606060


def mixed(picture, under, alpha):
    return pixels.over(pixels.scale(picture, alpha), under)


@pytest.mark.parametrize("kind", ["group", "box"])
def test_a_fading_card_does_not_show_its_back_through_its_front(client, kind):
    client.create("box", color=BLUE)
    card = client.create(kind, width=30, height=30, opacity=0.4)
    client.create("box", parent=card, color=RED)
    client.create("box", parent=card, color=GREEN, width=10)
    client.commit()
    picture = client.screenshot()
    assert [picture[5, x] for x in (5, 20, 40)] == [0xff006699, 0xff660099, BLUE]


def test_every_kind_fades_as_a_screenshot_of_it_would(start_daemon, rng):
    """At a size that is mixed in many parts, with gaps between them."""
    client = start_daemon(mode="700x500").connect()
    client.create("box", color=GREY, width=400)
    client.commit()
    under = client.screenshot()
    outer = client.create("group")
    inner = client.create("group", parent=outer)
    for _ in range(40):
        client.create("box", parent=inner, x=rng.randrange(700), y=rng.randrange(500),
                      width=rng.choice([1, 9, 200]), height=rng.choice([1, 9, 200]),
                      color=rng.getrandbits(32), radius=rng.choice([0, 9]), smooth=True,
                      blend=rng.choice(["over", "add", "multiply", "copy"]))
    client.create("text", parent=inner, text="Closed", font_size=90, outline=3, y=200)
    client.create("fade", parent=inner, red=0.5, x=300, width=200, height=100)
    client.commit()
    whole = client.screenshot()
    assert not np.array_equal(whole, under)

    animate(client, inner, 1000 * MS, opacity=0)
    client.commit()
    client.step(600 * MS)
    pixels.assert_same(client.screenshot("scanout"), mixed(whole, under, 102))
    client.set(outer, opacity=0.2)
    client.commit()
    pixels.assert_same(client.screenshot(), mixed(mixed(whole, under, 102), under, 51))


def test_a_label_fades_with_its_outline_and_backing(start_daemon):
    client = start_daemon(mode="200x100").connect()
    client.create("box", color=GREY)
    client.commit()
    under = client.screenshot()
    label = client.create("text", text="Hm", font_size=60, outline=4, outline_color=RED,
                          background=BLUE)
    client.commit()
    whole = client.screenshot()
    assert {RED, BLUE, 0xffffffff} <= set(whole.flat)
    client.set(label, opacity=0.4)
    client.commit()
    pixels.assert_same(client.screenshot("scanout"), mixed(whole, under, 102))


def test_a_parent_that_loses_its_last_child_is_painted_again(client):
    client.create("box", color=GREY)
    parent = client.create("box", color=0xffff0000, blend="copy", opacity=0.4)
    child = client.create("group", parent=parent)
    client.commit()
    assert client.screenshot("scanout")[0, 0] == 0xffa03a3a
    client.send("remove", id=child)
    client.commit()
    assert client.screenshot("scanout")[0, 0] == 0xff660000


def test_each_translucent_ancestor_past_the_first_is_charged(start_daemon):
    client = start_daemon(limit_paint=4, mode="1920x1080").connect()
    groups = [client.create("group")]
    for _ in range(4):
        groups.append(client.create("group", parent=groups[-1]))
    for _ in range(3):
        client.create("box", parent=groups[-1])
    client.set(groups[0], opacity=0.5)
    client.commit()
    client.set(groups[1], opacity=0.5)
    assert client.refusal().field == "paint"
