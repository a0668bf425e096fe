"""The limit for all users together, what counts towards the limits, and what is left at them."""

import mmap
import os
import signal

import pytest

from harness.client import Refused
from harness.daemon import wait_until
from harness.greed import GREEDS, STOPPED

KEPT = dict(keep="restart")
SMALL, LARGE = 128, 512  # sides of 64 KiB and of 1 MiB


def fill(connect, side=SMALL):
    """Keeps surfaces until a new connection gets none. Returns their number and the refusal."""
    count = 0
    while True:
        client, before = connect(), count
        with pytest.raises(Refused) as refused:
            while True:
                client.set(client.surface(side, side, name=f"s{count}"), **KEPT)
                client.commit("applied")
                count += 1
        client.close()
        if count == before:
            return count, refused.value.event.message


@pytest.mark.root
def test_all_users_together_are_bounded_and_an_administrator_still_draws(start_daemon):
    daemon = start_daemon(limit_total=16, limit_memory=6)
    fills = [fill(lambda: daemon.connect_as(uid)) for uid in range(1001, 1005)]
    assert ["--limit-total" in message for _, message in fills] == [False, False, True, True]
    assert 13 * 16 < sum(count for count, _ in fills) <= 14 * 16
    with pytest.raises(STOPPED):
        GREEDS["unread answers"](lambda: daemon.connect_as(1005))
    admin = daemon.connect()
    admin.surface(LARGE, LARGE)
    admin.commit()
    daemon.ctl("--user", "1001", "remove", "*")
    assert fill(lambda: daemon.connect_as(1004))[0] > 16


@pytest.mark.root
@pytest.mark.parametrize("limit", ["limit_memory", "limit_total"])
def test_a_user_at_a_limit_can_connect_list_and_remove(start_daemon, limit):
    daemon = start_daemon(**{limit: 8})
    count, _ = fill(daemon.connect_as, 16)
    client = daemon.connect_as()
    client.send("remove_matching", pattern="s???*")
    client.commit()
    assert count > 100 and len(client.list()) == 100


@pytest.mark.root
def test_an_administrator_clears_up_after_a_user_whose_connections_took_all(start_daemon):
    daemon = start_daemon(limit_memory=4)
    holder = daemon.connect_as()
    holder.create("box", "box", **KEPT)
    holder.commit()
    with pytest.raises(STOPPED):
        for _ in range(100):
            daemon.connect_as()
    daemon.ctl("--user", "nobody", "remove", "*")


def reload(daemon, config, text):
    config.write_text(text)
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "reloaded" in daemon.log, "blitd reloads")


@pytest.mark.root
@pytest.mark.parametrize("uid", [0, 1001])
def test_past_a_lowered_total_a_label_changes_and_things_go(start_daemon, tmp_path, uid):
    (config := tmp_path / "blitd.conf").write_text("")
    daemon = start_daemon(config=config)
    client = daemon.connect_as(uid)
    client.set(client.surface(4 * LARGE, 8 * LARGE, name="picture"), **KEPT)
    client.create("text", "price", text="3.49", font_size=90, **KEPT)
    client.commit()
    client.close()
    reload(daemon, config, "limit-total = 16")

    client = daemon.connect_as(uid)
    price = client.new("find_object", name="price")
    for cents in range(50):
        client.set(price, text=f"3.{cents:02}")
        client.commit()
    client.create("box")
    assert "--limit-total" in client.refusal().message
    client.set(price, text="3.49", font_size=900)
    assert "--limit-total" in client.refusal().message
    client.send("remove_matching", pattern="picture")
    client.commit()
    client.create("box")
    client.commit()


@pytest.mark.parametrize("key, lowered", [("limit-memory", 1), ("limit-objects", 2)])
def test_past_a_lowered_limit_things_change_and_go_but_none_is_added(start_daemon, tmp_path, key,
                                                                     lowered):
    def picture(side):
        surface = client.surface(side, side, name="picture")
        with client.locked(surface) as values:
            values[:] = 0xff102030
        client.create("sprite", "sprite", surface=surface, **KEPT)
        client.set(surface, **KEPT)
        client.send("release", id=surface)

    (config := tmp_path / "blitd.conf").write_text("")
    daemon = start_daemon(config=config)
    client = daemon.connect()
    picture(2 * LARGE)
    client.commit()
    client.close()
    daemon.ctl("text", "price", "3.49")
    daemon.ctl("box", "spare")
    reload(daemon, config, f"{key} = {lowered}")

    assert "--" + key in daemon.ctl("box", "another", status=1).stderr
    for price in "3.99", "4.49":
        daemon.ctl("text", "price", price)
        client = daemon.connect()
        picture(2 * LARGE)
        client.commit()
        client.close()
    assert "--" + key in fill(daemon.connect, LARGE)[1]
    daemon.ctl("remove", "*")
    daemon.ctl("box", "another")


@pytest.mark.root
def test_what_is_saved_for_all_users_is_bounded(start_daemon, tmp_path):
    daemon = start_daemon(limit_total=16, state_dir=tmp_path)
    answers = []
    for uid in 1001, 1002, 1003:
        client = daemon.connect_as(uid)
        surface = client.surface(LARGE, 3 * LARGE, name="picture")
        client.draw(surface, "rect", width=1, height=1, color=0xffffffff)
        client.set(surface, **KEPT)
        answers.append(client.commit("saved").message)
    assert ["--limit-total" in answer for answer in answers] == [False, False, True]

    first = daemon.connect_as(1001)
    first.send("remove_matching", pattern="*")
    first.commit("saved")
    admin = daemon.connect()
    wait_until(lambda: admin.step(10**9) or list(tmp_path.glob("current/pixels-1003-*")),
               "the room is used")


@pytest.mark.parametrize("keep", [
    lambda file: file, lambda file: mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ),
], ids=["descriptor", "mapping"])
def test_a_screenshot_counts_until_the_client_lets_go(start_daemon, keep):
    client = start_daemon(mode=f"{LARGE}x{LARGE}", limit_memory=8).connect()
    kept = []
    with pytest.raises(Refused, match="--limit-memory"):
        for _ in range(8):
            kept.append(keep(client.query("screenshot", "picture").file))
    assert len(kept) >= 5
    kept.clear()
    for _ in range(20):
        client.screenshot()


def test_shared_memory_is_emptied_when_its_surface_ends(client):
    surface = client.surface(LARGE, LARGE)
    client.draw(surface, "rect", width=LARGE, height=LARGE, color=0xffffffff)
    file = client.query("lock", "locked", surface=surface).file
    assert os.fstat(file.fileno()).st_blocks > 0
    client.unlock(surface, flags="last")
    client.commit()
    assert os.fstat(file.fileno()).st_blocks == 0


def test_text_is_refused_before_it_takes_more_than_the_limit(start_daemon):
    """Its masks alone would fit."""
    client = start_daemon(limit_memory=8).connect()
    client.create("text", text="MMM", font_size=1000, outline=1)
    assert "--limit-memory" in client.refusal().message
    with pytest.raises(Refused, match="--limit-memory"):
        client.query("measure", "measured", text="a\u05d0" * 20000, size=1, width=9, lines=1)
    for size in 998, 999, 1000:
        client.create("text", text="MM", font_size=size)
    client.commit()
