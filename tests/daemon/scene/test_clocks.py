"""Labels that show the time, against zoneinfo and date(1)."""

import json
import os
import subprocess
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from harness import BLITD, MINCED, pixels
from harness.daemon import run, wait_until
from harness.machine import save, values
from harness.timing import MS, activity

SECOND = 1000 * MS
SPRING, AUTUMN = "2027-03-28T00:59:58Z", "2027-10-31T00:59:58Z"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("TZ", "UTC0")
    monkeypatch.setenv("LC_ALL", "C")


def text(client, name="c"):
    return values(client, name)["text"].decode()


def expected(date, seconds, zone, format):
    moment = datetime.fromisoformat(date) + timedelta(seconds=seconds)
    return moment.astimezone(ZoneInfo(zone)).strftime(format)


def by_date(date, format, **environment):
    return subprocess.run(["date", "-d", date, f"+{format}"], env={**os.environ, **environment},
                          capture_output=True, check=True).stdout[:-1]


def shows(client, string):
    """Whether the screen, as it is, is that of a plain label."""
    picture = client.screenshot("scanout")
    cover = client.create("box", color=0xff000000, z=9)
    client.create("text", text=string, font_size=12, digits="tabular", parent=cover)
    client.commit()
    pixels.assert_same(picture, client.screenshot("scanout"))
    client.send("remove", id=cover)
    client.commit()


@pytest.mark.parametrize("date, program", [(SPRING, BLITD), (AUTUMN, MINCED),
                                           ("2041-10-05T15:29:58Z", BLITD)])
def test_zones_through_their_changes(start_daemon, rng, date, program):
    client = start_daemon(date=date, program=program).connect()
    clocks = [(zone, format) for zone in ("Europe/Berlin", "Asia/Kathmandu", "America/St_Johns",
                                          "Australia/Lord_Howe", "UTC")
              for format in ("%F %T %z", "%H:%M", "%I %p", "%a %-d", "%Z", "%B", "%Y", "plain")]
    for index, (zone, format) in enumerate(clocks):
        client.create("text", str(index), clock=format, zone=zone, font_size=4)
    client.commit()
    elapsed = 0
    for step in [0, 1, 1, 1, *(rng.randrange(10 ** rng.randint(2, 7)) for _ in range(20))]:
        client.step(step * SECOND)
        elapsed += step
        assert {entry.name: entry.values["text"].decode() for entry in client.list()} == {
            str(index): expected(date, elapsed, *clock) for index, clock in enumerate(clocks)}


def test_every_conversion(start_daemon):
    client = start_daemon(date=SPRING).connect()
    format = "|".join(f"%{each}" for each in [*"ABCDFGHIMPRSTUVWXYZabcdeghjklmnprstuwxyz%", "-d",
                                              "_m", "^a", "#Z", "10B", "05e", "Ey", "OH"]) + "é"
    client.create("text", "c", clock=format, zone="Asia/Tokyo")
    client.commit()
    assert text(client) == by_date(SPRING, format, TZ="Asia/Tokyo").decode()


def test_the_first_frame_is_right_and_it_changes_on_the_second(start_daemon):
    client = start_daemon(date=SPRING).connect()
    client.create("text", clock="%H:%M", zone="Europe/Berlin", font_size=12)
    client.commit()
    shows(client, "01:59")
    client.step(2 * SECOND - 1)
    shows(client, "01:59")
    client.step(1)
    shows(client, "03:00")


def test_a_hidden_clock_is_right_when_listed_or_shown(client):
    group = client.create("group")
    client.create("text", "c", clock="%T", font_size=12, parent=client.create("box", color=0,
                                                                              parent=group))
    client.commit()
    client.set(group, visible=False)
    client.commit()
    client.step(61 * SECOND)
    assert text(client) == "00:01:01"
    client.step(SECOND)
    client.set(group, visible=True)
    client.commit()
    shows(client, "00:01:02")
    client.step(SECOND)
    shows(client, "00:01:03")


def test_it_sleeps_while_hidden_or_unchanged(start_daemon):
    client = start_daemon(clock=None).connect()
    later = datetime.now(timezone.utc) + timedelta(minutes=90)
    client.create("text", clock="%H", until=later.strftime("%FT%TZ"))
    group = client.create("group")
    client.create("text", "c", clock="%s", parent=group)
    before = int(datetime.now().timestamp())
    client.commit()
    first = int(text(client))
    assert before <= first <= datetime.now().timestamp() + 1
    wait_until(lambda: int(text(client)) > first, "it ticks")
    client.set(group, visible=False)
    client.commit()
    wait_until(lambda: activity(client, 1.1) == (0, 0), "the daemon sleeps")


@pytest.mark.parametrize("format, until, texts", [
    # Summer time takes an hour out of this night.
    ("%H:%M:%S", "2027-03-28 04:00", ["01:00:02", "01:00:01", "01:00:00", "00:59:59"]),
    ("%T", "2027-03-30T01:00Z", ["48:00:02", "48:00:01", "48:00:00", "47:59:59"]),
    ("%-d d %R", "2027-03-30T03:00+02:00", ["2 d 00:00"] * 3 + ["1 d 23:59"]),
    ("%M:%S", "2027-03-28T03:00:00Z", ["120:02", "120:01", "120:00", "119:59"]),
    ("%s%% %_3S", "2027-03-28T01:00:00Z", ["2%   2", "1%   1", "0%   0", "0%   0"]),
    ("%d", "2020-01-01", ["00"] * 4)])
def test_countdowns(start_daemon, format, until, texts):
    client = start_daemon(date=SPRING).connect()
    client.create("text", "c", clock=format, until=until, zone="Europe/Berlin")
    client.commit()
    for each in texts:
        assert text(client) == each
        client.step(SECOND)


