"""Starting, stopping and permissions: each failure is one line with the cause and the fix."""

import os
import shutil
import signal

import pytest

from harness import BLITCTL, BLITD, BUILD, PATIENCE
from harness.client import Refused
from harness.daemon import NOBODY, command_line, run
from screens import GREEN, RED, assert_shows, box


def complaint(result):
    line, = result.stderr.splitlines()
    return line


def failed_start(socket, program=BLITD, run_options={}, **options):
    result = run(program, *command_line(socket=socket, **options), socket=socket, status=None,
                 **run_options)
    assert result.returncode != 0
    return complaint(result)


def test_no_daemon(socket_folder):
    socket = socket_folder / "absent.sock"
    line = complaint(run(BLITCTL, "status", socket=socket, status=3))
    assert str(socket) in line and "start" in line.lower()


def test_a_second_daemon_leaves_the_first_alone(daemon):
    line = failed_start(daemon.socket)
    assert str(daemon.socket) in line and "--socket" in line
    daemon.connect().commit()


def test_a_socket_left_by_a_killed_daemon_is_replaced(start_daemon, daemon):
    daemon.kill()
    assert daemon.socket.is_socket()
    assert "start" in complaint(daemon.ctl("status", status=3)).lower()
    start_daemon(socket=daemon.socket).connect().commit()


def test_a_file_that_is_no_socket_is_not_replaced(socket_folder):
    path = socket_folder / "notes"
    path.write_text("precious")
    assert str(path) in failed_start(path)
    assert path.read_text() == "precious"


def test_a_path_too_long_for_a_socket(socket_folder):
    assert "107" in failed_start(socket_folder / ("s" * 120))


@pytest.mark.parametrize("option, value, fix", [
    ("format", "YUV9", "XRGB8888"),
    ("format", "C4", "XRGB1555 or C8"),
    ("format", "A8", "XRGB1555 or C8"),
    ("dither", "much", "off or on"),
    ("mode", "wide", "x"),
    ("buffers", "3", "2"),
    ("redraw", "never", "partial"),
    ("simd", "mmx9", "none"),
])
def test_a_bad_option(socket_folder, option, value, fix):
    line = failed_start(socket_folder / "blitd.sock", **{option: value})
    assert value in line and fix in line


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly_whatever_clients_hold(daemon, client, number):
    client.create("sprite", "kept", surface=client.surface(4, 4), keep="restart")
    client.commit()
    client.lock(client.surface(4, 4))
    daemon.process.send_signal(number)
    assert daemon.process.wait(PATIENCE) == 0
    assert not daemon.socket.exists()


@pytest.fixture
def unprivileged(socket_folder):
    """Copies a program to where any user can run it. Gives the copy, and the options of run()."""
    def prepare(program):
        if os.geteuid() != 0:
            return program, {}
        socket_folder.chmod(0o755)
        for library in (BUILD / "src/lib").glob("*/*.so*"):
            if library.is_file():
                shutil.copy(library, socket_folder)
        # Under scripts/coverage, it would complain that it cannot write its counters.
        (counters := socket_folder / "counters").mkdir(exist_ok=True)
        counters.chmod(0o777)
        return shutil.copy(program, socket_folder), dict(
            user=NOBODY, group=NOBODY, extra_groups=[],
            environment={"LD_LIBRARY_PATH": str(socket_folder), "GCOV_PREFIX": str(counters)})

    return prepare


def test_a_socket_folder_that_the_daemon_may_not_write(socket_folder, unprivileged):
    (socket_folder / "closed").mkdir(0o555)
    socket = socket_folder / "closed/blitd.sock"
    line = failed_start(socket, *unprivileged(BLITD))
    assert "permission" in line.lower() and "--socket" in line


def test_a_socket_that_the_client_may_not_open(daemon, unprivileged):
    daemon.socket.chmod(0)
    program, options = unprivileged(BLITCTL)
    result = run(program, "status", socket=daemon.socket, status=None, **options)
    assert result.returncode != 0
    assert str(daemon.socket) in complaint(result) and "group" in complaint(result)


@pytest.mark.root
@pytest.mark.parametrize("ask", [
    lambda c: c.screenshot(),
    lambda c: c.query("watch", "damage"),
    lambda c: c.step(1),
    lambda c: (c.send("set_output", property="dither"), c.commit()),
    lambda c: (c.send("set_output_palette"), c.commit()),
], ids=["screenshot", "watch", "step", "set_output", "set_output_palette"])
def test_another_user_may_draw_but_not_administer(client, stranger, ask):
    with pytest.raises(Refused) as refused:
        ask(stranger)
    assert refused.value.event.error == "permission" and "root" in refused.value.event.message
    box(stranger, 0, 0, 4, 4, RED)
    stranger.commit()
    assert_shows(client, (0, 0, 4, 4, RED))


@pytest.mark.root
def test_each_user_has_their_own_names(client, stranger):
    box(client, 0, 0, 4, 4, RED, "sign")
    client.commit()
    assert stranger.list() == []
    stranger.new("find_object", name="sign")
    assert stranger.refusal().error == "not_found"
    stranger.send("remove_matching", pattern="*")
    box(stranger, 8, 0, 4, 4, GREEN, "sign")
    stranger.commit()
    assert_shows(client, (0, 0, 4, 4, RED), (8, 0, 4, 4, GREEN))
