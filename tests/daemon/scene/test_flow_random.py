"""Random rows and columns agree with Yoga, and an edited tree with one that is made afresh."""

import copy
import itertools
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from harness import BUILD, MINCED
from harness.wire import Length

pytestmark = pytest.mark.slow

ALIGNS = dict(start="FLEX_START", center="CENTER", end="FLEX_END", stretch="STRETCH")
JUSTIFIES = dict(start="FLEX_START", center="CENTER", end="FLEX_END", space_between="SPACE_BETWEEN",
                 space_around="SPACE_AROUND", space_evenly="SPACE_EVENLY")
WORDS = "soup of the day with bread and a little butter 4.50".split()
NUMBERS = itertools.count()


@dataclass(eq=False)
class Node:
    kind: str
    values: dict
    children: list = field(default_factory=list)
    name: str = field(default_factory=lambda: f"n{next(NUMBERS)}")

    def all(self):
        return [self, *(node for child in self.children for node in child.all())]


def make(client, node, parent=None):
    node.id = client.create(node.kind, node.name, **node.values,
                            **(dict(parent=parent.id) if parent else {}))
    for child in node.children:
        make(client, child, node)


def boxes(client):
    return {entry.name: (entry.x, entry.y, entry.x + entry.width, entry.y + entry.height)
            for entry in client.list()}


def layout_values(rng, layouts):
    return dict(layout=rng.choice(layouts), gap=rng.choice([0, 3, 7.5]),
                padding=rng.choice([0, 2, 5.25]), align=rng.choice(list(ALIGNS)),
                justify=rng.choice(list(JUSTIFIES)))


@pytest.fixture(scope="module")
def yoga():
    folder = BUILD / "yoga"
    if not (folder / "node_modules/yoga-layout").exists():
        subprocess.run(["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix",
                        folder, "yoga-layout@3.2.1"], check=True)
    script = (Path(__file__).parent / "yoga.mjs").read_text()
    return lambda trees: json.loads(subprocess.check_output(
        ["node", "--input-type=module", "-e", script], input=json.dumps(trees), text=True,
        cwd=folder))


def flexbox(rng, depth):
    """Whatever has a width holds its content's, so that nothing would need to wrap."""
    values = dict(grow=rng.choice([0, 0, 0, 1, 2, 0.25]), order=rng.choice([0, 0, 0, 1, -1]),
                  visible=rng.random() < 0.95)
    if depth == 0 or rng.random() < 0.25:
        return Node("box", dict(values, width=rng.randint(1, 30), height=rng.randint(1, 30)))
    values |= layout_values(rng, ["row", "column"])
    for side in "width", "height":
        if rng.random() < 0.3:
            values[side] = 50 * 5 ** depth + rng.randrange(40)
    return Node("group", values, [flexbox(rng, depth - 1) for _ in range(rng.randint(0, 4))])


def for_yoga(node):
    values = node.values
    # Yoga forgets the size of an only child that can shrink, which is wrong for a share below 1.
    grow = values.get("grow", 0)
    style = [("setFlexGrow", grow), ("setFlexShrink", int(grow >= 1))]
    style += [("set" + side.title(), values[side])
              for side in ("width", "height") if side in values]
    if "layout" in values:
        style += [("setFlexDirection", "FLEX_DIRECTION_" + values["layout"].upper()),
                  ("setGap", "GUTTER_ALL", values["gap"]),
                  ("setPadding", "EDGE_ALL", values["padding"]),
                  ("setAlignItems", "ALIGN_" + ALIGNS[values["align"]]),
                  ("setJustifyContent", "JUSTIFY_" + JUSTIFIES[values["justify"]])]
    children = sorted((child for child in node.children if child.values.get("visible", True)),
                      key=lambda child: child.values.get("order", 0))
    return dict(name=node.name, style=style, children=list(map(for_yoga, children)))


def tight_row(rng):
    """Too short for its children."""
    layout = rng.choice(["row", "column"])
    children = [Node("box", dict(width=rng.randint(20, 90), height=rng.randint(20, 90),
                                 grow=rng.choice([0, 1, 2]))) for _ in range(4)]
    return Node("group", layout_values(rng, [layout]) | dict(width=150, height=150), children)


