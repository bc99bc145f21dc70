"""What the network sees of each cell: 4x4 area averages, and its darkest and lightest pixel.

Averages say where an edge lies but pale a hairline; the two real pixels keep its colour. One ONNX
graph works them out, on either `device`. A CPU has a short cut for opaque pictures.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, Codes, packed
from spritewright.grid.averages import averages, under
from spritewright.grid.axes import Grid
from spritewright.grid.taps import Under, blocks
from spritewright.models.graph_runner import run_graph

SIDE = 4
SAMPLES = SIDE * SIDE + 2

Samples: TypeAlias = NDArray[np.uint8]
"""(rows, columns, 18, 4) straight RGBA: the averages row by row, the darkest, the lightest."""


class Readings(NamedTuple):
    """Of a stack of frames: each array begins with the axes (frames, rows, columns)."""

    samples: Samples
    means: Rgba
    peak_alpha: NDArray[np.uint8]
    """The alpha of the most opaque pixel in each cell."""
    is_opaque: bool = False


def read_cells(frames: Rgba, grid: Grid, device: str = "cpu") -> Readings:
    """Every cell of `grid`, in each of (frames, height, width, 4)."""
    pixels = under(frames, grid)
    is_quick = device == "cpu" and pixels.is_opaque
    arrays = _of_opaque(pixels) if is_quick else _by_graph(pixels, device)
    samples, means, peaks = (each.reshape(len(frames), -1, *each.shape[1:]) for each in arrays)
    return Readings(samples, means, peaks, pixels.is_opaque)


def sample_cells(image: Rgba, grid: Grid, device: str = "cpu") -> Samples:
    """The samples of one picture."""
    samples: Samples = read_cells(image[None], grid, device).samples[0]
    return samples


def _by_graph(pixels: Under, device: str) -> list[NDArray[np.uint8]]:
    (rows, row_shares), (columns, column_shares) = pixels.shared_taps(SIDE)
    down, across = pixels.members()
    tall, wide = SIDE * rows.shape[1], SIDE * columns.shape[1]
    # A block is cut for both kinds of taps at once.
    taps = np.hstack([rows.reshape(-1, tall), down]), np.hstack([columns.reshape(-1, wide), across])
    parts = {}
    for (y, x), image, own_rows, own_columns in blocks(pixels.image, *taps, device, repeats=4):
        parts[y.start, x.start] = run_graph(
            "readings",
            device,
            image=image,
            rows=own_rows[:, :tall].reshape(-1, tall // SIDE),
            row_shares=row_shares[SIDE * y.start : SIDE * y.stop, None],
            columns=own_columns[:, :wide].reshape(-1, wide // SIDE),
            column_shares=column_shares[SIDE * x.start : SIDE * x.stop, None],
            down=own_rows[:, tall:].T,
            across=own_columns[:, wide:].T,
        )
    if len(parts) == 1:
        return parts[0, 0]
    whole = [np.empty((len(down), len(across), *e.shape[2:]), np.uint8) for e in parts[0, 0]]
    for (top, left), part in parts.items():
        for array, block in zip(whole, part, strict=True):
            array[top : top + len(block), left : left + block.shape[1]] = block
    return whole


def _of_opaque(pixels: Under) -> list[NDArray[np.uint8]]:
    means = averages(pixels, 1, "cpu")
    rows, columns = means.shape[:2]
    by_cell = packed(averages(pixels, SIDE, "cpu")).reshape(rows, SIDE, columns, SIDE)
    samples = np.empty((rows, columns, SAMPLES), "<u4")
    for row in range(SIDE):
        samples[..., row * SIDE : (row + 1) * SIDE].view("V16")[...] = by_cell[:, row].view("V16")
    samples[..., -2], samples[..., -1] = _opaque_extremes(pixels)
    return [samples[..., None].view(np.uint8), means, means[..., 3]]


def _opaque_extremes(pixels: Under) -> tuple[Codes, Codes]:
    """With luma in the place of alpha, a key fits 32 bits, which is several times as fast."""
    rows, columns = pixels.members()
    keys = (_ranked(packed(pixels.image).take(indices, 0)) for indices in rows.T)
    dark = next(keys)
    light = dark.copy()
    for line in keys:
        np.minimum(dark, line, out=dark)
        np.maximum(light, line, out=light)
    return dark.take(columns.T, 1).min(1) | ~RGB, light.take(columns.T, 1).max(1) | ~RGB


def _ranked(pixels: Codes) -> Codes:
    """In place, as large arrays are slow to allocate."""
    luma, green = pixels & 0xFF00FF, pixels & 0xFF00
    luma *= 77 << 16 | 29
    green *= 150 << 8
    luma += green
    luma |= RGB  # An opaque pixel's alpha has every bit set, so this leaves room for both.
    pixels &= luma
    return pixels
