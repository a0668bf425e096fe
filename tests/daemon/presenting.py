"""How a picture reaches the panel, by the definitions of docs/concepts/present.md."""

from fractions import Fraction

import numpy as np

BLACK = 0xff000000


def scale2x(picture):
    edged = np.pad(picture, 1, "edge")
    up, down, left, right = edged[:-2, 1:-1], edged[2:, 1:-1], edged[1:-1, :-2], edged[1:-1, 2:]
    doubled = np.empty((picture.shape[0] * 2, picture.shape[1] * 2), np.uint32)
    for y, (near, far) in enumerate([(up, down), (down, up)]):
        for x, (side, other) in enumerate([(left, right), (right, left)]):
            doubled[y::2, x::2] = np.where(
                (near == side) & (near != other) & (side != far), near, picture)
    return doubled


def smoothed(picture):
    right = np.pad(picture, ((0, 0), (0, 1)), "edge")[:, 1:]
    return sum(((picture >> shift & 255) + (right >> shift & 255)) // 2 << shift
               for shift in (0, 8, 16, 24)).astype(np.uint32)


def upright(width, height, rotate):
    return (height, width) if rotate % 180 else (width, height)


def presented(picture, width, height, scale="fit", smooth=False, rotate=0):
    """The colours on a panel of `width` by `height`."""
    room = upright(width, height, rotate)[::-1]

    def most():
        return min(Fraction(space, side) for space, side in zip(room, picture.shape))

    if scale == "scale2x" and most() >= 2:
        picture = scale2x(picture)
    factor = most() if scale == "fit" or most() < 1 else int(most())
    frame = [max(int(side * factor + Fraction(1, 2)), 1) for side in picture.shape]
    picture = picture[np.ix_(*((2 * np.arange(length) + 1) * side // (2 * length)
                               for side, length in zip(picture.shape, frame)))]
    panel = np.full(room, BLACK, np.uint32)
    top, left = ((space - length) // 2 for space, length in zip(room, frame))
    panel[top:top + frame[0], left:left + frame[1]] = smoothed(picture) if smooth else picture
    return np.rot90(panel, -rotate // 90)
