"""Long requests are done in slices, and nobody sees one half done."""

import select
import signal
import threading

import numpy as np
import pytest

from harness import MINCED, pixels, wire
from harness.crowds import crowd, setting
from harness.daemon import wait_until
from harness.timing import MS, animate

BLACK, RED, GREEN, BLUE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff
WIDTH, HEIGHT = 64, 48
LARGE = 3300, 3000  # more pixels than are published in place


@pytest.fixture
def daemon(start_daemon, tmp_path):
    return start_daemon(program=MINCED, state_dir=tmp_path / "state")


def tile(client, **properties):
    """A box for each pixel."""
    return [client.create("box", f"{x},{y}", x=x, y=y, width=1, height=1, **properties)
            for y in range(HEIGHT) for x in range(WIDTH)]


def begin_commit(client, stage="applied"):
    client.send("commit", serial=99, stages=stage)
    client.flush()


def has_answer(client):
    return bool(select.select([client.socket], [], [], 0)[0])


def colors_until_answered(client, observer):
    """Of each screenshot that the observer gets meanwhile."""
    client.status()
    begin_commit(client)
    seen = []
    while not has_answer(client):
        seen.append(set(np.unique(observer.screenshot())))
    return seen


@pytest.mark.root
@pytest.mark.parametrize("edit", ["create", "recolour", "remove", "refused"])
def test_others_are_served_during_a_commit_and_see_all_of_it_or_none(daemon, edit):
    client, observer = daemon.connect_as(), daemon.connect()
    boxes = tile(client, color=RED)
    if edit != "create":
        client.commit()
    client.send_bytes(setting(boxes[0], z=0) * 50_000)  # so that it lasts, on a busy machine too
    if edit == "remove":
        client.send("remove_matching", pattern="*")
    elif edit != "create":
        client.send_bytes(b"".join(setting(box, color=GREEN) for box in boxes))
    if edit == "refused":
        client.new("find_object", name="nothing")
    before, after = dict(create=(BLACK, RED), recolour=(RED, GREEN), remove=(RED, BLACK),
                         refused=(RED, RED))[edit]

    seen = colors_until_answered(client, observer)
    assert len(seen) > 2, "the commit held up the loop"
    assert all(colors in ({before}, {after}) for colors in seen)
    assert set(np.unique(observer.screenshot())) == {after}


def test_connections_of_one_user_take_turns_with_whole_commits(daemon):
    clients = [daemon.connect() for _ in range(3)]
    tile(clients[0], keep="restart")
    clients[0].commit()
    for client, color in zip(clients, (RED, GREEN)):
        tile(client, color=color)
        begin_commit(client)
    for _ in range(3):
        assert len({entry.values.get("color") for entry in clients[2].list()}) == 1
    for client in clients[:2]:
        client.wait("applied")
    assert set(np.unique(clients[2].screenshot())) in ({RED}, {GREEN})


def test_a_marquee_runs_through_its_own_users_commit(start_daemon):
    daemon = start_daemon(program=MINCED, clock=None)
    client = daemon.connect()
    client.create("text", text="news", marquee=600)
    client.commit()
    crowd(client, 30_000, visible=False)
    before = client.status().frames
    client.commit("applied")
    assert client.status().frames > before + 1


def test_an_animation_catches_up_after_its_own_users_commit(start_daemon):
    client = start_daemon(program=MINCED, clock=None).connect()
    box = client.create("box", "box", width=1)
    animate(client, box, 20 * MS, x=40)
    client.commit("applied")
    crowd(client, 20_000, visible=False)
    client.new("find_object", name="nothing")
    client.refusal()
    client.query("wait", "done", id=box)
    assert [entry.x for entry in client.list()] == [40]


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGKILL])
def test_a_commit_that_is_cut_off_is_saved_whole_or_not_at_all(start_daemon, tmp_path, end):
    options = dict(state_dir=tmp_path / "state")
    daemon = start_daemon(program=MINCED, **options)
    client = daemon.connect()
    boxes = tile(client, color=RED, keep="restart")
    client.commit("saved")
    for color in GREEN, BLUE, GREEN:
        client.send_bytes(b"".join(setting(box, color=color) for box in boxes))
        begin_commit(client, "saved" if color == GREEN else "applied")
    client.wait("saved")
    daemon.process.send_signal(end)
    daemon.process.wait()
    assert set(np.unique(start_daemon(**options).connect().screenshot())) in ({GREEN}, {BLUE})


