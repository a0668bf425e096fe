"""Scripts that outlast a bad line or the daemon."""

import json
import re
import select
import subprocess

import pytest

from harness import BLITCTL, PATIENCE
from showing import objects, running


def answer(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "no answer"
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("bad", [
    "nonsense", "box b x=wrong", "set nobody x=1", "sprite b nothing", "image b missing.png"])
def test_keep_going_leaves_out_only_the_bad_line(blitctl, bad):
    script = f"box a\n{bad}\nbox c\nlist --json\n{bad}\nbox d\n"
    result = blitctl("run", "-", "--keep-going", input=script, status=1)
    assert [entry["name"] for entry in json.loads(result.stdout)] == ["a", "c"]
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == ["-:2", "-:5", "blitctl"]
    assert list(objects(blitctl)) == ["a", "c", "d"]


@pytest.mark.parametrize("bad", ["box b x=wrong", "set nobody x=1"])
def test_keep_going_drops_the_whole_of_a_begin(blitctl, bad):
    script = f"begin\nbox a\n{bad}\nlist --json\nbox c\ncommit\nbox d\n"
    result = blitctl("run", "-", "--keep-going", input=script, status=1)
    assert result.stdout == "[]\n" and result.stderr.startswith("-:3: ")
    assert list(objects(blitctl)) == ["d"]


@pytest.mark.parametrize("bad", [
    "box b{} x=wrong", "set nobody{} x=1", "box b{} parent=nobody", "box b{} opacity=50",
    "draw nothing pixel {} 0", "draw s blit nothing {} 0 anchor=center", "set gone x={}"])
def test_keep_going_does_not_start_again_for_each_bad_line(daemon, bad):
    def marks_sent(count):
        daemon.ctl("remove", "*")
        script = "surface s 1 1\nbox gone\nremove 'g*'\n" + "".join(
            f"box a{n} width=1\n{bad.format(n)}\n" for n in range(count))
        log = daemon.ctl("run", "-", "--keep-going", input=script, status=1,
                         environment={"BLITD_DEBUG": "1"}).stderr
        assert sorted(map(int, re.findall(r"^-:(\d+): ", log, re.M))) == [
            5 + 2 * n for n in range(count)]
        assert set(objects(daemon.ctl)) == {f"a{n}" for n in range(count)}
        assert log.count("<- applied ") == 1, "the good lines appear together"
        return log.count("-> mark ")

    assert 160 < marks_sent(160) < 4.5 * marks_sent(40)


def test_keep_going_gives_up_a_transaction_that_is_refused_too_often(blitctl):
    def run(count):
        script = "box a\n" + "set a crop=0,0,1,1\n" * count + "commit\nbox b\n"
        return blitctl("run", "-", "--keep-going", input=script, status=1).stderr

    assert "commit more often" in run(101) and list(objects(blitctl)) == ["b"]
    assert "commit more often" not in run(100) and set(objects(blitctl)) == {"a", "b"}


def test_keep_going_skips_any_number_of_names_that_went_with_their_parent(blitctl):
    script = "group g\nbox child parent=g\ncommit\nremove g\nbox a\n" + "set child x=1\n" * 120
    result = blitctl("run", "-", "--keep-going", input=script, status=1)
    assert result.stderr.count('no object named "child"') == 120
    assert list(objects(blitctl)) == ["a"]


def test_keep_going_spares_a_child_that_left_before_its_parent_was_removed(blitctl):
    script = ("group g\nbox child parent=g\ncommit\n" + "set nobody x=1\n" * 5
              + "set child parent=\nremove g\nset child x=7\n")
    result = blitctl("run", "-", "--keep-going", input=script, status=1)
    assert "5 of the script's commands failed" in result.stderr
    assert objects(blitctl)["child"]["x"] == 7


@pytest.mark.parametrize("first", ["", "set g size=4x3"])
def test_a_shared_key_finds_no_kind_under_a_removed_parent(blitctl, first):
    blitctl("run", "-", input="group g\ngroup inner parent=g\ntext t hi parent=inner\n")
    result = blitctl("run", "-", input=f"{first}\nremove g\nset t size=4x3\n", status=1)
    assert result.stderr.startswith('-:3: there is no object named "t"')


def test_keep_going_does_what_the_good_lines_alone_would(start_daemon, rng):
    good = ["box a{0} x={1}", "set a0 y={1}", "drawing d pixel {1} {0}", "commit", "list",
            "sleep 0", "draw s blit s {1} 0 anchor=center", "group g{0} z={1}",
            "draw s pixel {0} {1}"]
    bad = ["nonsense", "box a{0} y=1 x=wrong", "set nobody x=1", "set a0 z=5 crop=0,0,1,1",
           "sprite a{0} nothing", "draw nothing clear color=wrong", "draw s clear index=1",
           "draw s blit nothing 0 0 anchor=center", "drawing d blit nothing 0 0",
           "image a0 missing"]
    lines = [(line.format(rng.randrange(4), rng.randrange(9)), line in good)
             for line in rng.choices(good + bad, k=400)]
    start = "box a0 width=1\nscreen s\n"
    mixed, clean = start_daemon(), start_daemon()
    result = mixed.ctl("run", "-", "--keep-going", status=1,
                       input=start + "\n".join(line for line, _ in lines))
    expected = clean.ctl("run", "-", input=start + "\n".join(line for line, ok in lines if ok))
    assert result.stdout == expected.stdout and objects(mixed.ctl) == objects(clean.ctl)
    assert sorted(map(int, re.findall(r"^-:(\d+): ", result.stderr, re.M))) == [
        number for number, (_, ok) in enumerate(lines, 3) if not ok]


def test_a_coprocess_carries_its_open_transaction_over_a_restart(start_daemon):
    daemon = start_daemon()
    with running(daemon, "run", "-") as process:
        process.stdin.write(b"begin\nbox a x=1\nlist --json\n")
        assert answer(process) == []
        daemon.kill()
        process.stdin.write(b"set a y=2\ncommit\nlist --json\n")
        start_daemon(socket=daemon.socket)
        assert [(entry["x"], entry["y"]) for entry in answer(process)] == [(1, 2)]
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_events_go_on_after_a_restart(start_daemon):
    daemon = start_daemon()
    with running(daemon, "events") as process:
        answer(process)
        daemon.kill()
        daemon = start_daemon(socket=daemon.socket)
        while answer(process)["type"] != "reconnected":
            pass
        daemon.ctl("run", "-", input="box a ttl=1s\nstep 2s\n")
        while (event := answer(process))["type"] == "output":
            pass
        assert (event["type"], event["name"]) == ("expired", "a")


def test_reconnect_also_waits_for_a_daemon_that_is_starting(start_daemon, socket_folder):
    socket = socket_folder / "late"
    with subprocess.Popen([BLITCTL, "--socket", socket, "--reconnect", "30s", "box", "a"]) as early:
        with pytest.raises(subprocess.TimeoutExpired):
            early.wait(0.3)
        daemon = start_daemon(socket=socket)
    assert (early.returncode, [entry.name for entry in daemon.connect().list()]) == (0, ["a"])


def test_wait_also_waits_for_a_daemon_that_is_starting(start_daemon, socket_folder):
    socket = socket_folder / "late"
    with subprocess.Popen([BLITCTL, "--socket", socket, "--reconnect", "30s", "wait", "a"],
                          stderr=subprocess.PIPE, text=True) as early:
        with pytest.raises(subprocess.TimeoutExpired):
            early.wait(0.3)
        start_daemon(socket=socket)
        assert 'no object named "a"' in early.stderr.read()
