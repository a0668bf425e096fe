"""What a scene should look like: every object painted whole, bottom up, with no cleverness."""

import math
from dataclasses import dataclass, field
from typing import Callable, NamedTuple, Optional

import numpy as np

from harness import pixels, wire

HAIR = 2 ** -24  # a centre on an edge counts as this much to the right of it, or below


@dataclass(eq=False)
class Resource:
    name: str
    owner: Optional[int]  # the number of a connection, or None if it is kept
    ids: dict = field(default_factory=dict, init=False)  # by connection


@dataclass(eq=False)
class Surface(Resource):
    format: str
    colors: np.ndarray


@dataclass(eq=False)
class Node(Resource):
    kind: str
    values: dict = field(default_factory=dict)  # the properties that are set

    def get(self, name, default=None):
        return self.values.get(name, default)

    def lineage(self):
        """Itself and its ancestors."""
        return [self] + (self.get("parent").lineage() if self.get("parent") else [])


def blend_into(target, area, source, blend):
    source = source[area] if np.ndim(source) else source
    target[area] = pixels.BLENDS[blend](source, target[area])


def _sample(colors, u, v, filter):
    """The colours at points of a picture. Bilinear weights are 256ths, and each mix is rounded."""
    def at(x, y):
        return pixels.split(colors[np.clip(y, 0, colors.shape[0] - 1).astype(int),
                                   np.clip(x, 0, colors.shape[1] - 1).astype(int)])

    def mix(first, second, share):
        share = share[..., None].astype(np.uint32)
        return (first * (256 - share) + second * share + 128) >> 8

    if filter == "nearest":
        return pixels.join(at(u, v))
    (x, across), (y, down) = (np.divmod(np.round(256 * t) - 128, 256) for t in (u, v))
    return pixels.join(mix(mix(at(x, y), at(x, y + 1), down),
                           mix(at(x + 1, y), at(x + 1, y + 1), down), across))


def _along(distance, direction, start, size, count, mirrored):
    """Which pixels one side of a blit covers, and where they fall among its `count` pixels."""
    inside = (distance + direction * HAIR >= start) & (distance + direction * HAIR < start + size)
    place = (distance - start) * count / size + direction * HAIR
    return inside, count - place if mirrored else place


def placed(shape, surface, colors, pivot, rect, blend, angle, mirror, filter, tint, key):
    """The pixels that a picture covers, and their colours.

    `colors` are stretched over `rect`, which is measured from the pivot and turned about it. Only
    quarter turns are modelled: at other angles, floating point would round differently.
    """
    if not colors.size or min(rect[2:]) <= 0:
        return np.zeros(shape, bool), np.zeros(shape, np.uint32)
    cos, sin = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}[angle % 360]
    y, x = np.mgrid[:shape[0], :shape[1]] + 0.5 - np.reshape(pivot[::-1], (2, 1, 1))
    wide, u = _along(x * cos + y * sin, cos + sin, *rect[0::2], colors.shape[1],
                     mirror in ("x", "both"))
    tall, v = _along(y * cos - x * sin, cos - sin, *rect[1::2], colors.shape[0],
                     mirror in ("y", "both"))
    area, result, format = wide & tall, np.zeros(shape, np.uint32), wire.FORMATS[surface.format]
    if key is not None and surface.format != "A8":
        keyed = (colors ^ pixels.stored(key, format)) & 0xffffff == 0
        colors = np.where(keyed, np.uint32(0), colors)
        if blend == "copy":
            area &= _sample(keyed, u, v, "nearest") == 0
    samples = pixels.split(_sample(colors, u[area], v[area], filter))
    result[area] = pixels.join(pixels.multiply(samples, pixels.split(pixels.premultiply(tint))))
    return area, result


def cropped(colors, x, y, width, height):
    return colors[max(y, 0):max(y + height, 0), max(x, 0):max(x + width, 0)]


def rect_shape(shape, x, y, width, height, stroke=0):
    hole = pixels.mask(shape, x + stroke, y + stroke, width - 2 * stroke, height - 2 * stroke)
    return pixels.mask(shape, x, y, width, height) & ~(hole & bool(stroke))


def line_shape(shape, x0, y0, x1, y1):
    area = np.zeros(shape, bool)
    for x, y in pixels.line(x0, y0, x1, y1):
        if 0 <= x < shape[1] and 0 <= y < shape[0]:
            area[y, x] = True
    return area


# The pixels that each painted primitive touches.
SHAPES = {
    "clear": lambda shape: np.ones(shape, bool),
    "pixel": lambda shape, x, y: pixels.mask(shape, x, y, 1, 1),
    "hline": lambda shape, x, y, length: pixels.mask(shape, x, y, length, 1),
    "vline": lambda shape, x, y, length: pixels.mask(shape, x, y, 1, length),
    "line": line_shape,
    "rect": rect_shape,
}


def _blit(shape, surface, x, y, crop_x, crop_y, crop_width, crop_height, opacity, scale_x, scale_y,
          pivot_x, pivot_y, keying, key, **look):
    colors = cropped(surface.colors, crop_x, crop_y, crop_width, crop_height)
    rect = ((max(-crop_x, 0) - pivot_x) * scale_x, (max(-crop_y, 0) - pivot_y) * scale_y,
            colors.shape[1] * scale_x, colors.shape[0] * scale_y)
    area, source = placed(shape, surface, colors, (x, y), rect,
                          key=key if keying == "color" else None, **look)
    return area, pixels.scale(source, opacity)


