"""BLITD_DEBUG."""

import re

import pytest


def trace(blitctl, script):
    result = blitctl("run", "-", input=script, environment={"BLITD_DEBUG": "1"}, status=None)
    return re.findall(r"^libblitd \d+\.\d{3} (.*)", result.stderr, re.MULTILINE)


def test_both_directions_are_spelt_as_the_protocol_does(blitctl):
    lines = trace(blitctl, """
        surface s 4 4 format=RGB565
        drawing d rect 0 0 2 2
        drawing d line 0 0 3 3
        box 'a "b"\n' x=50%-2.5 opacity=0.5 color=#123456 blend=add ttl=2s
    """)
    assert lines[0] == "-> hello version=2" and "<- welcome version=2" in lines
    for wanted in (
            r"-> create_surface .*width=4 height=4 .*format=RGB565", r"value=\[rect line\]",
            r'kind=box name="a \\"b\\"\\x0a"', r"property=x value=50%-2\.5$",
            r"property=opacity value=0\.5$", "value=0xff123456$", "property=blend value=add$",
            "property=ttl value=2000000000$", r"-> commit serial=\d+ stages=.*shown", "<- shown"):
        assert any(re.search(wanted, line) for line in lines), (wanted, lines)


def test_a_message_of_many_packets_gets_one_line(blitctl):
    lines = trace(blitctl, f"surface s 4 4\ndraw s polyline {'1 2 ' * 30000}\nbox after\n")
    assert len([line for line in lines if line.startswith("-> draw")]) == 1
    assert any('name="after"' in line for line in lines)


@pytest.mark.parametrize("value", ["", "0"])
def test_it_is_off_otherwise(blitctl, value):
    assert blitctl("box", "a", environment={"BLITD_DEBUG": value}).stderr == ""
