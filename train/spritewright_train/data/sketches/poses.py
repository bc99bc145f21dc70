"""One figure in two poses, with the place in the reference of each pixel of the target.

Given itself as its reference, MDTN would learn to copy. So a figure is bent, and gains parts that
swing in front of it or behind it, as limbs do.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np

from spritewright.arrays import Floats, Mask, Rgba


class Part(NamedTuple):
    """Premultiplied pixels, the lines for the target's sketch, and those for the reference's."""

    pixels: Rgba
    inks: Rgba  # (height, width, 2)


class Poses(NamedTuple):
    target: Floats  # (side, side, 5): premultiplied RGBA and ink, from 0 to 255
    reference: Floats
    places: Floats  # (side, side, 2): x and y in the reference, in pixels
    matched: Mask  # where `places` holds: the pixel is of the figure, and shows in the reference


@dataclass(frozen=True)
class _Placing:
    """Points are complex numbers, in canvas sides. A part's own origin is its middle."""

    turn: complex  # with the zoom
    middle: complex

    def swung(self, pivot: complex, turn: complex, shift: complex) -> "_Placing":
        return _Placing(self.turn * turn, (self.middle - pivot) * turn + pivot + shift)


def two_poses(parts: list[Part], side: int, rng: np.random.Generator) -> Poses:
    """The first part is the body."""
    rows, columns = (np.indices((side, side), np.float32) + 0.5) / side - 0.5
    canvas = columns + 1j * rows
    vigour = rng.uniform(0.3, 1.3) ** 2
    bent = _bent(canvas, vigour, rng)
    zoom = rng.uniform(0.82, 0.92)
    target, reference = np.zeros((2, side, side, 5), np.float32)
    owners, places = np.full((2, side, side), -1), np.zeros_like(canvas)
    order = [*range(1, len(parts))]
    order.insert(int(rng.integers(len(parts))), 0)
    for index in order:
        rest, moved = _limb(vigour, rng) if index else (_Placing(zoom, 0),) * 2
        own = (bent - moved.middle) / moved.turn
        part = _shrunk(parts[index], abs(rest.turn) * side)
        covered = _lay(target, part, 0, own)
        owners[0][covered], places[covered] = index, (own * rest.turn + rest.middle)[covered]
        if index == 0 or rng.random() < 0.9:  # a part may be new
            owners[1][_lay(reference, part, 1, (canvas - rest.middle) / rest.turn)] = index
        if index and rng.random() < 0.25:  # and another may be gone
            gone = _Placing(rest.turn * 0.5, _point(0.15, rng))
            owners[1][_lay(reference, part, 1, (canvas - gone.middle) / gone.turn)] = -1
    pixels = (np.dstack([places.real, places.imag]) + 0.5) * side - 0.5
    shown = cv2.remap(owners[1].astype(np.float32) + 1, pixels, None, cv2.INTER_NEAREST) - 1
    return Poses(target, reference, pixels, (owners[0] >= 0) & (shown == owners[0]))


def _bent(canvas: Any, vigour: float, rng: np.random.Generator) -> Any:
    """Where each point of the target lay before the whole figure was moved, bent and rippled."""
    points = (canvas - _point(0.02 + 0.05 * vigour, rng)) * _turn(
        0.14 * vigour, 0.05 + 0.06 * vigour, rng
    )
    points = points + points.conj() * _point(0.06 * vigour, rng)  # a squash along any axis
    for _ in range(rng.integers(3)):
        joint = _point(0.14, rng)
        outwards = joint / abs(joint) * _turn(0.5, 0, rng)
        beyond = ((points - joint) / outwards).real / rng.uniform(0.04, 0.15)
        angles = (0.5 + 0.5 * np.tanh(beyond)) * (vigour * rng.uniform(-0.9, 0.9))
        points = joint + (points - joint) * (np.cos(angles) + 1j * np.sin(angles))
    for knots, reach in (4, 0.03), (9, 0.008), (22, 0.005):  # the last is a hand's tremor
        ripple = rng.standard_normal((knots, knots, 2), np.float32) * (reach * min(vigour, 1))
        points = points + cv2.resize(ripple, canvas.shape, interpolation=cv2.INTER_CUBIC).view(
            np.complex64
        ).squeeze(2)
    return points


def _limb(vigour: float, rng: np.random.Generator) -> tuple[_Placing, _Placing]:
    rest = _Placing(rng.uniform(0.15, 0.55) * _turn(1, 0, rng), _point(0.16, rng))
    swing = _turn(0.55 * vigour, 0.12 * vigour, rng)
    return rest, rest.swung(rest.middle * 0.4, swing, _point(0.03 * vigour, rng))


def _point(spread: float, rng: np.random.Generator) -> complex:
    return complex(*(spread * rng.standard_normal(2).clip(-2, 2)))


def _turn(angle: float, zoom: float, rng: np.random.Generator) -> complex:
    return complex(np.exp(complex(*(rng.standard_normal(2).clip(-2, 2) * (zoom, angle)))))


def _shrunk(part: Part, longest: float) -> Part:
    """Warping alone would skip pixels. A part that is small enough stays as it is."""
    height, width = part.pixels.shape[:2]
    zoom = longest / max(height, width)
    if zoom > 0.85:
        return part
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    pixels, inks = (cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in part)
    return Part(np.asarray(pixels), np.asarray(cv2.convertScaleAbs(inks, alpha=zoom**-0.6)))


def _lay(canvas: Floats, part: Part, view: int, own: Any) -> Mask:
    """Draw `part` over `canvas`, whose pixels lie at `own` in it, and say which it covers."""
    height, width = part.pixels.shape[:2]
    places = own * max(height, width) + complex(width - 1, height - 1) / 2
    x, y = (np.ascontiguousarray(axis, np.float32) for axis in (places.real, places.imag))
    sources = part.pixels, np.ascontiguousarray(part.inks[..., view])
    layer = np.dstack([cv2.remap(source, x, y, cv2.INTER_LINEAR) for source in sources])
    canvas *= 1 - layer[..., 3:4] * np.float32(1 / 255)
    canvas += layer
    return np.asarray(layer[..., 3] > 127)
