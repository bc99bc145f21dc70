"""The four key-density sketches of a picture (Section III-C). Each adds lines to the one before."""

from typing import Any

import cv2
import numpy as np

from spritewright.arrays import Floats, Rgba
from spritewright_train.data.basic import flattened
from spritewright_train.data.sketches.line_drawing import coherent_lines, edge_tangent_flow

KEYS = (0.2, 0.4, 0.6, 0.8)
"""The densities of the silhouette, of colour regions' borders, and of coarse and fine lines."""

_NEAR = np.ones((3, 3), np.uint8)
# A line is a pixel and a half wide: all of the nearest ring, and half of the next.
_RINGS = [
    (y, x, 1.0 if max(abs(y), abs(x)) == 1 else 0.5)
    for y in range(-2, 3)
    for x in range(-2, 3)
    if 0 < y * y + x * x <= 5
]
_BROADEST_STROKE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
_BLACK = 20  # in CIE lightness
_BORDER = 17  # the CIE76 step between two colour regions
_COARSE = 1.0, 3.0, 0.55  # width, coherence, and the least response in CIE lightness
_FINE = 0.75, 2.0, 0.13
_SHORTEST = 5, 8, 5  # pixels in a stroke of each of the last three keys


def key_sketches(picture: Rgba) -> Rgba:
    """Ink from 0 to 255, with a channel for each of `KEYS`."""
    lab = cv2.cvtColor(flattened(picture)[..., :3].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    alpha = picture[..., 3].astype(np.float32) / 255
    light = np.ascontiguousarray(lab[..., 0], np.float32)
    flow = edge_tangent_flow(light)
    additions = [_borders(cv2.bilateralFilter(lab, 7, 12, 3), _BORDER)]
    for width, coherence, least in (_COARSE, _FINE):
        additions.append(_inked(coherent_lines(light, flow, width, coherence), least, 0.55))
    keys = [_borders(-alpha[..., None], 0.3)]
    for lines, shortest in zip(additions, _SHORTEST, strict=True):
        keys.append(np.maximum(keys[-1], _new_strokes(lines * (alpha > 0.1), keys[-1], shortest)))
    strokes = _ink_strokes(light)
    keys[1:] = [np.maximum(key, strokes) for key in keys[1:]]
    return (np.dstack(keys) * 255 + 0.5).astype(np.uint8)


def _borders(colors: Any, least: float) -> Floats:
    """A line on the darker side of each step of `least` or more. Lightness is the first channel."""
    height, width = colors.shape[:2]
    padded = np.pad(np.moveaxis(colors, 2, 0), [(0, 0), (2, 2), (2, 2)], "edge")
    own, (up, down) = padded[:, 2:-2, 2:-2], np.zeros((2, height, width), np.float32)
    for y, x, weight in _RINGS:
        change = padded[:, 2 + y : 2 + y + height, 2 + x : 2 + x + width] - own
        step = np.copysign(weight * np.sqrt(np.square(change).sum(0)), change[0])
        up, down = np.maximum(up, step), np.minimum(down, step)
    # Halfway down a soft edge the two steps cancel, which keeps the line to its foot.
    return _inked(up + 0.4 * down, least, 0.5)


def _ink_strokes(light: Floats) -> Floats:
    """The picture's own black lines, solid: their borders alone would draw each twice."""
    depth = cv2.morphologyEx(light, cv2.MORPH_BLACKHAT, _BROADEST_STROKE)
    return np.asarray(((_BLACK - light) / 8).clip(0, 1) * (depth / 10 - 1).clip(0, 1), np.float32)


def _inked(response: Floats, least: float, level: float) -> Floats:
    """Ink where `response` passes `level` of its nearby peak, so all lines are equally wide."""
    peak = cv2.dilate(response, _NEAR)
    strong = ((peak / least - 0.8) / 0.4).clip(0, 1)
    shape = (0.5 + 1.5 * (response / np.maximum(peak, 1e-6) - level)).clip(0, 1)
    return np.asarray(shape * strong, np.float32)


def _new_strokes(lines: Floats, drawn: Floats, shortest: int) -> Floats:
    """`lines`, less what only thickens those already `drawn`, and less the short strokes."""
    beside = cv2.dilate((drawn > 0.4).astype(np.uint8), _NEAR)
    _, strokes, sizes, _ = cv2.connectedComponentsWithStats(((lines > 0.5) > beside).view(np.uint8))
    long = sizes[:, cv2.CC_STAT_AREA] >= shortest
    long[0] = False
    # Grown again, a stroke gets back its soft edge and meets the lines that it runs into.
    return np.asarray(
        lines * cv2.dilate(long[strokes.astype(np.intp)].view(np.uint8), _NEAR), np.float32
    )
