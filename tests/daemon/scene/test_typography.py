"""What text may hold and how it is styled. Most is set in bars, whose pixels follow by hand."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import blitd
from harness import pixels
from harness.fonts import bars

WIDTH, HEIGHT = 400, 160
BLACK, WHITE, RED, BLUE = 0xff000000, 0xffffffff, 0xffff0000, 0xff0000ff
SECOND = 10**9
SANS = "DejaVu Sans"
FONTS = Path("/usr/share/fonts")
PIZZA, FLAG, THUMB, FAMILY = "🍕", "🇩🇪", "👍🏿", "👨\u200d👩\u200d👧\u200d👦"

# One letter, an L of 3 by 4 pixels, in a cell of 4 by 6.
BDF = """STARTFONT 2.1
FONT -test-Dots-Medium-R-Normal--6-60-72-72-C-40-ISO10646-1
SIZE 6 72 72
FONTBOUNDINGBOX 4 6 0 -1
STARTPROPERTIES 6
FAMILY_NAME "Dots"
PIXEL_SIZE 6
FONT_ASCENT 5
FONT_DESCENT 1
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
ENDPROPERTIES
CHARS 1
STARTCHAR L
ENCODING 76
SWIDTH 666 0
DWIDTH 4 0
BBX 3 4 0 0
BITMAP
80
80
80
E0
ENDCHAR
ENDFONT
"""


@pytest.fixture
def start(start_daemon, tmp_path):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/bars.ttf").write_bytes(bars(width=200, one=300))
    (tmp_path / "fonts/dots.bdf").write_text(BDF)
    return lambda **options: start_daemon(
        mode=f"{WIDTH}x{HEIGHT}", font_dir=tmp_path / "fonts", **options)


@pytest.fixture
def daemon(start):
    return start()


def shown(client, text, **properties):
    client.send("remove_matching", pattern="label")
    client.create("text", "label", text=text, **{"font": "Bars", "font_size": 40, **properties})
    client.commit()
    return client.screenshot()


def picture(*rects):
    return pixels.picture(WIDTH, HEIGHT, *rects)


def bar(x, y=0, size=40, color=WHITE):
    """Its advance is 0.6 em, and its line 1 em."""
    return x, y, size // 5, size * 4 // 5, color


def channels(screen):
    return np.stack([screen >> 16 & 255, screen >> 8 & 255, screen & 255], -1).astype(float)


def columns(screen):
    return np.flatnonzero((screen != BLACK).any(axis=0))


def steps_of_a_marquee(client, speed, times):
    places = [columns(shown(client, " " * 8 + "I" + " " * 20, marquee=speed))[0]]
    for time in times:
        client.step(time)
        places.append(columns(client.screenshot())[0])
    return list(-np.diff(places))


@pytest.mark.parametrize("pixels_a_frame", [1, 2, 5, -2])
@pytest.mark.parametrize("times", [[16666667], [16666666], [16626667, 16706667]], ids=str)
def test_a_marquee_takes_equal_steps(client, pixels_a_frame, times):
    assert set(steps_of_a_marquee(client, 60 * pixels_a_frame, times * 12)) == {pixels_a_frame}


def test_a_marquee_spreads_its_odd_pixels(client):
    assert steps_of_a_marquee(client, 90, [16666667] * 12) == [1, 2] * 6


@pytest.mark.parametrize("properties", [{}, {"width": 300}, {"marquee": 60}, {"markup": 1}],
                         ids=str)
def test_what_is_meant_for_a_terminal_draws_nothing(client, properties):
    expected = shown(client, "disk OK", font=SANS, **properties)
    for text in ["disk \x1b[1;32mOK\x1b[0m\x07", "\x1b[?25l\x1b(Bdisk\x7f \x9b38:5:2mO\x01K\x1b[",
                 "\x1b]8;;http://é\x1b\\disk\x1b]8;;\x07 \x1b7O\x85K\x1b"]:
        assert (shown(client, text, font=SANS, **properties) == expected).all(), text


def test_a_soft_hyphen_shows_only_at_a_break(client):
    soft = shown(client, "Donau\xaddampf\xadschiff\xadfahrt", font=SANS, width=300)
    assert (soft == shown(client, "Donaudampf-\nschifffahrt", font=SANS)).all()


@pytest.mark.parametrize("separator", ["\u2028", "\u2029", "\r\n", "\t"], ids=ascii)
def test_a_break_in_a_marquee_is_a_space(client, separator):
    assert (shown(client, f"a{separator}b", marquee=60, width=80) == picture(bar(0), bar(48))).all()


def test_the_last_line_ends_at_a_line_separator(client):
    cut = shown(client, "a\u2028b", font=SANS, width=300, lines=1)
    assert (cut == shown(client, "a…", font=SANS)).all()


@pytest.mark.parametrize("emoji", [PIZZA, FLAG, THUMB, FAMILY], ids=ascii)
def test_an_emoji_matches_pillow_within_its_advance(client, emoji):
    screen = shown(client, f"a{emoji}b")
    assert (screen[:, :24] == np.roll(screen, -74, 1)[:, :24]).all() and columns(screen)[-1] == 81

    font = ImageFont.truetype(str(FONTS / "truetype/noto/NotoColorEmoji.ttf"), 109)
    large = Image.new("RGB", (136, 128))
    ImageDraw.Draw(large).text((0, 0), emoji, font=font, embedded_color=True)
    expected = np.asarray(large.resize((50, 47), Image.BILINEAR), float)
    baseline = np.flatnonzero(screen[:, 0] == WHITE)[-1] + 1
    top = baseline - round(font.getmetrics()[0] * 40 / 109)
    assert np.abs(channels(screen)[top:top + 47, 24:74] - expected).mean() < 4


@pytest.mark.parametrize("size", [40, 400])
def test_a_marquee_keeps_emoji_whole(client, size):
    for emoji in FLAG, THUMB, FAMILY:
        text, properties = "ab" + emoji * 40, {"font_size": size, "y": -size // 4}
        advance = client.query("measure", "measured", text=emoji, font="Bars", size=size).width
        expected = shown(client, emoji * 9, **properties)
        shown(client, text, marquee=size * 6 // 5 + 20 * advance, **properties)
        client.step(SECOND)
        assert (client.screenshot() == expected).all(), emoji


def test_a_drawing_shows_emoji_as_a_label_does(client, blitctl):
    expected = shown(client, f"a{PIZZA}b", color=RED)
    blitctl("drawing", "label", "text", "0", "0", f"a{PIZZA}b", "font=Bars", "size=40", "color=red")
    assert (client.screenshot() == expected).all()


def test_an_emoji_takes_opacity_a_shadow_and_an_outline(client):
    plain = shown(client, PIZZA, x=10, y=10)
    for faded in {"opacity": 0.5}, {"color": 0x80ff0000}:
        half = channels(shown(client, PIZZA, x=10, y=10, **faded))
        assert np.abs(half - channels(plain) / 2).max() <= 2
    # Over black and over white, a pixel differs by what shows through it.
    over_white = shown(client, PIZZA, padding=10, background=WHITE, width=WIDTH, height=HEIGHT)
    alpha = 255 - (channels(over_white) - channels(plain))[..., 2]
    shadow = channels(shown(client, PIZZA, x=10, y=10, shadow=60, shadow_color=BLUE))
    assert np.abs(shadow[60:120, 60:120, 2] - alpha[:60, :60]).max() <= 2
    outlined = shown(client, PIZZA, x=10, y=10, outline=4, outline_color=BLUE)
    assert (outlined[alpha == 255] == plain[alpha == 255]).all()
    assert columns(outlined)[-1] - columns(plain)[-1] in (3, 4)


@pytest.mark.parametrize("size, times", [(6, 1), (2, 1), (20, 3)])
def test_a_bitmap_font_is_enlarged_by_whole_pixels(client, size, times):
    def letter(x, y):
        return [(*(times * n for n in rect), WHITE)
                for rect in [(x, y + 1, 1, 4), (x, y + 4, 3, 1)]]

    screen = shown(client, "LLL", font="Dots", font_size=size, width=8 * times)
    assert (screen == picture(*letter(0, 0), *letter(4, 0), *letter(0, 6))).all()


@pytest.mark.parametrize("file", ["opentype/terminus/terminus-normal.otb",
                                  "X11/misc/ter-u16n_unicode.pcf.gz"])
def test_a_bitmap_font_matches_pillow(start, tmp_path, monkeypatch, file):
    shutil.copy(FONTS / file, tmp_path / "fonts")
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    expected = Image.new("L", (WIDTH, HEIGHT))
    font = ImageFont.truetype(str(FONTS / file), 16, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(expected).text((0, 0), "Gate 4, g\xe9", 255, font)
    client = start().connect()
    for properties in {}, {"marquee": 1, "width": 90}:
        screen = shown(client, "Gate 4, g\xe9", font="Terminus", font_size=16, **properties)
        assert (screen & 255 == np.asarray(expected)).all()


def test_a_bitmap_font_has_its_bold(client):
    usual, bold = (shown(client, "Gate", font=font, font_size=32)
                   for font in ["Terminus", "Terminus Bold"])
    assert (bold == WHITE).sum() > (usual == WHITE).sum() > 0


def test_smooth_off_leaves_no_grey(client):
    assert (shown(client, "ab", smooth=0) == picture(bar(0), bar(24))).all()
    screen = shown(client, "Wave", font=SANS, smooth=0, outline=2, outline_color=RED)
    assert set(screen.flat) == {BLACK, WHITE, RED}


@pytest.mark.parametrize("text, rects", [
    ("a<span color='red'>b</span>&lt;", [bar(0), bar(24, color=RED), bar(48)]),
    ("a<span size='50%'>bc</span>", [bar(0), bar(24, 16, 20), bar(36, 16, 20)]),
    ("a<span size='20pt' rise='16pt'>b</span>", [bar(0), bar(24, 0, 20)]),
    ("a<span bgcolor='blue'>b </span>", [bar(0), (24, 0, 48, 40, BLUE), bar(24)]),
    ("<span alpha='50%'>a</span>", [bar(0, color=0xff7f7f7f)]),
], ids=range(5))
def test_markup(client, text, rects):
    for properties in {}, {"width": 300}, {"marquee": 1, "width": 72}:
        screen = shown(client, text + "  ", markup=1, **properties)
        assert np.abs(channels(screen) - channels(picture(*rects))).max() <= 1, properties


def test_markup_chooses_fonts_and_draws_rules(client):
    bold = shown(client, "Wave", font=SANS + " Bold")
    assert (shown(client, "<b>Wave</b>", font=SANS, markup=1) == bold).all()
    assert (shown(client, f"<span font='{SANS} Bold'>Wave</span>", markup=1) == bold).all()
    for tag in "us":
        assert list(columns(shown(client, f"<{tag}>a b</{tag}>", markup=1))) == list(range(72))


def test_markup_keeps_its_colours_in_a_line_that_is_cut_short(client):
    screen = shown(client, "a\nb<span color='red'>cdefghi</span>", markup=1, width=140, lines=2)
    assert {WHITE} == set(screen[40:, :24].flat) - {BLACK} and RED in screen[40:, 24:32]


def test_lengths_follow_the_scale_of_a_group(client):
    group = client.create("group", logical_size=(WIDTH // 2, HEIGHT // 2))
    screen = shown(client, "a<span size='10pt'>b</span>", markup=1, font_size=20, parent=group)
    assert (screen == picture(bar(0), bar(24, 16, 20))).all()
    screen = shown(client, "ab", letter_spacing=3, font_size=20, parent=group)
    assert (screen == picture(bar(0), bar(30))).all()


@pytest.mark.parametrize("text, place", [
    ("fish & chips", "line 1, character 6"), ("é\n1 < 2", "line 2, character 3"),
    ("a <b>b", "line 1, character 3"), ("<b>a</i>", "line 1, character 5"),
    ("a</markup><markup>", "line 1, character 2"), ("ab<blink>c</blink>", "line 1, character 3"),
    ("a<span color='nosuch'>b</span>", "line 1, character 2"), ("&#0;", "line 1, character 1"),
], ids=range(8))
def test_bad_markup_is_refused_with_its_place(client, text, place):
    id = client.create("text", text=text)
    client.commit()
    client.set(id, markup=1)
    refusal = client.refusal()
    assert (refusal.error, refusal.field) == ("invalid", "text") and f"{place}:" in refusal.message


@pytest.mark.parametrize("marquee", [0, 60])
def test_markup_keeps_to_the_limits(client, marquee):
    spans = ["size='3000pt'", "size='10000%'", "size='99999999999%'", "font='Sans 9000px'",
             "rise='3000pt'", "rise='-2000000000'", "baseline_shift='3000pt'",
             "letter_spacing='2000000000'", "letter_spacing='-300000'"]
    for text in [*(f"<span {span}>ab</span>" for span in spans),
                 "<big>" * 40 + "a" + "</big>" * 40, "<b>" * 200 + "</b>" * 200, "<b>a</b>" * 3000,
                 "".join(f"<span size='{size}pt'>a</span>" for size in range(1, 40))]:
        client.create("text", text=text, markup=1, marquee=marquee)
        assert client.refusal().error == "limit", text[:40]


def test_letters_cannot_be_piled_past_the_limit(client):
    client.create("text", text="a" * 20000, font="Bars", font_size=400, letter_spacing=-240)
    assert client.refusal().error == "limit"


@pytest.mark.parametrize("text, box, size", [
    ("abcd", {"width": 300, "height": 100}, 80),
    ("abcd", {"width": 97, "height": 100}, 40),
    ("abcd", {"height": 30}, 30),
    ("ab cd", {"width": 120, "height": 100}, 50),
    ("ab cd", {"width": 120, "lines": 1}, 40),
    ("abcdefghijklm", {"width": 100, "height": 30}, 20),
], ids=range(6))
def test_min_size_takes_the_largest_size_that_fits(client, text, box, size):
    assert (shown(client, text, font_size=80, min_size=20, **box)
            == shown(client, text, font_size=size, **box)).all()


@pytest.mark.parametrize("valign, y", [("top", 10), ("center", 30), ("bottom", 50)])
@pytest.mark.parametrize("marquee", [0, 1])
def test_valign(client, valign, y, marquee):
    screen = shown(client, "a", width=50, height=100, padding=10, valign=valign, marquee=marquee)
    assert (screen == picture(bar(10, y))).all()


def test_line_height_and_letter_spacing(client):
    assert (shown(client, "ab\nc", line_height=1.5, letter_spacing=6)
            == picture(bar(0, 10), bar(30, 10), bar(0, 70))).all()


def test_letter_spacing_is_even_along_a_marquee(client):
    shown(client, "a" * 600, letter_spacing=6, marquee=30)
    first = client.screenshot()
    for _ in range(25):
        client.step(12 * SECOND)
        assert (client.screenshot() == first).all()


def test_tabular_digits(daemon, client, blitctl):
    assert (shown(client, "11:") == picture(bar(0), bar(12), bar(24))).all()
    assert (shown(client, "11:", digits="tabular") == picture(bar(0), bar(24), bar(48))).all()
    for keys, size in ([], "180 100"), (["digits=tabular"], "300 100"):
        assert blitctl("measure", "11:11", "font=Bars", "size=100", *keys).stdout.strip() == size
    with blitd.connect(str(daemon.socket)) as display:
        extent = display.measure("<b>1</b>1", font="Bars", size=100, markup=True, digits="tabular",
                                 line_height=2)
        assert extent.height == 200 and extent.width >= 120
        assert display.has_font("Bars Bold") and not display.has_font("Nonesuch")


def test_styles_are_restored(start, tmp_path):
    daemon = start(state_dir=tmp_path / "state")
    daemon.ctl("text", "t", f"<span color='red'>11</span> {PIZZA}\nab", "markup=on", "min-size=9",
               "size=90", "width=300", "height=150", "valign=bottom", "line-height=1.2",
               "letter-spacing=3", "digits=tabular", "smooth=off", "font=Bars")
    before = daemon.connect().screenshot()
    daemon.kill()
    client = start(state_dir=tmp_path / "state").connect()
    client.commit()
    assert RED in before and (client.screenshot() == before).all()


def test_blitctl_quotes_markup_for_a_command_and_for_a_script(client, blitctl):
    text = "#<b> & \"it's\"\\\n$x"
    expected = shown(client, text, font=SANS)
    word = blitctl("quote", "--markup", text).stdout.removesuffix("\n")
    assert (shown(client, word, font=SANS, markup=1) == expected).all()
    for quote in "", "'", '"':
        blitctl("run", "-", input=f"text label {quote}{word}{quote} markup=on size=40 font=Sans\n")
        assert (client.screenshot() == expected).all()


def test_blitctl_tells_of_an_unknown_font(blitctl):
    for command in ["text", "t", "a"], ["measure", "a"], ["drawing", "d", "text", "0", "0", "a"]:
        assert "'Nonesuch'" in blitctl(*command, "font=Nonesuch Bold").stderr
    for font in "dejavu sans Bold", "Monospace", "Bold", "Dots", "Nonesuch,Bars", "":
        assert not blitctl("text", "t", "a", f"font={font}").stderr
    script = "text a a font=Nonesuch\ntext b b font=Nonesuch\n"
    assert blitctl("run", "-", input=script).stderr.count("Nonesuch") == 1
