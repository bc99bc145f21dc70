"""Coherent Line Drawing (Kang, Lee and Chui, 2007), on every pixel at once."""

import math
from typing import Any

import cv2
import numpy as np

from spritewright.arrays import Floats

_SURROUND = 1.6  # the wider Gaussian's deviation, in the narrower one's


def edge_tangent_flow(light: Floats, radius: int = 4, rounds: int = 3) -> Floats:
    """A unit vector along the nearest strong edge, as (2, height, width) with x first.

    Each round averages along x and then along y: the separable form of Kang's Eq. 1.
    """
    smooth = cv2.GaussianBlur(light, (0, 0), 0.8)
    across, down = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    tangents, strength = _unit(np.stack([-down, across])), np.hypot(across, down)
    strength /= strength.max() + 1e-6
    for axis in [-1, -2] * rounds:
        total = np.zeros_like(tangents)
        shifts = _shifts(tangents, axis, radius), _shifts(strength, axis, radius)
        for other, its_strength in zip(*shifts, strict=True):
            # The dot product's sign turns opposed neighbours round; its size favours aligned ones.
            total += other * ((tangents * other).sum(0) * (1 + np.tanh(its_strength - strength)))
        tangents = _unit(total)
    return tangents


def coherent_lines(light: Floats, flow: Floats, width: float, coherence: float) -> Floats:
    """The flow-based difference of Gaussians: positive on the dark side of each edge.

    `width` and `coherence` are the Gaussians' deviations across the flow and along it, in pixels.
    """
    places = np.indices(light.shape, np.float32)[::-1]
    normal, reach = np.stack([flow[1], -flow[0]]), math.ceil(2.5 * _SURROUND * width)
    offsets = np.arange(-reach, reach + 1, dtype=np.float32)
    weights = _gaussian(offsets, _SURROUND * width) - _gaussian(offsets, width)
    darkness = np.zeros_like(light)
    for offset, weight in zip(offsets, weights, strict=True):
        darkness += weight * _at(light, places + offset * normal)
    return _along(darkness, flow, places, coherence)


def _along(values: Floats, flow: Floats, places: Floats, deviation: float) -> Floats:
    """`values`, blurred along the flow's curves."""
    reach = math.ceil(2 * deviation)
    weights = _gaussian(np.arange(-reach, reach + 1, dtype=np.float32), deviation)[reach:]
    total = weights[0] * values
    for heading in (flow, -flow):
        place = places
        for weight in weights[1:]:
            place = place + heading
            total += weight * _at(values, place)
            ahead = np.stack([_at(part, place, cv2.INTER_NEAREST) for part in flow])
            heading = ahead * np.copysign(np.float32(1), (ahead * heading).sum(0))
    return np.asarray(total, np.float32)


def _at(values: Floats, places: Floats, method: int = cv2.INTER_LINEAR) -> Any:
    return cv2.remap(values, places[0], places[1], method, borderMode=cv2.BORDER_REPLICATE)


def _shifts(values: Any, axis: int, radius: int) -> Any:
    padding = [(0, 0)] * values.ndim
    padding[axis] = (radius, radius)
    padded = np.pad(values, padding, "edge")
    return np.moveaxis(
        np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1, axis), -1, 0
    )


def _gaussian(offsets: Floats, deviation: float) -> Floats:
    bell = np.exp(-0.5 * np.square(offsets / deviation))
    return np.asarray(bell / bell.sum(), np.float32)


def _unit(vectors: Any) -> Floats:
    return np.asarray(vectors / (np.hypot(vectors[0], vectors[1]) + 1e-12), np.float32)
