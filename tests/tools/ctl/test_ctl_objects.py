"""Text, drawings, planes, shared keys and the queries about them."""

import io
import json
import shlex

import numpy as np
import pytest
from PIL import Image

from harness import wire

AWKWARD = ["x=1", "# no comment", "#", "--help", "-5", "it's \"so\"", "two\nlines", "a\r\nb", "",
           "<b>&amp;</b>", "back\\slash $HOME %s", "שלום"]


def listed(blitctl):
    return {o["name"]: o for o in json.loads(blitctl("list", "--json").stdout)}


def picture(blitctl):
    return np.array(Image.open(io.BytesIO(blitctl("screenshot", "-", input=b"").stdout)))[..., :3]


def test_the_example_of_the_manual(start_daemon, tmp_path):
    blitctl = start_daemon(mode="400x200").ctl
    Image.new("RGB", (30, 30), "blue").save(tmp_path / "beach.jpg")
    example = """
        image bg beach.jpg width=100% height=100% fit=cover z=-1 transition=500ms
        text clock "12:04" x=50% y=50% anchor=center size=96 color=white ttl=90s
        set clock text="12:05"
        box bar y=100%-20 width=0 height=20 color=#20c040
        animate bar width=60% time=500ms ease=out
        step 500ms"""
    for line in example.strip().splitlines():
        blitctl(*shlex.split(line), cwd=tmp_path)
    shown = picture(blitctl)
    assert (shown[180:, :240] == (0x20, 0xc0, 0x40)).all()
    assert (abs(shown[180:, 240:].astype(int) - (0, 0, 255)) < 4).all()
    rows, columns = np.nonzero((shown == 255).all(axis=2))
    assert abs(columns.min() + columns.max() - 400) < 20 and abs(rows.min() + rows.max() - 200) < 20


def test_text_stays_text(blitctl):
    for i, text in enumerate(AWKWARD):
        word = blitctl("quote", text, input=b"").stdout[:-1]
        blitctl("text", f"a{i}", text)
        blitctl("run", "-", input=b"text b%d %s\ntext c%d old\nset c%d text=%s\n" % (
            i, word, i, i, word))
    assert {name: o["text"] for name, o in listed(blitctl).items()} == {
        f"{way}{i}": text for way in "abc" for i, text in enumerate(AWKWARD)}


@pytest.mark.parametrize("text", ["color=red", "--json", "-1\n# 2"])
def test_a_primitive_and_a_measure_agree_with_a_label(blitctl, text):
    keys = ["size=9", "font=Serif Bold", "width=60"]
    blitctl("text", "a", text, "x=2", "y=3", "align=right", *keys)
    label = picture(blitctl)
    size = json.loads(blitctl("measure", text, *keys, "--json").stdout)
    assert label.any() and size["height"] == listed(blitctl)["a"]["bounds"]["height"]
    assert size["lines"] == text.count("\n") + 1 and 0 < size["baseline"] < size["height"]
    assert blitctl("measure", text, *keys).stdout == f"{size['width']} {size['height']}\n"

    blitctl("drawing", "a", "text", 2, 3, text, "align=right", *keys)
    assert (picture(blitctl) == label).all()
    blitctl("screen", "a")
    blitctl("draw", "a", "text", 2, 3, text, "align=right", *keys)
    assert (picture(blitctl) == label).all()


@pytest.mark.parametrize("words, key", [
    ("text a caf%", "text"), ("text a b font=%", "font"), ("set t text=%", "text"),
    ("measure %", "text"), ("measure a font=%", "font"), ("drawing a text 0 0 %", "text"),
    ("drawing a text 0 0 b font=%", "font"), ("text % a", "name")])
def test_invalid_utf8_is_refused_by_name(blitctl, words, key):
    blitctl("text", "t", "old")
    error = blitctl(*words.replace("%", "\udce9").split(), status=1).stderr
    assert "UTF-8" in error and key in error and error.count("\n") == 1
    assert [o["text"] for o in listed(blitctl).values()] == ["old"]


def test_the_lines_of_one_commit_make_one_drawing(blitctl):
    blitctl("run", "-", input="""
        drawing d rect 0 0 9 9
        commit
        drawing d rect 0 0 2 2 color=red x=10
        drawing e pixel 0 0 color=blue
        drawing gone rect 0 0 30 30
        remove gone
        drawing gone pixel 1 0
        set d y=20
        drawing d pixel 3 3 color=lime z=2""")
    expected = np.zeros((48, 64, 3))
    expected[20:22, 10:12] = 255, 0, 0
    expected[23, 13] = 0, 255, 0
    expected[0, :2] = (0, 0, 255), (255, 255, 255)
    assert (picture(blitctl) == expected).all()
    assert listed(blitctl)["d"]["z"] == 2 and "batch" not in listed(blitctl)["d"]
    assert "batch" not in blitctl("list").stdout + blitctl("--help").stdout
    assert "unknown key" in blitctl("set", "d", "batch=", status=2).stderr