def draw(target, clip, name, blend=None, color=None, **fields):
    """Draws a primitive into a surface under a clip, which is a mask, and returns the next clip."""
    shape = target.colors.shape
    if name in ("clip", "unclip"):
        return pixels.mask(shape, **fields) if fields else True
    if name == "blit":
        area, source = _blit(shape, blend=blend, **fields)
    else:
        area, source = SHAPES[name](shape, **fields), pixels.premultiply(color)
    blend_into(target.colors, area & clip, source, blend)
    target.colors = pixels.stored(target.colors, wire.FORMATS[target.format])
    return clip


def _picture_of(sprite):
    """One with no pixels has neither width nor height."""
    surface, nothing = sprite.get("surface"), np.zeros((0, 0), np.uint32)
    colors = surface.colors if surface else nothing
    colors = cropped(colors, *sprite.get("crop")) if sprite.get("crop") else colors
    return colors if colors.size else nothing


def _sprite_size(node, parent):
    """With one of its sides set, the other keeps the picture's proportions."""
    natural = _picture_of(node).shape[::-1]
    for axis, side in enumerate(("width", "height")):
        if side in node.values and all(natural):
            length = _side(node.get(side), parent[axis])
            return [max(_round(each * length * 256 // natural[axis] / 256), min(length, 1))
                    for each in natural]
    return natural


def _sprite(node, shape, rect):
    anchor = [_resolve(*pair) for pair in zip(node.get("anchor", (0, 0)), rect[2:])]
    scale = np.multiply(node.get("scale", 1), (node.get("scale_x", 1), node.get("scale_y", 1)))
    return placed(
        shape, node.get("surface"), _picture_of(node), np.add(rect[:2], anchor),
        (*-scale * anchor, *scale * rect[2:]), node.get("blend"), node.get("angle", 0),
        node.get("mirror"), node.get("filter", "nearest"), node.get("tint", 0xffffffff),
        None if "key_index" in node.values else node.get("key"))


def _box(node, shape, rect):
    return (rect_shape(shape, *rect, node.get("stroke", 0)),
            pixels.premultiply(node.get("color", 0xffffffff)))


class Kind(NamedTuple):
    size: Callable = lambda node, parent: parent  # when width and height are unset
    paint: Optional[Callable] = None  # gives the pixels touched, and their colours


KINDS = {
    "sprite": Kind(size=_sprite_size, paint=_sprite),
    "box": Kind(paint=_box),
    "group": Kind(),
}


def _resolve(length, whole):
    fraction, offset = wire.Length.of(length)
    return fraction * whole + offset


def _round(value):
    return math.ceil(value - 0.5)


def _side(length, whole):
    return max(_round(_resolve(length, whole)), 0)


def place(node, parent):
    """An object's x, y, width and height, given its parent's."""
    natural = KINDS[node.kind].size(node, parent[2:])
    corner, size = [], []
    for axis, (position, side) in enumerate((("x", "width"), ("y", "height"))):
        whole = parent[2 + axis]
        size.append(_side(node.get(side, natural[axis]), whole))
        anchor = _resolve(node.get("anchor", (0, 0))[axis], size[axis])
        corner.append(parent[axis] + _round(_resolve(node.get(position, 0), whole) - anchor))
    return (*corner, *size)


def paint(nodes, outputs, output):
    """The picture on one of the outputs. `nodes` are oldest first."""
    target = pixels.picture(output.width, output.height)

    def frame_of(node):
        home = next((o for o in outputs if o.name == node.get("output")), outputs[0])
        return home.x - output.x, home.y - output.y, home.width, home.height

    def children_of(parent):
        return sorted((node for node in nodes if node.get("parent") is parent),
                      key=lambda node: node.get("z", 0))

    def paint_children(parent, frame, clip):
        for node in children_of(parent):
            if node.get("visible", True):
                paint_node(node, frame or frame_of(node), clip)

    def paint_itself(node, rect, clip, alpha):
        if KINDS[node.kind].paint and alpha:
            area, source = KINDS[node.kind].paint(node, target.shape, rect)
            area = area & clip
            source = pixels.scale(source[area] if np.ndim(source) else source, alpha)
            target[area] = pixels.BLENDS[node.get("blend", "over")](source, target[area])
            target[area] |= pixels.OPAQUE  # a screen has no alpha for the next blend to read

    def paint_node(node, frame, clip):
        rect = place(node, frame)
        alpha = (255 * round(node.get("opacity", 1) * 65536) + 32768) >> 16
        if node.get("clip"):
            x, y, width, height = node.get("clip")
            clip = clip & pixels.mask(target.shape, rect[0] + x, rect[1] + y, width, height)
        if not children_of(node):
            paint_itself(node, rect, clip, alpha)
            return
        under = target.copy()
        paint_itself(node, rect, clip, 255)
        paint_children(node, rect, clip)
        target[:] = pixels.over(pixels.scale(target, alpha), under)

    paint_children(None, None, True)
    return target
