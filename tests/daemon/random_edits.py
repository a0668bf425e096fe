"""Random edits, each made both to a model and through a connection.

The model's pixels follow only the edits that the painter knows. Without `Model.painted`, any edit
is made, and the model keeps track of resources alone.
"""

import itertools
import struct
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np

import painter
from harness import pixels, wire
from harness.wire import Length

MOST_NODES = 30
MOST_SURFACES = 6
ENTRIES = {name: [entry.name for entry in enum.entries]
           for name, enum in wire.PROTOCOL.enums.items()}
KEYS = [0xff000000, 0xffff00ff]  # noise has patches of these


@dataclass
class Model:
    painted: bool
    nodes: list = field(default_factory=list)  # oldest first
    surfaces: list = field(default_factory=list)  # those that can still be reached by id or name

    def remove(self, doomed):
        self.nodes = [node for node in self.nodes if not any(map(doomed, node.lineage()))]
        self.surfaces = [surface for surface in self.surfaces if not doomed(surface)]


# How to make a value for each property, given the Editor and the object.
VALUES = {
    "x": lambda e, node: e.length(-20, 150),
    "y": lambda e, node: e.length(-20, 100),
    "z": lambda e, node: e.rng.randint(-2, 2),
    "width": lambda e, node: e.side(node),
    "height": lambda e, node: e.side(node),
    "anchor": lambda e, node: (e.length(-5, 5), e.length(-5, 5)),
    "visible": lambda e, node: e.rng.random() < 0.6,
    "opacity": lambda e, node: e.rng.choice([0, 1, 0.5, e.rng.random(), e.rng.random()]),
    "parent": lambda e, node: e.parent_for(node),
    "output": lambda e, node: e.rng.choice(e.outputs).name,
    "clip": lambda e, node: e.rect(-10, 100),
    "surface": lambda e, node: e.pick(e.model.surfaces),
    "crop": lambda e, node: e.rect(0, 50),
    "blend": lambda e, node: e.blend(),
    "color": lambda e, node: e.color(),
    "stroke": lambda e, node: e.rng.choice([0, 1, 2, 7, 40]),
    "radius": lambda e, node: 0 if e.model.painted else e.rng.choice([0, 1, 4.5, 12, 99]),
    "smooth": lambda e, node: e.rng.random() < 0.5,
    "scale": lambda e, node: e.scale(),
    "scale_x": lambda e, node: e.scale(),
    "scale_y": lambda e, node: e.scale(),
    "angle": lambda e, node: e.angle(),
    "mirror": lambda e, node: e.entry("mirror"),
    "filter": lambda e, node: e.entry("filter"),
    "tint": lambda e, node: e.color(),
    "key": lambda e, node: e.rng.choice(KEYS),
    "key_index": lambda e, node: e.rng.randrange(4),
}

# A new object is likelier to get these properties, so that most objects can be seen.
CHANCES = dict(x=0.9, y=0.9, width=0.9, height=0.9, surface=0.9, color=0.9, parent=0.5,
               filter=0.7, angle=0.4, radius=0.5)

# How to make the fields of each primitive, its paint aside.
PRIMITIVES = {
    "clip": lambda e: dict(zip(("x", "y", "width", "height"), e.rect(-10, 60))),
    "unclip": lambda e: {},
    "clear": lambda e: {},
    "pixel": lambda e: e.coords("x", "y"),
    "hline": lambda e: dict(e.coords("x", "y"), length=e.rng.randint(0, 60)),
    "vline": lambda e: dict(e.coords("x", "y"), length=e.rng.randint(0, 60)),
    "line": lambda e: e.coords("x0", "y0", "x1", "y1"),
    "rect": lambda e: dict(PRIMITIVES["clip"](e), stroke=e.rng.choice([0, 0, 1, 3])),
    "blit": lambda e: dict(
        zip(("crop_x", "crop_y", "crop_width", "crop_height"), e.rect(-10, 60)),
        **e.coords("x", "y"), surface=e.pick(e.model.surfaces), blend=e.blend(),
        opacity=e.rng.choice([255, e.rng.randrange(256)]), **e.blit_options()),
}

# Those that the painter does not know, with the count of coordinates in each element of a run.
UNPAINTED = dict(round_rect=0, ellipse=0, arc=0, pie=0, triangle=0, polygon=2, polyline=2, pixels=2,
                 lines=4, rects=4)


