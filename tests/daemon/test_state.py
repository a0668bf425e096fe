"""What is kept survives a kill, a stop and a power cut."""

import ctypes
import shutil
import struct
import subprocess
import threading
import time

import pytest

import random_edits
from harness import pixels
from harness.client import Refused
from harness.daemon import wait_until
from harness.timing import MS, animate
from test_random_scenes import Twins

BLACK, RED, GREEN, BLUE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff


class Machine:
    """A daemon that can be started again on the same folders."""

    def __init__(self, start_daemon, folder):
        self.start_daemon, self.memory, self.disk = start_daemon, folder / "run", folder / "lib"
        self.options = dict(state_dir=self.memory, persist_dir=self.disk, socket=folder / "socket")
        self.daemon = None

    def start(self, **options):
        self.options.update(options)
        self.daemon = self.start_daemon(**self.options)
        return self.daemon.connect()

    def crash(self):
        self.daemon.kill()
        return self.start()

    def cut_power(self):
        self.daemon.kill()
        shutil.rmtree(self.memory)
        return self.start()

    def files(self):
        return {file.name: file.stat().st_ino for file in self.memory.glob("current/pixels-*")}


@pytest.fixture
def machine(start_daemon, socket_folder):
    return Machine(start_daemon, socket_folder)


def save(client):
    assert client.commit("saved").error == 0


def names(client):
    return sorted(entry.name for entry in client.list())


def photo(client, rng, name="photo", size=(300, 600), **properties):
    surface = client.surface(*size, "XRGB8888", name)
    with client.locked(surface) as values:
        values.flat = struct.unpack(f"{values.size}I", rng.randbytes(values.size * 4))
    client.create("sprite", name, surface=surface, **{"keep": "restart", **properties})
    return surface


@pytest.mark.parametrize("run", range(4))
def test_a_random_scene_goes_on_as_if_nothing_had_happened(start_daemon, machine, rng, run):
    """The oracle is a twin that never restarts."""
    steady = start_daemon(mode="160x120")
    machine.start(mode="160x120").close()
    model = random_edits.Model(painted=False)
    for restart in range(4):
        connection = Twins([machine.daemon, steady])
        for _ in range(6):
            editor = random_edits.Editor(rng, model, connection, connection.clients[0].outputs)
            editor.shunned = {"transition", "follow", "expire"}
            editor.kept_share = 0.9
            editor.edit(12)
            editor.commit()
            connection.step(rng.randrange(60) * MS)
        connection.create("group", "clock", x=restart, keep="restart")
        connection.commit("saved")
        model.remove(lambda resource: resource.owner == connection.number)
        connection.clients[1].close()
        machine.crash().close()
        observer = Twins([machine.daemon, steady])
        wait_until(lambda: observer.clients[1].status().clients == 1, "the client is gone")
        for _ in range(3):
            pixels.assert_same(*observer.each("screenshot", "scanout"), f"restart {restart}")
            observer.step(40 * MS)
        restored, expected = ([(entry.name, entry.kind, entry.x, entry.y) for entry in entries]
                              for entries in observer.each("list"))
        assert sorted(restored) == sorted(expected)
        observer.close()
    assert "not restored" not in machine.daemon.log


@pytest.mark.slow
def test_a_kill_at_any_moment_restores_a_whole_commit_that_is_new_enough(machine, rng):
    """Update n moves two boxes to n, and paints n into both ends of a surface of two chunks."""
    client = machine.start(clock=None, persist_dir=None)
    client.set(client.surface(300, 300, "XRGB8888", "s"), keep="restart")
    client.create("sprite", "show", surface=1, width=64, height=48, filter="nearest",
                  keep="restart")
    for name in "ab":
        client.create("group", name, keep="restart")
    save(client)
    acknowledged = sent = kills = 0
    while acknowledged < 1000:
        killer = threading.Timer(rng.uniform(0, 0.05), machine.daemon.process.kill)
        killer.start()
        try:
            surface = client.new("find_surface", name="s")
            groups = [client.new("find_object", name=name) for name in "ab"]
            while True:
                sent += 1
                for group, y in zip(groups, (0, 280)):
                    client.set(group, x=sent)
                    client.draw(surface, "rect", color=BLACK + sent, y=y, width=300, height=20)
                if rng.random() < 0.3:
                    client.commit("applied")
                else:
                    save(client)
                    acknowledged = sent
        except (EOFError, ConnectionError):
            killer.join()
        client = machine.crash()
        kills += 1
        picture = client.screenshot()
        found = {entry.x for entry in client.list() if entry.kind == "group"}
        found |= {int(picture[y, 0]) - BLACK for y in (0, 47)}
        assert len(found) == 1 and acknowledged <= min(found) <= sent, machine.daemon.log
        acknowledged = min(found)
    print(f"{kills} kills")