def test_locales_in_any_encoding(start_daemon, tmp_path, monkeypatch):
    for name, charset in ("de_DE.UTF-8", "UTF-8"), ("el_GR", "ISO-8859-7"):
        subprocess.run(["localedef", "-i", name[:5], "-f", charset, tmp_path / name], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    client = start_daemon(date=SPRING).connect()
    format = "%A %-d %B %x"
    client.create("text", "de", clock=format, locale="de_DE")
    client.create("text", "el", clock=format + " €", locale="el_GR")
    client.commit()
    assert text(client, "de") == "Sonntag 28 März 28.03.2027"
    assert text(client, "el") == by_date(SPRING, format, LC_ALL="el_GR").decode("iso8859-7") + " €"


def test_it_follows_the_zone_of_the_machine(start_daemon, tmp_path, monkeypatch):
    link = tmp_path / "localtime"
    link.symlink_to("/usr/share/zoneinfo/Asia/Tokyo")
    monkeypatch.setenv("TZ", f":{link}")
    client = start_daemon(date=SPRING).connect()
    client.create("text", "c", clock="%H:%M %Z")
    client.commit()
    assert text(client) == expected(SPRING, 0, "Asia/Tokyo", "%H:%M %Z")
    (tmp_path / "new").symlink_to("/usr/share/zoneinfo/America/Denver")
    (tmp_path / "new").rename(link)
    wait_until(lambda: text(client) == expected(SPRING, 0, "America/Denver", "%H:%M %Z"),
               "it follows")


@pytest.mark.parametrize("properties, field, words", [
    *((dict(zone=zone), "zone", f'"{zone}"') for zone in (
        "Mars/Olympus", "Europe", "leapseconds", "ABC3", "/usr/share/zoneinfo/UTC",
        "../zoneinfo/UTC")),
    *((dict(locale=locale), "locale", f'"{locale}"') for locale in (
        "xx_YY", "/usr/lib/locale/C.utf8", "..", "LC_TIME=C;LC_CTYPE=C")),
    *((dict(until=until), "until", f'"{until}"') for until in (
        "tomorrow", "2027-02-30", "2027-01-01 25:00", "2027-01-01 00:00 sharp")),
    (dict(zone="x" * 999), "zone", "no time zone"),
    (dict(clock="%B", until="2027-01-01"), "clock", 'countdown has no "%B"'),
    (dict(clock="100%"), "clock", '"%"'),
    (dict(clock="%é"), "clock", '"%é"'),
    (dict(clock="%99999999999999999999Y"), "clock", "at most 99"),
    (dict(clock="%99Y" * 11), "clock", "at most 1023"),
    (dict(clock="x" * 256), "clock", "at most 255")], ids=lambda value: str(value)[:40])
def test_a_refusal_names_the_cause_and_changes_nothing(client, properties, field, words):
    clock = client.create("text", "c", clock="%T")
    client.commit()
    client.set(clock, **properties)
    refusal = client.refusal()
    assert refusal.field == field and words in refusal.message
    client.create("text", "new", **{"clock": "%T", **properties})
    assert client.refusal().field == field
    client.step(SECOND)
    assert [entry.values["text"] for entry in client.list()] == [b"00:00:01"]


def test_a_user_may_name_only_so_many_locales(client):
    for number in range(257):
        client.create("text", clock="%T", locale=f"xx_{number}")
        assert ("the most" in client.refusal().message) == (number == 256)


def test_it_owns_its_text_until_it_is_no_clock(client):
    clock = client.create("text", "c", clock="%S")
    client.commit()
    client.set(clock, text="mine")
    client.commit()
    assert text(client) == "00"
    client.set(clock, clock=None)
    client.commit()
    client.step(SECOND)
    assert text(client) == "00"
    client.set(clock, clock="%S")
    client.commit()
    client.create("box", "c")
    client.commit()
    client.step(SECOND)
    assert "text" not in values(client, "c")


def test_ticks_are_not_saved_and_a_restart_shows_the_new_time(machine):
    def files():
        return {file: file.read_bytes() for file in machine.memory.glob("current/*")}

    client = machine.start(date=SPRING)
    client.create("text", "c", clock="%T", zone="Europe/Berlin", font_size=12, keep="restart")
    save(client)
    before = files()
    for _ in range(5):
        client.step(61 * SECOND)
    save(client)
    assert before and files() == before
    client = machine.crash(date=AUTUMN)
    shows(client, expected(AUTUMN, 0, "Europe/Berlin", "%T"))
    client.step(2 * SECOND)
    assert text(client) == expected(AUTUMN, 2, "Europe/Berlin", "%T")


def test_blitctl(start_daemon):
    ctl = start_daemon(date=SPRING).ctl
    ctl("clock", "now", "%a %H:%M", "zone=Europe/Berlin", "size=12")
    ctl("step", "2s")
    entry, = json.loads(ctl("list", "--json").stdout)
    assert (entry["kind"], entry["clock"], entry["text"]) == ("text", "%a %H:%M", "Sun 03:00")
    assert "Mars/Olympus" in ctl("clock", "now", "%R", "zone=Mars/Olympus", status=1).stderr


@pytest.mark.parametrize("words, advice", [(["--date", SPRING], "--clock manual"),
                                           (["--date", "9999-01-01"], "1970 to 2261")])
def test_a_bad_date_option(socket_folder, words, advice):
    assert advice in run(BLITD, "--config", os.devnull, "--backend", "headless", *words,
                         socket=socket_folder / "socket", status=2).stderr