def test_another_kind_replaces_an_open_drawing(blitctl):
    blitctl("run", "-", input="drawing d clear color=red\nbox d\ndrawing d pixel 0 0\n")
    assert picture(blitctl).sum() == 3 * 255
    blitctl("run", "-", input="drawing d clear color=red\nbox d color=blue\n")
    assert (picture(blitctl) == (0, 0, 255)).all()


def test_a_key_that_both_take_goes_to_the_primitive(blitctl):
    blitctl("drawing", "d", "text", 0, 0, "hi", "width=30", "height=20")
    assert (listed(blitctl)["d"]["width"], listed(blitctl)["d"]["height"]) == ("", 20)


@pytest.mark.parametrize("between", ["", "commit", "commit\nremove other"])
def test_a_shared_key_is_read_by_kind(blitctl, between):
    def sizes(script):
        blitctl("run", "-", input=f"text t hi size=9\ngroup g size=4x3\n{between}\n{script}")
        return [o["size"] for o in listed(blitctl).values()]

    assert sizes("") == [9, "4x3"]
    assert sizes("set t size=12.5\nset g size=8x6") == [12.5, "8x6"]
    assert sizes("set t size=\nset g size=") == [24, ""]
    assert "WxH" in blitctl("set", "g", "size=9", status=2).stderr
    assert "not a number" in blitctl("set", "t", "size=4x3", status=2).stderr


def test_an_output_has_its_own_size_scale_and_smooth(blitctl):
    blitctl("output", "size=16x12", "scale=integer", "smooth=on", "background=teal")
    assert picture(blitctl).shape == (12, 16, 3) and (picture(blitctl) == (0, 128, 128)).all()
    assert "scale2x" in blitctl("output", "scale=2", status=2).stderr
    blitctl("output", "size=", "scale=", "smooth=", "background=")
    assert picture(blitctl).shape == (48, 64, 3) and not picture(blitctl).any()


def test_every_kind_lists_what_set_takes_back(blitctl):
    blitctl("run", "-", input="""
        surface map 4 4 format=C8
        surface sheet 16 16
        text stale -- font=Serif lines=2 width=30 outline=1.5 shadow=-2 align=center marquee=30
        sprite hero sheet frame-size=8x8 frame=3 fit=cover transition=250ms
        scroll level follow=hero dead-zone=8x6 world=0,0,99,99 ttl=90s fallback=stale
        set hero parent=level
        layer hills map parent=level tiles=sheet tile-size=4x4 wrap=x ratio-x=0.5
        mode7 track surface=sheet beyond=sheet horizon=40% altitude=9 focus=50%+1 background=red
        cycle water map first=8 count=4 shift=1
        qr link words color=navy background=ivory
        fade night 0 0.5 2 expire=remove
        drawing dial clear z=-1""")
    before = listed(blitctl)
    assert (before["level"]["follow"], before["level"]["fallback"]) == ("hero", "stale")
    assert (before["hills"]["kind"], before["hills"]["surface"]) == ("layer", "map")
    for name, entry in before.items():
        keys = {p.key for p in wire.PROPERTIES.values() if entry["kind"] in p.kinds}
        keys -= {"batch", "keep"}  # Without `keep` it would go when blitctl does.
        values = {k: entry[k] if isinstance(entry[k], str) else json.dumps(entry[k]) for k in keys}
        blitctl("set", name, *(f"{key}=" for key in keys))
        assert listed(blitctl)[name] != entry
        blitctl("set", name, *(f"{key}={value}" for key, value in values.items()))
    assert listed(blitctl) == before


def test_overlaps(blitctl):
    script = """
        box ring width=20 height=20 stroke=1
        box 'in side' x=5 y=5 width=2 height=2
        box edge x=19 width=5 height=5
        box far x=40 width=5 height=5
        overlaps ring"""
    assert blitctl("run", "-", input=script).stdout == "'in side'\nedge\n"
    assert json.loads(blitctl("overlaps", "ring", "by=pixel", "--json").stdout) == [
        {"name": "edge"}]
    assert blitctl("overlaps", "far").stdout == ""
    assert "nobody" in blitctl("overlaps", "nobody", status=1).stderr