def test_a_change_that_nobody_waits_for_is_saved_soon(machine):
    client = machine.start()
    client.create("box", "a", keep="restart")
    client.create("box", "unkept")
    client.commit()
    client.step(1000 * MS)
    wait_until((machine.memory / "current/scene").exists, "it is saved")
    assert names(machine.crash()) == ["a"]


def test_only_pixels_that_changed_are_written(machine, rng):
    client = machine.start()
    surface = photo(client, rng)
    save(client)
    before = machine.files()
    client.draw(surface, "pixel", color=RED, x=1, y=1)
    save(client)
    after, picture = machine.files(), client.screenshot()
    assert (len(before), len(after), len(before.items() & after.items())) == (3, 3, 2)
    client = machine.crash()
    save(client)
    assert machine.files() == after
    pixels.assert_same(client.screenshot(), picture, "the photo")
    client.send("remove_matching", pattern="*")
    save(client)
    assert machine.files() == {}


def test_the_file_does_not_grow_for_ever(machine):
    client = machine.start()
    label = client.create("group", "a", keep="restart")
    for x in range(1500):
        client.set(label, x=x)
        save(client)
    assert (machine.memory / "current/scene").stat().st_size < 80_000
    assert machine.crash().list()[0].x == 1499


def test_lifetimes_and_animations_count_the_downtime(machine):
    client = machine.start(clock=None)
    client.create("box", "stale", ttl=1500 * MS, expire="remove", keep="restart")
    client.create("group", "fresh", ttl=3_600_000 * MS, expire="remove", keep="restart")
    animate(client, client.create("group", "slide", keep="restart"), 1500 * MS, x=50)
    save(client)
    machine.daemon.kill()
    time.sleep(1.5)
    assert [(entry.name, entry.x) for entry in machine.start().list()] == [
        ("fresh", 0), ("slide", 50)]


def test_a_power_cut_leaves_what_is_kept_for_a_reboot_and_what_that_needs(machine, rng):
    client = machine.start()
    frame = client.create("group", "frame", x=3, keep="restart")
    photo(client, rng, keep="reboot", parent=frame)
    client.create("group", "brief", keep="restart")
    save(client)
    picture = client.screenshot()
    client.step(1000 * MS)
    wait_until((machine.disk / "current/scene").exists, "it is on disk")
    client = machine.cut_power()
    assert names(client) == ["frame", "photo"]
    pixels.assert_same(client.screenshot(), picture, "the photo")


def test_the_disk_is_spared_until_its_interval_or_a_stop(machine):
    client = machine.start()
    scene = machine.disk / "current/scene"
    box = client.create("box", "a", keep="reboot")
    client.commit()
    client.step(1000 * MS)
    wait_until(scene.exists, "it is on disk")
    first = scene.read_bytes()
    for x in range(28):
        client.set(box, x=x)
        save(client)
        client.step(1000 * MS)
    assert scene.read_bytes() == first
    client.step(2000 * MS)
    wait_until(lambda: scene.read_bytes() != first, "it is written again")
    client.set(box, x=40)
    client.commit()
    machine.daemon.stop()
    assert machine.cut_power().list()[0].x == 40


def test_settings_and_the_pointer_survive_but_follow_a_new_configuration(machine):
    client = machine.start(outputs=2, background="#00f")
    cursor = client.surface(2, 2)
    client.draw(cursor, "clear", color=RED)
    client.send("set_pointer", visible=1, surface=cursor)
    client.commit()
    machine.daemon.ctl("output", "rotate=90")
    client.send("set_output", output="HEADLESS-2", property="rotate")
    save(client)
    machine.options["background"] = "#0f0"
    client = machine.crash()
    assert [output.width for output in client.outputs] == [48, 64]
    client.query("inject", "done", action="move", x=1, y=1)
    assert list(client.screenshot()[1, :2]) == [GREEN, RED]


def test_the_picture_is_held_for_a_program_that_returns(machine):
    client = machine.start(hold="2s")
    client.send("returns", returns=1)
    save(client)
    client = machine.crash()
    client.step(1999 * MS)
    assert client.status().frames == 0
    client.send("returns", returns=1)
    client.create("box", color=RED)
    save(client)
    assert (client.status().frames, client.screenshot("scanout")[0, 0]) == (1, RED)

    client = machine.crash()
    client.step(2000 * MS)
    wait_until(lambda: client.status().frames == 1, "the hold is over")


