"""After every frame of a random scene, partial redraw equals full redraw, and both the model."""

import copy
import itertools

import pytest

import painter
import random_edits
from harness import pixels, wire
from harness.daemon import wait_until

PICTURES = 50  # different ones, after which a run ends
MOST_FRAMES = 1000
SETUPS = {
    "plain": dict(mode="192x128"),
    "odd-size": dict(mode="203x141"),
    "one-buffer": dict(mode="203x141", buffers=1),
    "padded": dict(mode="161x130", pitch=1000),
    "rgb565": dict(mode="203x141", format="RGB565"),
    "rgb565-padded-one-buffer": dict(mode="131x67", format="RGB565", pitch=512, buffers=1),
    "plain-c": dict(mode="150x131", simd="none"),
    "mirrored": dict(mode="131x99", outputs=2, layout="mirror"),
    "extended": dict(mode="101x131", outputs=2, layout="extend"),
}


class Twins:
    """A connection to each daemon, used as one. Both give out the same ids."""

    _numbers = itertools.count(1)

    def __init__(self, daemons):
        self.number = next(self._numbers)
        self.clients = [daemon.connect() for daemon in daemons]

    def each(self, method, /, *arguments, **fields):
        return [getattr(client, method)(*arguments, **fields) for client in self.clients]

    def __getattr__(self, method):
        return lambda *arguments, **fields: self.each(method, *arguments, **fields)[0]


class Scenario:
    def __init__(self, rng, daemons, painted):
        self.rng, self.daemons = rng, daemons
        self.model = random_edits.Model(painted)
        self.observer = Twins(daemons)
        self.outputs = self.observer.clients[0].outputs
        self.connections = [Twins(daemons) for _ in range(3)]

    def edit(self, model, count):
        editor = random_edits.Editor(self.rng, model, self.rng.choice(self.connections),
                                     self.outputs)
        editor.edit(count)
        return editor

    def edit_in_vain(self, count):
        """Sends edits that the model never gets, and returns their connection."""
        return self.edit(copy.deepcopy(self.model), count).connection

    def commit(self, edits=None):
        self.edit(self.model, edits or self.rng.randint(1, 4)).commit()

    def refuse(self):
        connection = self.edit_in_vain(5)
        connection.new("find_object", name="nothing")
        assert connection.refusal().request == "find_object"

    def discard(self):
        connection = self.edit_in_vain(5)
        connection.send("discard")
        connection.commit()

    def leave(self):
        connection = self.edit_in_vain(self.rng.randrange(3))
        connection.flush()
        connection.close()
        self.connections.remove(connection)
        self.model.remove(lambda resource: resource.owner == connection.number)
        wait_until(lambda: all(status.clients == len(self.connections) + 1
                               for status in self.observer.each("status")), "the client is gone")
        self.connections.append(Twins(self.daemons))

    def check(self, frame):
        """Returns the pictures."""
        pictures = []
        for output in self.outputs:
            what = f"frame {frame} of {output.name}"
            partial, full = self.observer.each("picture", "scanout", output.name)
            pixels.assert_same(partial.pixels, full.pixels, f"{what}, against full redraw,")
            assert partial.data == full.data, f"the padding of {what} differs"
            if self.model.painted:
                format = wire.FOURCCS[output.format]
                expected = painter.paint(self.model.nodes, self.outputs, output)
                pixels.assert_same(
                    pixels.widen(full.pixels, format), pixels.stored(expected, format), what)
            pictures.append(partial.data)
        return pictures


STEPS = {Scenario.commit: 88, Scenario.refuse: 6, Scenario.discard: 3, Scenario.leave: 3}


@pytest.mark.parametrize("painted", [True, False], ids=["modelled", "any-edit"])
@pytest.mark.parametrize("setup", SETUPS)
def test_partial_redraw_equals_full_redraw_and_the_model(start_daemon, rng, setup, painted):
    scenario = Scenario(rng, [start_daemon(redraw=redraw, **SETUPS[setup])
                              for redraw in ("partial", "full")], painted)
    for _ in range(4):
        scenario.commit(edits=20)

    seen = set()
    for frame, step in enumerate(rng.choices(list(STEPS), STEPS.values(), k=MOST_FRAMES)):
        step(scenario)
        seen.add(hash(tuple(scenario.check(frame))))
        if len(seen) == PICTURES:
            break

    assert len(seen) == PICTURES, "too few edits could be seen for the test to mean much"
    partial, full = scenario.observer.each("status")
    assert partial.pixels_composed < full.pixels_composed
    assert partial.objects == full.objects == len(scenario.model.nodes)


def test_the_tables_cover_the_protocol():
    kinds = {entry.name for entry in wire.PROTOCOL.enums["kind"].entries}
    assert {*painter.KINDS, "surface", "output"} == kinds
    assert {*random_edits.VALUES, "keep"} == {
        name for name, spec in wire.PROPERTIES.items() if set(spec.kinds) != {"output"}}
    assert {*random_edits.PRIMITIVES, *random_edits.UNPAINTED, "gradient"} == set(wire.PRIMITIVES)
    assert set(pixels.BLENDS) == set(random_edits.ENTRIES["blend"])
