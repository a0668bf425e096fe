"""A user that paints nothing there cannot take keys or touches from one that does."""

import pytest

from harness import wire

pytestmark = pytest.mark.root

KEY_A = 30
RED, BLUE = 0xffff0000, 0xff0000ff
X, Y = 10, 10
ASKS = dict(input="all", z=9, width=64, height=48)


def picture(client, left, right):
    """64×48, in two halves."""
    surface = client.surface(64, 48)
    with client.locked(surface) as values:
        values[:, :32], values[:, 32:] = left, right
    return surface


def under_opacity_0(client):
    client.create("box", "theirs", color=RED, parent=client.create("group", opacity=0, z=9), **ASKS)


def with_child(**properties):
    return lambda client: client.create(
        "box", color=RED, parent=client.create("group", "theirs", **ASKS), **properties)


def over_own_wallpaper(client):
    client.create("box", color=RED, z=-9)
    client.create("group", "theirs", **ASKS)


def one(kind, **properties):
    return lambda client: client.create(kind, "theirs", **{**ASKS, **properties})


UNSEEN = {
    "empty group": one("group"),
    "blocking group": one("group", input="block"),
    "clear box": one("box", color=0),
    "faint box": one("box", color=0x0fffffff),
    "opacity 0": one("box", color=RED, opacity=0),
    "faint opacity": one("box", color=RED, opacity=0.01),
    "parent of opacity 0": under_opacity_0,
    "copy under a faint parent": lambda client: client.create(
        "box", color=RED, blend="copy", input="all",
        parent=client.create("group", opacity=0.01, z=9)),
    "empty label": one("text", text=""),
    "label of spaces": one("text", text="   "),
    "clear letters": one("text", text="MMM", color=0),
    "empty drawing": one("drawing"),
    "clear drawing": one("drawing", batch=wire.primitive("rect", width=64, height=48, color=0,
                                                         blend="over")),
    "idle fade": one("fade"),
    "clear picture": lambda client: one("sprite", surface=picture(client, 0, 0))(client),
    "off screen": one("box", color=RED, x=64),
    "child off screen": with_child(x=-64),
    "hidden child": with_child(visible=0),
    "covered wallpaper": over_own_wallpaper,
}


def hearers(finger, *clients, x=X, y=Y):
    """The names of the objects that hear a touch there, and a key."""
    for action in "down", "up":
        finger.query("inject", "done", action=action, contact=1, x=x, y=y)
    for value in 1, 0:
        finger.query("inject", "done", action="key", code=KEY_A, value=value)
    events = []
    for client in finger, *clients:
        client.status()
        events += client.take("input")
    return tuple(",".join({event.name for event in events if event.action == action})
                 for action in ("down", "key"))


def button(client, kind="box", **properties):
    client.create(kind, "ours", **{"input": "all", "width": 64, "height": 48, **properties})
    client.commit()


@pytest.mark.parametrize("make", UNSEEN.values(), ids=UNSEEN)
def test_what_cannot_be_seen_takes_nothing(client, stranger, make):
    button(client, color=BLUE)
    make(stranger)
    stranger.commit()
    assert hearers(client, stranger) == ("ours", "ours")


@pytest.mark.parametrize("make", [
    one("box", color=RED), one("box", color=0x20000000), one("fade", red=0.5), with_child(),
    one("drawing", batch=wire.primitive("rect", width=64, height=48, color=RED)),
], ids=["box", "veil", "fade", "child", "drawing"])
def test_what_can_be_seen_on_top_takes_both(client, stranger, make):
    button(client, color=BLUE)
    make(stranger)
    stranger.commit()
    assert hearers(client, stranger) == ("theirs", "theirs")


def test_a_touch_goes_through_the_clear_part_of_a_picture(client, stranger):
    button(client, color=BLUE)
    one("sprite", surface=picture(stranger, 0, RED))(stranger)
    stranger.commit()
    assert hearers(client, stranger, x=31) == ("ours", "theirs")
    assert hearers(client, stranger, x=32) == ("theirs", "theirs")


def test_an_invisible_button_over_its_own_picture_counts_as_seen(client, stranger):
    client.create("box", color=BLUE)
    button(client, "group")
    one("group")(stranger)
    stranger.commit()
    assert hearers(client, stranger) == ("ours", "ours")
    stranger.create("box", color=RED, z=1)
    stranger.commit()
    assert hearers(client, stranger) == ("theirs", "theirs")


def test_an_invisible_button_works_where_no_other_user_asks(client, stranger):
    client.create("box", color=BLUE)
    client.commit()
    one("group")(stranger)
    stranger.commit()
    assert hearers(client, stranger) == ("theirs", "theirs")


def test_within_one_user_the_topmost_wins_though_another_asks(client, stranger):
    one("group")(stranger)
    stranger.commit()
    client.create("box", "below", color=BLUE, input="all")
    button(client, "group")
    assert hearers(client, stranger) == ("ours", "ours")


def test_a_touch_beside_the_letters_is_the_labels(client, stranger):
    button(client, "text", text="I", font_size=12)
    one("group")(stranger)
    stranger.commit()
    assert hearers(client, stranger, x=60, y=44) == ("ours", "ours")
    stranger.create("box", color=RED, x=63, y=47, z=9)
    stranger.commit()
    assert hearers(client, stranger, x=15)[0] == "ours"


def test_a_held_key_ends_only_when_the_other_shows(client, stranger):
    def values():
        client.status()
        return [event.value for event in client.take("input")]

    button(client, color=BLUE)
    client.query("inject", "done", action="key", code=KEY_A, value=1)
    box = one("box", color=0)(stranger)
    stranger.commit()
    assert values() == [1]
    stranger.set(box, color=RED)
    stranger.commit()
    assert values() == [0]


def test_three_users_follow_the_rule(daemon, client, rng):
    """The model goes down from the top until a user has both asked and painted."""
    users = [client, daemon.connect_as(1001), daemon.connect_as(1002)]
    for _ in range(60):
        stack = [(rng.randrange(3), rng.random() < 0.5, rng.random() < 0.4) for _ in range(6)]
        for user in users:
            user.send("remove_matching", pattern="*")
        for depth, (user, asks, paints) in rng.sample(list(enumerate(stack)), len(stack)):
            users[user].create("box", f"o{depth}", z=-depth, color=RED if paints else 0,
                               input="all" if asks else "none")
        for user in users:
            user.commit()
        asked, painted, winners = {}, set(), []
        for depth, (user, asks, paints) in enumerate(stack):
            if asks:
                asked.setdefault(user, f"o{depth}")
            if paints:
                painted.add(user)
            if user in asked and user in painted:
                winners.append(asked[user])
        expected = (*winners, *asked.values(), "")[0]
        assert hearers(*users) == (expected, expected), stack
