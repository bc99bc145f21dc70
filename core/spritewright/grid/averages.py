"""The exact area average of a picture under its cells, weighted by alpha.

ONNX graphs work it out, on either `device`. A CPU has a short cut for opaque blocks.
"""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.codes import Codes, packed, unpacked
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.taps import Indices, Under, blocks
from spritewright.models.graph_runner import run_graph

_WIDEST = 512  # pixels along a cell's side, as a graph holds at least one cell at a time
_REDUCED = {1, 2, 4, 8, 16, 32}
"""The sides of the blocks that Pillow's fixed point averages exactly."""


def resample(image: Rgba, grid: Grid, per_cell: int, device: str = "cpu") -> Rgba:
    """At `per_cell` pixels along each cell's side. It may share its memory with `image`."""
    return averages(under(image[None], grid), per_cell, device)


def under(frames: Rgba, grid: Grid) -> Under:
    """The pixels of a stack of frames under the grid, averaged beforehand if its cells are vast."""
    pixels = Under.of(frames, grid)
    if (factor := math.ceil(max(grid.x.step, grid.y.step) / _WIDEST)) == 1:
        return pixels
    sides = pixels.image.shape[1], len(pixels.image) // len(frames)
    coarse = Grid(*(Axis(math.ceil(side / factor), factor) for side in sides))
    small = averages(replace(pixels, grid=coarse), 1, "cpu")
    axes = pixels.grid.x, pixels.grid.y
    x, y = (replace(a, step=a.step / factor, start=a.start / factor) for a in axes)
    return Under.of(small.reshape(len(frames), -1, *small.shape[1:]), Grid(x, y))


def averages(pixels: Under, per_cell: int, device: str) -> Rgba:
    """Of each frame, one above another."""
    (rows, row_shares), (columns, column_shares) = pixels.shared_taps(per_cell)
    sides = columns.shape[1], rows.shape[1]
    even = all(shares.min() == shares.max() for shares in (row_shares, column_shares))
    if sides == (1, 1) or (even and {*sides} <= _REDUCED and device == "cpu" and pixels.is_opaque):
        return _reduced(_taken(_taken(packed(pixels.image), rows, 0), columns, 1), sides)
    result = np.empty((len(rows), len(columns), 4), np.uint8)
    for block in blocks(pixels.image, rows, columns, device):
        y, x = block.place
        (result[y, x],) = run_graph(
            "opaque_averages" if pixels.is_opaque else "averages",
            device,
            image=block.pixels,
            rows=block.rows,
            row_shares=row_shares[y, None],
            columns=block.columns,
            column_shares=column_shares[x, None],
        )
    return result


def _taken(codes: Codes, taps: Indices, axis: int) -> Codes:
    """Each output's pixels side by side, as they mostly lie already."""
    order = taps.ravel()
    return codes if np.array_equal(order, np.arange(codes.shape[axis])) else codes.take(order, axis)


def _reduced(codes: Codes, sides: tuple[int, int]) -> Rgba:
    if sides == (1, 1):
        return unpacked(codes)
    whole = Image.frombuffer("RGBX", codes.shape[::-1], codes, "raw", "RGBX", 0, 1)
    return np.array(whole.reduce(sides))
