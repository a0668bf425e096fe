"""The check of the interfaces itself: it passes an addition, and fails on any other change."""

import shutil
from collections import namedtuple

import pytest

import blitd
import interfaces
import model
from harness import ROOT


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture(scope="module")
def declared():
    return list(interfaces.declarations())


@pytest.mark.parametrize("breaks, old, new", [
    (False, "int blitd_fd(", "void blitd_new(void);\n#define BLITD_NEW 1\nint blitd_fd("),
    (False, "	BLITD_DISCONNECTED,", "	BLITD_DISCONNECTED, BLITD_NEW,"),
    (False, "	bool ping_pong;", "	bool ping_pong; int64_t new;"),
    (False, "	bool current, preferred;", "	bool current, preferred, new;"),
    (True, "int blitd_fd(const struct blitd *blitd);", ""),
    (True, "struct blitd *blitd, int64_t time);", "struct blitd *blitd, int32_t time);"),
    (True, "	BLITD_REFUSED,", "	BLITD_NEW, BLITD_REFUSED,"),
    (True, "	bool ping_pong;", "	bool ping_pong, in_the_padding;"),
    (True, "	double stroke;", "	int64_t stroke;"),
    (True, "	int32_t words[4];", "	int32_t words[3];"),
    (True, "	int64_t hold;", "	int64_t hold, new;"),
    (True, "BLITD_FOREVER UINT32_MAX", "BLITD_FOREVER 0"),
    (True, "#define BLITD_BLIT(", "#define BLITD_COPY(")])
def test_headers(declared, tmp_path, breaks, old, new):
    folder = shutil.copytree(ROOT / "include", tmp_path / "include")
    edit(folder / "blitd.h", old, new)
    assert bool(interfaces.broken(declared, interfaces.declarations(folder))) == breaks


NEW_FIELD = '<field name="new" type="u32"/>'


@pytest.mark.parametrize("breaks, old, new", [
    (False, "</event>", NEW_FIELD + "</event>"),
    (False, "</enum>", '<entry name="new" value="99"/></enum>'),
    (False, '"depth" value="32"', '"depth" value="64"'),
    (False, 'min="-64" max="64"', 'min="-99" max="99"'),
    (False, 'of="box text"', 'of="box text sprite"'),
    (True, '<field name="stages"', NEW_FIELD + '<field name="stages"'),
    (True, "</paint>", NEW_FIELD + "</paint>"),
    (True, '"depth" value="32"', '"depth" value="31"'),
    (True, '"packet" value="65536"', '"packet" value="131072"'),
    (True, 'min="-64"', 'min="-63"'),
    (True, 'default="24"', 'default="25"'),
    (True, '"bounce" value="5"', '"bounce" value="6"'),
    (True, 'green="0x7e0"', 'green="0x3e0"')])
def test_protocol(tmp_path, breaks, old, new):
    path = shutil.copy(ROOT / "protocol/blitd.xml", tmp_path / "blitd.xml")
    edit(path, old, new)
    assert bool(interfaces.broken(interfaces.protocol(), interfaces.protocol(model.load(path)))) \
        == breaks


@pytest.mark.parametrize("breaks, owner, name, new", [
    (False, blitd.Display, "new", lambda self: None),
    (False, blitd.Display, "step", lambda self, seconds=1, new=0: None),
    (False, blitd.Canvas, "pixel", lambda self, x, y, color="white", *, new=0, **paint: None),
    (True, blitd.Display, "step", None),
    (True, blitd.Display, "step", lambda self, time: None),
    (True, blitd.Display, "step", lambda self, seconds, new: None),
    (True, blitd.Display, "step", lambda self, *, seconds: None),
    (True, blitd.Display, "lend", lambda self, lent=False: None),
    (True, blitd.Canvas, "pixel", lambda self, x, y, color="white": None),
    (True, blitd.Box, "radius", property(lambda self: 0)),
    (True, blitd, "Rect", namedtuple("Rect", "x y width height new", module="blitd")),
    (True, blitd, "NotFound", type("NotFound", (blitd.Refused,), {"__module__": "blitd"})),
    (True, blitd, "__all__", blitd.__all__[:-1])])
def test_python(monkeypatch, breaks, owner, name, new):
    before = list(interfaces.python())
    monkeypatch.setattr(owner, name, new, raising=False)
    assert bool(interfaces.broken(before, interfaces.python())) == breaks


def test_every_declared_function_is_exported_and_no_other(declared):
    exported = {symbol.split("@")[0] for symbol in interfaces.symbols() if "@" in symbol}
    functions = {fact.split(" (")[0].split()[-1].lstrip("*") for fact in declared
                 if fact.endswith(")") and not fact.startswith("#")}
    assert {symbol for symbol in exported if symbol.islower()} == functions
