"""Events carry an id that their connection has for that very object, however it came by it."""

import random

from harness.timing import MS, animate, heard

SEED = 9


def touched(client):
    """The id and name that a touch comes under."""
    client.query("inject", "done", action="down", contact=1, x=1, y=1)
    client.query("inject", "done", action="cancel", contact=1)
    return {(event.id, event.name) for event in heard(client, "input")}


def test_a_found_id_holds_through_a_reset_and_not_through_a_removal(daemon):
    maker, finder = daemon.connect(), daemon.connect()
    maker.create("box", "pad", input="touch", keep="restart")
    maker.commit()
    finder.create("group")
    found = finder.new("find_object", name="pad")
    finder.send("listen", all=1)
    finder.commit()
    assert touched(finder) == {(found, "pad")}
    for removed, id in (False, found), (True, 0):
        maker.create("group")
        if removed:
            maker.send("remove_matching", pattern="pad")
        maker.create("box", "pad", input="touch", keep="restart")
        maker.commit()
        assert touched(finder) == {(id, "pad")}


def test_a_refused_reset_leaves_the_id(client):
    pad = client.create("box", "pad", input="touch")
    client.commit()
    client.create("box", "pad", opacity=2)
    client.refusal()
    assert touched(client) == {(pad, "pad")}


def test_of_many_ids_that_come_and_go_the_lowest_is_given(daemon):
    print("seed", SEED)
    rng, maker, finder = random.Random(SEED), daemon.connect(), daemon.connect()
    objects = {str(n): maker.create("group", str(n), keep="restart") for n in range(40)}
    maker.commit()
    finder.send("listen", all=1)
    # The first has more ids than an address has bits. None is one that the maker has.
    names, ids, held = [*objects, *["0"] * 80], range(100, 500), {}
    for count in [400, *[150] * 10, 0]:
        for id in rng.sample(ids, count) or list(held):
            if held.pop(id, None):
                finder.send("release", id=id)
            else:
                held[id] = rng.choice(names)
                finder.send("find_object", id=id, name=held[id])
        finder.commit()
        for id in objects.values():
            animate(maker, id, MS, z=1)
        maker.commit()
        maker.step(MS)
        assert {event.name: event.id for event in heard(finder, "finished")} == {
            name: min((id for id in held if held[id] == name), default=0) for name in objects}
