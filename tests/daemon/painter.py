"""What a scene should look like: every object painted whole, bottom up, with no cleverness."""

import math
from dataclasses import dataclass, field
from typing import Callable, NamedTuple, Optional

import numpy as np

from harness import pixels, wire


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


def placed(shape, colors, x, y):
    """Where `colors` land in a picture of this shape, and that picture."""
    area = pixels.mask(shape, x, y, colors.shape[1], colors.shape[0])
    result = np.zeros(shape, np.uint32)
    ys, xs = np.nonzero(area)
    result[ys, xs] = colors[ys - y, xs - x]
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


def _blit(shape, surface, x, y, crop_x, crop_y, crop_width, crop_height, opacity):
    colors = pixels.scale(cropped(surface.colors, crop_x, crop_y, crop_width, crop_height), opacity)
    return placed(shape, colors, x - min(crop_x, 0), y - min(crop_y, 0))


def draw(target, clip, name, blend=None, color=None, **fields):
    """Draws a primitive into a surface under a clip, which is a mask, and returns the next clip."""
    shape = target.colors.shape
    if name in ("clip", "unclip"):
        return pixels.mask(shape, **fields) if fields else True
    if name == "blit":
        area, source = _blit(shape, **fields)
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


def _box(node, shape, rect):
    return (rect_shape(shape, *rect, node.get("stroke", 0)),
            pixels.premultiply(node.get("color", 0xffffffff)))


class Kind(NamedTuple):
    size: Callable = lambda node, parent: parent  # when width and height are unset
    paint: Optional[Callable] = None  # gives the pixels touched, and their colours


KINDS = {
    "sprite": Kind(size=lambda node, parent: _picture_of(node).shape[::-1],
                   paint=lambda node, shape, rect: placed(shape, _picture_of(node), *rect[:2])),
    "box": Kind(paint=_box),
    "group": Kind(),
}


def _resolve(length, whole):
    fraction, offset = wire.Length.of(length)
    return fraction * whole + offset


def _round(value):
    return math.ceil(value - 0.5)


def place(node, parent):
    """An object's x, y, width and height, given its parent's."""
    natural = KINDS[node.kind].size(node, parent[2:])
    corner, size = [], []
    for axis, (position, side) in enumerate((("x", "width"), ("y", "height"))):
        whole = parent[2 + axis]
        size.append(max(_round(_resolve(node.get(side, natural[axis]), whole)), 0))
        anchor = _resolve(node.get("anchor", (0, 0))[axis], size[axis])
        corner.append(parent[axis] + _round(_resolve(node.get(position, 0), whole) - anchor))
    return (*corner, *size)


def paint(nodes, outputs, output):
    """The picture on one of the outputs. `nodes` are oldest first."""
    target = pixels.picture(output.width, output.height)

    def frame_of(node):
        home = next((o for o in outputs if o.name == node.get("output")), outputs[0])
        return home.x - output.x, home.y - output.y, home.width, home.height

    def paint_children(parent, frame, clip, opacity):
        children = [node for node in nodes if node.get("parent") is parent]
        for node in sorted(children, key=lambda node: node.get("z", 0)):
            if node.get("visible", True):
                paint_node(node, frame or frame_of(node), clip, opacity)

    def paint_node(node, frame, clip, opacity):
        rect = place(node, frame)
        opacity = (opacity * round(node.get("opacity", 1) * 65536) + 32768) >> 16
        alpha = (255 * opacity + 32768) >> 16
        if node.get("clip"):
            x, y, width, height = node.get("clip")
            clip = clip & pixels.mask(target.shape, rect[0] + x, rect[1] + y, width, height)
        if KINDS[node.kind].paint and alpha:
            area, source = KINDS[node.kind].paint(node, target.shape, rect)
            area = area & clip
            source = pixels.scale(source[area] if np.ndim(source) else source, alpha)
            target[area] = pixels.BLENDS[node.get("blend", "over")](source, target[area])
        paint_children(node, rect, clip, opacity)

    paint_children(None, None, True, 65536)
    return target | pixels.OPAQUE