def test_a_connection_may_end_while_its_commit_is_under_way(daemon):
    client, observer = daemon.connect(), daemon.connect()
    tile(client, color=RED)
    client.create("box", "kept", width=1, height=1, color=GREEN, keep="restart", z=1)
    begin_commit(client)
    client.close()
    wait_until(lambda: observer.status().clients == 1, "it has gone")
    pixels.assert_same(observer.screenshot(), pixels.picture(WIDTH, HEIGHT, (0, 0, 1, 1, GREEN)))


def mean_of_blocks(colors, side):
    """The definition of a reduction by a whole factor."""
    channels = pixels.split(colors).astype(np.int64)
    height, width = colors.shape
    sums = channels.reshape(height // side, side, width // side, side, 4).sum(axis=(1, 3))
    return pixels.join((sums + side * side // 2) // (side * side))


@pytest.mark.parametrize("flags", [0, "flip"])
def test_large_edits_and_their_reductions_are_staged_and_come_out_exact(start_daemon, rng, flags):
    client = start_daemon(mode="33x30", limit_paint=99).connect()
    photo = client.new("create_surface", width=LARGE[0], height=LARGE[1], format="XRGB8888",
                       flags=flags)
    client.create("sprite", surface=photo, width=33)
    colors = np.zeros(LARGE[::-1], np.uint32)
    for rect in (0, 0, *LARGE), (0, 0, *LARGE), (150, 150, 20, 20), (50, 70, 3200, 2900):
        x, y, width, height = rect
        noise = np.random.default_rng(rng.getrandbits(32)).integers(
            0, 1 << 24, (height // 10, width // 10), np.uint32)
        colors[y:y + height, x:x + width] = noise.repeat(10, 0).repeat(10, 1) | BLACK
        client.lock(photo).pixels[:] = colors
        client.unlock(photo, rect, flags=flags and "last")
        client.commit()
        pixels.assert_same(client.screenshot("scanout"), mean_of_blocks(colors, 100))


def test_a_refused_commit_shows_nothing_of_what_it_staged(start_daemon):
    client = start_daemon().connect()
    photo = client.surface(*LARGE)
    client.draw(photo, "clear", color=RED)
    client.create("sprite", surface=photo)
    client.commit()
    client.draw(photo, "clear", color=GREEN)
    client.new("find_object", name="nothing")
    client.refusal()
    client.draw(photo, "pixel", color=BLUE)
    client.commit()
    pixels.assert_same(client.screenshot("scanout"), pixels.picture(
        WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT, RED), (0, 0, 1, 1, BLUE)))


def test_a_stage_keeps_what_another_connection_publishes_meanwhile(start_daemon):
    """The one redraws all but the top row, again and again, while the other fills that in."""
    daemon = start_daemon(program=MINCED)
    slow, quick = daemon.connect(), daemon.connect()
    photo = slow.surface(*LARGE, name="photo")
    slow.draw(photo, "clear", color=RED)
    slow.create("sprite", surface=photo)
    slow.commit()
    found = quick.new("find_surface", name="photo")

    def fill_in():
        for x in range(WIDTH):
            quick.draw(found, "pixel", x=x, color=BLUE)
            quick.commit("applied")

    for _ in range(2):
        slow.draw(photo, "rect", y=1, width=LARGE[0], height=LARGE[1], color=GREEN)
        slow.status()
        begin_commit(slow)
        other = threading.Thread(target=fill_in)
        other.start()
        slow.wait("applied")
        other.join()
    pixels.assert_same(slow.screenshot(), pixels.picture(
        WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT, GREEN), (0, 0, WIDTH, 1, BLUE)))


def test_sprites_that_show_the_same_reduction_share_its_memory(start_daemon):
    """Each on its own would take 1 MiB."""
    client = start_daemon(limit_memory=16, limit_paint=99).connect()
    photo = client.surface(1024, 1024, "XRGB8888")
    client.draw(photo, "clear", color=RED)
    for _ in range(40):
        client.create("sprite", surface=photo, width=512)
    client.commit()
    client.surface(1024, 1024)
    client.commit()


def test_a_screenshot_is_of_one_moment(start_daemon):
    client = start_daemon(mode="1920x2160", clock=None).connect()
    group = client.create("group")
    for y in 0, 2159:
        client.create("box", parent=group, y=y, width=1, height=1, color=RED)
    animate(client, group, 2000 * MS, passes=0, x=wire.Length(0.9))
    client.commit()
    places = set()
    for _ in range(12):
        shot = client.picture().pixels | BLACK
        top, bottom = (tuple(np.flatnonzero(shot[y] == RED)) for y in (0, 2159))
        assert top == bottom and len(top) == 1
        places.add(top)
    assert len(places) > 1
