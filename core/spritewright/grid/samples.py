"""What the network sees of each cell: 4x4 area averages, and its darkest and lightest pixel.

Averages say where an edge lies but pale a hairline; the two real pixels keep its colour.
"""

import math
import operator
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Floats, Rgba
from spritewright.color.codes import RGB, Codes, packed, unpacked
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.neighbours import bands

SIDE = 4
SAMPLES = SIDE * SIDE + 2

Samples: TypeAlias = NDArray[np.uint8]
"""(rows, columns, 18, 4) straight RGBA: the averages row by row, the darkest, the lightest."""

_IN_CACHE = 2**14  # pixels, as floats
_REDUCED = {1, 2, 4, 8, 16, 32}
"""The sides of the blocks that Pillow's fixed point averages exactly."""

_Indices: TypeAlias = NDArray[np.intp]
_Keys: TypeAlias = NDArray[np.unsignedinteger[Any]]


def sample_cells(image: Rgba, grid: Grid) -> Samples:
    """The samples of every cell of `grid`."""
    image, grid = _crop(image, grid)
    rows, columns = grid.y.cells, grid.x.cells
    averages = packed(resample(image, grid, SIDE)).reshape(rows, SIDE, columns, SIDE)
    samples = np.empty((rows, columns, SAMPLES), "<u4")
    for row in range(SIDE):
        samples[..., row * SIDE : (row + 1) * SIDE].view("V16")[...] = averages[:, row].view("V16")
    samples[..., -2], samples[..., -1] = _extremes(image, grid)
    return samples[..., None].view(np.uint8)


def resample(image: Rgba, grid: Grid, per_cell: int) -> Rgba:
    """The exact area average, weighted by alpha, at `per_cell` pixels along each cell's side.

    The result may share its memory with `image`.
    """
    image, grid = _crop(image, grid)
    rows, row_weights = _taps(grid.y, per_cell, image.shape[0])
    columns, column_weights = _taps(grid.x, per_cell, image.shape[1])
    opaque, block = _is_opaque(image), (len(columns), len(rows))
    even = all(weights.min() == weights.max() for weights in (row_weights, column_weights))
    if block == (1, 1) or (opaque and even and {*block} <= _REDUCED):
        return _reduced(_taken(_taken(packed(image), rows, 0), columns, 1), block)
    averages = np.empty((rows.shape[1], columns.shape[1], 4), np.uint8)
    across = column_weights.repeat(4, axis=1).reshape(len(columns), -1, 4)
    for part in bands(len(averages), max(image.shape[1], averages.shape[1]), _IN_CACHE):
        lines = (image[taps] if opaque else _premultiplied(image[taps]) for taps in rows[:, part])
        band = _weighed(lines, row_weights[:, part, None, None])
        total = _weighed((band.take(taps, axis=1) for taps in columns), across)
        if not opaque:
            alpha = total[..., 3] / 255
            total /= np.maximum(alpha, 1e-6).repeat(4, axis=1).reshape(total.shape)
            total[..., 3] = alpha
        averages[part] = total + 0.5
    return averages


def peak_alpha(image: Rgba, grid: Grid) -> NDArray[np.uint8]:
    """The alpha of the most opaque pixel in each cell."""
    rows, columns = _members(grid.y, image.shape[0]), _members(grid.x, image.shape[1])
    peaks = reduce(np.maximum, (packed(image[indices]) for indices in rows))
    return unpacked(peaks.take(columns, axis=1).max(axis=1))[..., 3].copy()


def _weighed(taps: Iterable[NDArray[Any]], weights: Floats) -> Floats:
    total: Floats = reduce(operator.iadd, map(np.multiply, taps, weights))
    return total


def _taken(codes: Codes, taps: _Indices, axis: int) -> Codes:
    """Each output's pixels side by side, as they mostly lie already."""
    order = taps.T.ravel()
    return codes if np.array_equal(order, np.arange(codes.shape[axis])) else codes.take(order, axis)


def _reduced(codes: Codes, block: tuple[int, int]) -> Rgba:
    if block == (1, 1):
        return unpacked(codes)
    whole = Image.frombuffer("RGBX", codes.shape[::-1], codes, "raw", "RGBX", 0, 1)
    return np.array(whole.reduce(block))