def test_layout_agrees_with_yoga_within_a_pixel(start_daemon, rng, yoga):
    client = start_daemon(mode="8000x100", limit_paint=100_000).connect()
    client.send("set_output", property="power", value=bytes(4))
    trees = [tight_row(rng) if n % 4 == 0 else flexbox(rng, 3) for n in range(400)]
    compared = 0
    for tree, expected in zip(trees, yoga(list(map(for_yoga, trees))), strict=True):
        make(client, tree)
        client.commit("applied")
        found = boxes(client)
        for name, box in expected.items():
            assert found[name] == pytest.approx(box, abs=1), f"{name} in {tree}"
        compared += len(expected)
        client.send("remove", id=tree.id)
    assert compared > 2000


def side(rng):
    return rng.choice([None, None, rng.randint(0, 120), Length(0.5), Length(1, -30)])


CHANGES = {
    "any": dict(
        width=side, height=side, grow=lambda rng: rng.choice([0, 1, 0.5]),
        order=lambda rng: rng.randint(-1, 1), x=lambda rng: rng.choice([None, 3]),
        visible=lambda rng: rng.random() < 0.7, flow=lambda rng: rng.random() < 0.7),
    "text": dict(text=lambda rng: " ".join(rng.choices(WORDS, k=rng.randint(0, 9))),
                 font_size=lambda rng: rng.choice([10, 16]), padding=lambda rng: rng.randrange(3)),
    "group": dict(layout=lambda rng: rng.choice(["row", "column", "grid", "row", "column", "none"]),
                  gap=lambda rng: rng.randrange(9), padding=lambda rng: rng.uniform(0, 6),
                  align=lambda rng: rng.choice(list(ALIGNS)), columns=lambda rng: rng.randint(1, 3),
                  justify=lambda rng: rng.choice(list(JUSTIFIES))),
}
CHANGES["scroll"] = CHANGES["box"] = CHANGES["group"]


def random_node(rng):
    kind = rng.choice(["text", "text", "text", "group", "group", "box", "scroll"])
    return Node(kind, {name: make_value(rng) for name, make_value in CHANGES[kind].items()})


def edit(rng, client, root, made):
    """`made` has the nodes in the order in which they were made."""
    nodes = root.all()
    node = rng.choice(nodes)
    parent = next((other for other in nodes if node in other.children), None)
    holders = [other for other in nodes if other.kind != "text" and other not in node.all()]
    action = rng.random()
    if action < 0.3 and node.kind != "text" and len(nodes) < 40:
        node.children.append(child := random_node(rng))
        make(client, child, node)
        made.append(child)
    elif action < 0.34 and parent:
        parent.children.remove(node)
        client.send("remove", id=node.id)
    elif action < 0.42 and parent:
        parent.children.remove(node)
        (holder := rng.choice(holders)).children.append(node)
        client.set(node.id, parent=holder.id)
    else:
        name, make_value = rng.choice(list((CHANGES["any"] | CHANGES[node.kind]).items()))
        node.values[name] = make_value(rng)
        client.set(node.id, **{name: node.values[name]})


def make_afresh(client, root, made):
    client.send("remove_matching", pattern="*")
    nodes = root.all()
    ids = {node: client.create(node.kind, node.name, **node.values)
           for node in made if node in nodes}
    for node in nodes:
        for child in node.children:
            client.set(ids[child], parent=ids[node])
    client.commit("applied")


@pytest.mark.parametrize("run", range(3))
def test_an_edited_tree_lies_as_a_fresh_one_does(start_daemon, rng, run):
    options = dict(mode="400x300", limit_paint=4)
    edited = start_daemon(program=MINCED, **options).connect()
    fresh = start_daemon(**options).connect()
    root = Node("group", dict(layout="column", width=300))
    made = [root]
    make(edited, root)
    seen = set()
    for _ in range(120):
        for _ in range(rng.randint(1, 5)):
            edit(rng, edited, root, made)
        edited.commit("applied")
        if rng.random() < 0.3:
            twin, twins = copy.deepcopy((root, made))
            for _ in range(4):
                edit(rng, edited, twin, twins)
            # The cost is checked last, so all of this is laid out before it is refused.
            for _ in range(100):
                edited.create("box")
            assert edited.refusal().field == "paint"
        make_afresh(fresh, root, made)
        assert boxes(edited) == boxes(fresh)
        seen.add(str(boxes(edited)))
    assert len(seen) > 40
