"""Lending the display, where there is no console."""

import pytest

from harness.client import Refused


def state(client):
    return client.status().outputs[0].state


def test_a_loan_outlives_its_connection_and_the_scene_goes_on(daemon, client):
    active = state(client)
    lender = daemon.connect()
    lender.query("lend", "done", lent=1)
    lender.close()
    client.create("box", width=64, height=48, color=0xffff0000)
    assert not client.commit().visible
    assert state(client) != active
    client.query("lend", "done", lent=0)
    client.step(0)
    assert state(client) == active
    assert (client.screenshot("scanout") == 0xffff0000).all()


def test_only_one_and_zero_are_loans(client):
    with pytest.raises(Refused, match="give 1 or 0"):
        client.query("lend", "done", lent=2)