def spoil(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


@pytest.mark.parametrize("cause, harm", [
    ("cut short", lambda scene, chunk: scene.write_bytes(scene.read_bytes()[:-8])),
    ("cut short", lambda scene, chunk: scene.write_bytes(b"")),
    ("corrupt", lambda scene, chunk: spoil(scene, 200, b"\xee")),
    ("corrupt", lambda scene, chunk: spoil(scene, 20, b"\xee\xee")),
    ("newer blitd", lambda scene, chunk: spoil(scene, 8, b"\x02")),
    ("corrupt", lambda scene, chunk: spoil(chunk, 9, b"junk")),
    ("cannot be read", lambda scene, chunk: chunk.unlink()),
    ("before the first frame", lambda scene, chunk: (scene.parent / "trials").write_text("123")),
])
def test_a_bad_state_is_set_aside_whole(machine, rng, cause, harm):
    client = machine.start()
    photo(client, rng)
    save(client)
    machine.daemon.kill()
    current = machine.memory / "current"
    harm(current / "scene", next(current.glob("pixels-*")))
    before = {file.name: file.read_bytes() for file in current.iterdir() if file.name != "trials"}
    client = machine.start()
    assert names(client) == [] and cause in machine.daemon.log
    assert {file.name: file.read_bytes()
            for file in (machine.memory / "set-aside-1").iterdir()} == before
    client.create("box", "new", keep="restart")
    save(client)
    assert names(machine.crash()) == ["new"]


def test_a_start_counts_against_the_state_until_its_first_frame(machine):
    client = machine.start()
    client.create("box", "a", keep="restart")
    client.send("returns", returns=1)
    save(client)
    assert [names(machine.crash()) for _ in range(4)] == [["a"], ["a"], ["a"], []]
    assert "before the first frame" in machine.daemon.log


def limit_files(daemon, size):
    """A limit on the size of files stands in for a full disk."""
    subprocess.run(["prlimit", f"--pid={daemon.process.pid}", f"--fsize={size}:"], check=True)


def test_a_full_disk_keeps_the_commit_and_the_old_state(machine, rng):
    client = machine.start()
    client.create("box", "old", keep="restart")
    save(client)
    surface = client.surface(300, 300, "XRGB8888")
    client.draw(surface, "clear", color=BLUE)
    client.create("sprite", "new", surface=surface, keep="restart")
    limit_files(machine.daemon, 100_000)
    assert "not saved" in client.commit("saved").message
    with pytest.raises(Refused, match="File too large"):
        client.lock(surface)
    assert "not saved" in machine.daemon.ctl("set", "new", "x=1", status=1).stderr
    assert names(client) == ["new", "old"]
    backup = shutil.copytree(machine.memory, machine.memory.with_name("copy"))
    assert names(machine.start_daemon(state_dir=backup).connect()) == ["old"]
    limit_files(machine.daemon, "unlimited")
    save(client)
    assert machine.crash().screenshot()[9, 9] == BLUE


@pytest.mark.root
@pytest.mark.parametrize("cause", ["--limit-saved", "File too large"])
def test_one_users_excess_fails_only_its_own_saves(machine, rng, cause):
    """Its old state stays whole, while the other's reuses what ids it can, and over a restart."""
    def start():
        ours = machine.start(limit_saved=1 if "limit" in cause else None)
        if "limit" not in cause:
            limit_files(machine.daemon, 100_000)
        return ours, machine.daemon.connect_as()

    def overdo(theirs):
        theirs.send("remove_matching", pattern="old*")
        big = theirs.surface(600, 600, name="big")
        theirs.draw(big, "clear", color=RED)
        theirs.set(big, keep="restart")
        assert cause in theirs.commit("saved").message

    def carry_on(ours, name):
        photo(ours, rng, name, (50, 50))
        save(ours)

    ours, theirs = start()
    frame = theirs.create("group", "old frame", keep="restart")
    theirs.set(photo(theirs, rng, "old", (50, 50), parent=frame), keep="restart")
    save(theirs)
    old = theirs.list()
    for name in "ab":
        overdo(theirs)
        carry_on(ours, name)
        carry_on(ours, name + name)
        assert cause in theirs.commit("saved").message and "user 65534" in machine.daemon.log
        machine.daemon.kill()
        ours, theirs = start()
        assert theirs.list() == old
    assert names(ours) == ["a", "aa", "b", "bb"] and len(machine.files()) == 5

    overdo(theirs)
    theirs.send("remove_matching", pattern="big")
    theirs.create("box", "small", keep="restart")
    save(theirs)
    machine.crash()
    assert names(machine.daemon.connect_as()) == ["small"] and len(machine.files()) == 4


def test_records_count_towards_what_is_saved_and_what_fits_again_is_saved_whole(machine):
    client = machine.start(limit_saved=1)
    for number in range(6):
        client.create("group", f"a{number}", output="a" * 60_000, keep="restart")
    assert "--limit-saved" in client.commit("saved").message
    client.send("remove_matching", pattern="a[01]")
    save(client)
    assert names(machine.crash()) == ["a2", "a3", "a4", "a5"]


@pytest.mark.parametrize("harm", [b"\x02", b"\x01\0\0\0junk"], ids=["newer", "damaged"])
def test_a_bad_state_on_disk_is_set_aside_though_it_is_not_needed(machine, harm):
    client = machine.start()
    client.create("box", "a", keep="reboot")
    save(client)
    machine.daemon.stop()
    spoil(machine.disk / "current/scene", 8, harm)
    before = (machine.disk / "current/scene").read_bytes()
    assert names(machine.start()) == ["a"]
    machine.daemon.stop()
    assert (machine.disk / "set-aside-1/scene").read_bytes() == before
    assert names(machine.cut_power()) == ["a"]


def rewrite_records(scene, change):
    """As docs/state.md describes the file."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    xxh3.restype = ctypes.c_uint64
    xxh3.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64
    data, records, checksum = scene.read_bytes(), [], 0
    rest = data[64:][:struct.unpack_from("<Q", data, 40)[0]]
    while rest:
        size, = struct.unpack_from("<I", rest)
        records, rest = records + [rest[:size]], rest[size:]
    records = [struct.pack("<I", len(record)) + record[4:] for record in change(records)]
    for record in records:
        checksum = xxh3(record, len(record), checksum)
    header = data[:40] + struct.pack("<QQ", sum(map(len, records)), checksum)
    scene.write_bytes(header + struct.pack("<Q", xxh3(header, 56, 0)) + b"".join(records))


@pytest.mark.parametrize("kind, restored", [(256, ["a"]), (255, [])])
def test_version_1_can_grow_by_what_this_blitd_may_do_without(machine, kind, restored):
    def grown(records):
        return [record[:28] + b"more" + record[32:] + b"trailing" for record in records] + [
            struct.pack("<4I", 0, 99, kind, 0) + bytes(40) + b"whatever"]

    client = machine.start(persist_dir=None)
    client.create("box", "a", keep="restart")
    save(client)
    machine.daemon.kill()
    rewrite_records(machine.memory / "current/scene", grown)
    client = machine.start()
    assert names(client) == restored and ("set aside" in machine.daemon.log) == (not restored)
    save(client)
    assert names(machine.crash()) == restored


def test_a_folder_serves_one_daemon(machine):
    machine.start()
    with pytest.raises(AssertionError, match="a folder of its own"):
        machine.start_daemon(state_dir=machine.memory)


@pytest.mark.root
def test_a_user_whose_part_is_spoilt_gets_it_from_the_disk(machine, rng):
    client = machine.start()
    box = client.create("group", "ours", keep="reboot")
    client.commit()
    stranger = machine.daemon.connect_as()
    photo(stranger, rng, keep="reboot")
    save(stranger)
    picture = client.screenshot()
    client.step(1000 * MS)
    wait_until((machine.disk / "current/scene").exists, "it is on disk")
    client.set(box, x=7)
    save(client)
    machine.daemon.kill()
    next(machine.memory.glob("current/pixels-*")).unlink()
    client = machine.start()
    assert [(entry.name, entry.x) for entry in client.list()] == [("ours", 7)]
    pixels.assert_same(client.screenshot(), picture, "the photo")


def test_a_state_that_cannot_be_set_aside_is_not_overwritten(machine):
    machine.start()
    machine.daemon.kill()
    scene = machine.memory / "current/scene"
    scene.write_bytes(b"blitdsav\x02\0\0\0")
    (machine.memory / "set-aside-1").symlink_to("nowhere")
    client = machine.start()
    client.create("box", "new", keep="restart")
    assert "not saved" in client.commit("saved").message
    assert "cannot be set aside" in machine.daemon.log
    assert scene.read_bytes() == b"blitdsav\x02\0\0\0"


@pytest.mark.parametrize("limit, make", [
    (dict(limit_objects=8), lambda client, name: client.surface(1, 1, "C8", name)),
    (dict(limit_memory=1), lambda client, name: client.surface(100, 20, "C8", name)),
    (dict(limit_objects=8, limit_side=4),
     lambda client, name: client.new("create_screen", name=name)),
], ids=["objects", "memory", "side"])
def test_what_just_fitted_the_limits_comes_back(machine, limit, make):
    machine.start(**limit)
    count = 0
    for _ in range(2):
        client = machine.daemon.connect()
        with pytest.raises(Refused, match="limit"):
            while True:
                client.set(make(client, f"s{count}"), keep="restart")
                client.commit("applied")
                count += 1
    save(client)
    assert len(names(machine.crash())) == count


def test_the_palette_of_an_output_that_is_configured_by_name_survives(machine):
    client = machine.start(format="C8", output="HEADLESS-1:rotate=180")
    client.send("set_output_palette", output="HEADLESS-1", first=5,
                entries=struct.pack("<I", 0xff123456))
    save(client)
    assert machine.crash().picture("scanout").colors[5] == 0xff123456