class Editor:
    """One transaction of one connection, which edits its own resources and kept ones."""

    _names = itertools.count(1)

    def __init__(self, rng, model, connection, outputs):
        self.rng, self.model, self.connection, self.outputs = rng, model, connection, outputs
        self.me = connection.number
        self.clips = {}  # by surface
        self.removed_ids = []

    def edit(self, count):
        for edit in self.rng.choices(list(EDITS), EDITS.values(), k=count):
            edit(self)

    def commit(self):
        """Ids are released only here, because a refusal would not undo that."""
        for id in self.removed_ids:
            self.connection.send("release", id=id)
        self.connection.commit()

    def length(self, low, high):
        """Exact in both floating and fixed point, and often on a half."""
        if self.rng.random() < 0.3:
            return Length(self.rng.randint(0, 16) / 16, self.rng.randint(-20, 20) / 4)
        return self.rng.randint(2 * low, 2 * high) / 2

    def rect(self, low, high):
        return (self.rng.randint(low, high // 3), self.rng.randint(low, high // 3),
                self.rng.randint(0, high), self.rng.randint(0, high))

    def coords(self, *names):
        return {name: self.rng.randint(-10, 60) for name in names}

    def color(self):
        return self.rng.choice([255, self.rng.randrange(256)]) << 24 | self.rng.getrandbits(24)

    def blend(self):
        return self.rng.choice(
            ["over"] * 3 + [*(pixels.BLENDS if self.model.painted else ENTRIES["blend"])])

    def entry(self, enum):
        return self.rng.choice(ENTRIES[enum])

    def side(self, node):
        return None if node.kind == "sprite" and self.rng.random() < 0.6 else self.length(0, 90)

    def scale(self):
        return self.rng.randint(0, 24) / 8 if self.model.painted else self.rng.uniform(0, 3)

    def angle(self):
        upright = self.model.painted or self.rng.random() < 0.3
        return 90 * self.rng.randint(-4, 4) if upright else self.rng.uniform(-400, 400)

    def blit_options(self):
        """Each changes nothing, more often than not."""
        options = dict(
            scale_x=(1, self.scale()), scale_y=(1, self.scale()), angle=(0, self.angle()),
            pivot_x=(0, self.rng.randint(0, 80) / 4), pivot_y=(0, self.rng.randint(0, 80) / 4),
            mirror=("none", self.entry("mirror")), filter=("nearest", "bilinear"),
            tint=(0xffffffff, self.color()), keying=("none", self.entry("keying")), key=KEYS)
        return {name: pair[self.rng.random() < 0.3] for name, pair in options.items()}

    def primitive(self):
        """The bytes, name and fields of one that the painter knows."""
        name = self.rng.choice([name for name in PRIMITIVES
                                if name != "blit" or self.pick(self.model.surfaces)])
        fields = PRIMITIVES[name](self)
        if wire.PRIMITIVES[name].painted:
            fields.update(color=self.color(), blend=self.blend())
        packed = wire.primitive(name, **{key: self.on_wire(fields[key]) for key in fields})
        return packed, name, fields

    def unpainted(self):
        """The bytes of a shape, sometimes in a gradient."""
        name = self.rng.choice(list(UNPAINTED))
        makers = dict(coord=lambda: self.rng.uniform(0, 60), number=self.angle, color=self.color)
        fields = {field.name: [makers["coord"]() for _ in range(3 * UNPAINTED[name])]
                  if field.repeated else makers[field.type]()
                  for field in wire.PRIMITIVES[name].fields}
        if "stroke" in fields:
            fields["stroke"] = self.rng.choice([0, 1, 3.5])
        shape = wire.primitive(name, color=self.color(), blend=self.blend(),
                               style=self.rng.choice([0, "smooth"]), **fields)
        if self.rng.random() < 0.7:
            return shape
        words = [0, self.color(), 65536, self.color(), *np.frombuffer(shape, "<u4")]
        return wire.primitive("gradient", **self.coords("x0", "y0", "x1", "y1"), stop_count=2,
                              words=words)

    def pick(self, resources):
        usable = [resource for resource in resources if resource.owner in (self.me, None)]
        return self.rng.choice(usable) if usable else None

    def parent_for(self, node):
        allowed = [other for other in self.model.nodes if node not in other.lineage()]
        groups = [other for other in allowed if other.kind == "group"]
        return self.pick(self.rng.choice([groups, groups, allowed]))

    def on_wire(self, value):
        """A resource's id, and any other value as it is."""
        if not isinstance(value, painter.Resource):
            return value
        if self.me not in value.ids:
            request = "find_surface" if isinstance(value, painter.Surface) else "find_object"
            value.ids[self.me] = self.connection.new(request, name=value.name)
        return value.ids[self.me]

    def identity(self):
        """The name and owner of a new resource."""
        name = f"n{next(self._names):06}.{self.rng.randrange(10)}"
        return self.rng.choice([("", self.me), (name, self.me), (name, None)])

    def adopt(self, resource, id):
        resource.ids[self.me] = id
        if resource.owner is None:
            self.connection.set(id, keep="restart")

    def assign(self, node, name, value):
        self.connection.set(self.on_wire(node), **{name: self.on_wire(value)})
        node.values.pop(name, None)
        if value is not None:
            node.values[name] = value

    def properties_of(self, node):
        return [name for name in VALUES if node.kind in wire.PROPERTIES[name].kinds]

    def furnish(self, node):
        self.adopt(node, self.connection.new("create_object", kind=node.kind, name=node.name))
        for name in self.properties_of(node):
            if self.rng.random() < CHANCES.get(name, 0.2):
                self.assign(node, name, VALUES[name](self, node))

    def create_object(self):
        if len(self.model.nodes) < MOST_NODES:
            node = painter.Node(*self.identity(), self.rng.choice(list(painter.KINDS)))
            self.model.nodes.append(node)
            self.furnish(node)

    def replace_object(self):
        if node := self.pick([node for node in self.model.nodes if node.name]):
            node.kind = self.rng.choice(list(painter.KINDS))
            node.values = {name: node.values[name] for name in {"z", "parent"} & node.values.keys()}
            self.furnish(node)

    def set_property(self):
        if node := self.pick(self.model.nodes):
            name = self.rng.choice(self.properties_of(node))
            self.assign(node, name, VALUES[name](self, node) if self.rng.random() < 0.75 else None)

    def nudge(self):
        if node := self.pick(self.model.nodes):
            name = self.rng.choice("xy")
            fraction, offset = Length.of(node.get(name, 0))
            self.assign(node, name, Length(fraction, offset + self.rng.randint(-6, 6)))

    def new_surface(self, name, owner):
        width, height = self.rng.randint(1, 80), self.rng.randint(1, 70)
        format = self.rng.choice([name for name, format in wire.FORMATS.items()
                                  if not (self.model.painted and pixels.indexed(format))])
        cleared = pixels.widen(np.zeros((height, width)), wire.FORMATS[format])
        surface = painter.Surface(name, owner, format, cleared)
        self.adopt(surface, self.connection.surface(width, height, format, name))
        self.model.surfaces.append(surface)
        if self.rng.random() < 0.8:
            self.scribble(surface, [(0, 0, width, height)])
        return surface

    def create_surface(self):
        if len(self.model.surfaces) < MOST_SURFACES:
            self.new_surface(*self.identity())

    def replace_surface(self):
        if old := self.pick([surface for surface in self.model.surfaces if surface.name]):
            self.model.surfaces.remove(old)
            new = self.new_surface(old.name, old.owner)
            for node in self.model.nodes:
                node.values = {name: new if value is old else value
                               for name, value in node.values.items()}

    def draw_batch(self):
        if not (surface := self.pick(self.model.surfaces)):
            return
        batch = b""
        for _ in range(self.rng.randint(1, 4)):
            packed, name, fields = self.primitive()
            if self.model.painted:
                self.clips[surface] = painter.draw(
                    surface, self.clips.get(surface, True), name, **fields)
            else:
                batch += self.unpainted()
            batch += packed
        self.connection.send("draw", surface=self.on_wire(surface), batch=batch)

    def scribble(self, surface, rects):
        """Locks a surface, checks what the lock shows, and fills rectangles with noise."""
        format, shape = wire.FORMATS[surface.format], surface.colors.shape
        noise = np.frombuffer(self.rng.randbytes(4 * surface.colors.size), np.uint32).reshape(shape)
        noise = pixels.join(np.minimum(pixels.split(noise), noise[..., None] >> 24))
        noise[pixels.mask(shape, *self.rect(0, 40))] = self.rng.choice(KEYS)
        values = (noise & (1 << format.bits) - 1 if pixels.indexed(format)
                  else pixels.narrow(noise, format))
        area = np.any([pixels.mask(shape, *rect) for rect in rects], axis=0)
        for lock in self.connection.each("lock", self.on_wire(surface)):
            if self.model.painted:
                pixels.assert_same(pixels.widen(lock.pixels, format), surface.colors, "the lock")
            lock.pixels[area] = values[area]
        surface.colors[area] = pixels.widen(values, format)[area]
        self.connection.unlock(self.on_wire(surface), *rects,
                               flags=self.rng.choice([0, 0, 0, "last"]))

    def draw_locked(self):
        if surface := self.pick(self.model.surfaces):
            self.scribble(surface, [self.rect(-5, 50) for _ in range(self.rng.randint(1, 3))])

    def set_palette(self):
        if surface := self.pick([surface for surface in self.model.surfaces
                                 if pixels.indexed(wire.FORMATS[surface.format])]):
            size = 1 << wire.FORMATS[surface.format].bits
            first = self.rng.choice([0, self.rng.randrange(size)])
            alpha = self.rng.choice([0, 0xff000000])
            colors = [self.color() | alpha for _ in range(first, size)]
            self.connection.send("set_palette", surface=self.on_wire(surface), first=first,
                                 entries=struct.pack(f"<{len(colors)}I", *colors))

    def remove(self):
        if doomed := self.pick(self.model.nodes + self.model.surfaces):
            self.connection.send("remove", id=self.on_wire(doomed))
            self.removed_ids.append(self.on_wire(doomed))
            self.model.remove(lambda resource: resource is doomed)

    def remove_matching(self):
        pattern = f"*.{self.rng.randrange(10)}"
        self.connection.send("remove_matching", pattern=pattern)
        self.model.remove(lambda resource: fnmatchcase(resource.name, pattern))


# Each edit, and its weight.
EDITS = {
    Editor.create_object: 14,
    Editor.replace_object: 4,
    Editor.set_property: 30,
    Editor.nudge: 15,
    Editor.create_surface: 6,
    Editor.replace_surface: 2,
    Editor.draw_batch: 10,
    Editor.draw_locked: 6,
    Editor.set_palette: 6,
    Editor.remove: 4,
    Editor.remove_matching: 1,
}