def _crop(image: Rgba, grid: Grid) -> tuple[Rgba, Grid]:
    """Only the pixels under the grid, so that a tile's cost does not grow with the picture."""
    (rows, y), (columns, x) = _span(grid.y, image.shape[0]), _span(grid.x, image.shape[1])
    return np.ascontiguousarray(image[rows, columns]), Grid(x, y)


def _span(axis: Axis, length: int) -> tuple[slice, Axis]:
    before, after = (axis.nudges[0], axis.nudges[-1]) if axis.nudges else (0, 0)
    low = math.floor(axis.start + before * axis.step)
    high = math.ceil(axis.start + (axis.cells + after) * axis.step)
    if axis.wrap and (low < 0 or high > length):
        return slice(None), axis
    low = min(max(low, 0), length - 1)
    return slice(low, max(high, low + 1)), replace(axis, start=axis.start - low, wrap=False)


def _inside(indices: NDArray[np.floating[Any]], axis: Axis, length: int) -> _Indices:
    return (indices % length if axis.wrap else indices.clip(0, length - 1)).astype(np.intp)


@lru_cache(maxsize=64)
def _taps(axis: Axis, per_cell: int, length: int) -> tuple[_Indices, Floats]:
    """(taps, outputs): the source pixels under each output pixel, and their shares of it."""
    edges = axis.borders(per_cell)
    low, high = edges[:-1], edges[1:]
    first = np.floor(low)
    indices = first + np.arange(np.ceil(high - first).max())[:, None]
    shares = (np.minimum(indices + 1, high) - np.maximum(indices, low)).clip(0) / (high - low)
    return _inside(indices, axis, length), shares.astype(np.float32)


@lru_cache(maxsize=64)
def _members(axis: Axis, length: int) -> _Indices:
    """(taps, cells): the pixels whose centre lies in each cell, and at least one."""
    edges = np.floor(axis.borders() + 0.5)
    first, last = edges[:-1], np.maximum(edges[1:] - 1, edges[:-1])
    indices = first + np.arange((last - first).max() + 1)[:, None]
    return _inside(np.minimum(indices, last), axis, length)


def _extremes(image: Rgba, grid: Grid) -> tuple[_Keys, _Keys]:
    """Each cell's darkest and lightest pixel, packed."""
    opaque, pixels = _is_opaque(image), packed(image)
    rows, columns = _members(grid.y, image.shape[0]), _members(grid.x, image.shape[1])
    dark, light = _ranked(pixels[rows[0]], opaque)
    for indices in rows[1:]:
        darker, lighter = _ranked(pixels[indices], opaque)
        dark, light = np.minimum(dark, darker), np.maximum(light, lighter)
    dark, light = dark.take(columns, axis=1).min(axis=1), light.take(columns, axis=1).max(axis=1)
    alpha = np.uint32(0xFF000000 if opaque else 0)
    return dark.astype(np.uint32) | alpha, light.astype(np.uint32) | alpha


def _ranked(pixels: NDArray[np.uint32], opaque: bool) -> tuple[_Keys, _Keys]:
    """Pixels with their luma over white, and over black, in the top bits: min and max sort them."""
    luma = (pixels & 0xFF00FF) * (77 << 16 | 29) + (pixels & 0xFF00) * (150 << 8)
    if opaque:
        keys = luma & 0xFF000000 | pixels & 0xFFFFFF
        return keys, keys
    alpha = pixels >> 24
    over_black = (luma >> 24) * alpha
    over_white = over_black + (255 - alpha) * 255
    return over_white.astype(np.uint64) << 32 | pixels, over_black.astype(np.uint64) << 32 | pixels


def _is_opaque(image: Rgba) -> bool:
    return bool(packed(image).min() >= 0xFF000000)


def _premultiplied(pixels: Rgba) -> NDArray[np.uint16]:
    """Out of 255 squared."""
    factors = unpacked((packed(pixels) >> 24) * 0x010101 | ~RGB)
    return np.multiply(pixels, factors, dtype=np.uint16)
