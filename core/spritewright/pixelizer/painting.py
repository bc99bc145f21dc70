"""Gives drawn cells their final colours: alpha, simplifying, the palette and dither."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from spritewright.arrays import Rgba
from spritewright.options import PixelizeOptions
from spritewright.palette.bands import without_strays
from spritewright.palette.dither import dither
from spritewright.palette.gradients import find_gradients
from spritewright.palette.mapping import Palette
from spritewright.pixelizer.alpha import settle_alpha
from spritewright.pixelizer.cells import Cells
from spritewright.pixelizer.crowding import Crowd, amount_for
from spritewright.pixelizer.networks import load_chooser
from spritewright.pixelizer.simplify import simplify
from spritewright.pixelizer.stacks import STACKED_CELLS, in_groups
from spritewright.pixelizer.symmetry import copy_twins


def paint_frames(
    frames: Sequence[Cells], options: PixelizeOptions, palette: Palette | None
) -> Iterator[Rgba]:
    if palette is None:
        yield from (copy_twins(settle_alpha(each, options.alpha), each.twins) for each in frames)
        return
    for stack in in_groups(frames, _kind, _most):
        yield from _painted(stack, options, palette)


def _most(cells: Cells) -> int:
    return 1 if cells.wraps[0] else STACKED_CELLS // cells.peak_alpha.size


def _kind(cells: Cells) -> Hashable:
    return cells.drawn.shape, cells.copied, cells.crowd is None, bool(cells.grid.x.nudges)


def _painted(frames: list[Cells], options: PixelizeOptions, palette: Palette) -> Iterator[Rgba]:
    first, count = frames[0], len(frames)
    pixels = _stacked([settle_alpha(cells, options.alpha) for cells in frames])
    if crowds := [cells.crowd for cells in frames if cells.crowd is not None]:
        tops = range(count > 1, len(pixels), len(pixels) // count)
        crowd = Crowd.joined(each.moved(top, 0) for each, top in zip(crowds, tops, strict=True))
        amount, chooser = (
            amount_for(first.grid, options.simplify),
            load_chooser(options, first.device),
        )
        pixels = simplify(pixels, crowd, palette, first.wraps, amount, chooser)
        pixels = _stacked(_unstacked(pixels, count))  # The repeated rows follow suit.
    painted = palette.paint(pixels, first.device)
    if palette.in_bands and not first.copied:
        painted = without_strays(painted, pixels, first.wraps)
    each = zip(frames, _unstacked(pixels, count), _unstacked(painted, count), strict=True)
    for cells, before, after in each:
        yield _dithered(cells, before, copy_twins(after, cells.twins), options, palette)


def _dithered(
    cells: Cells, pixels: Rgba, painted: Rgba, options: PixelizeOptions, palette: Palette
) -> Rgba:
    if options.dither == "none" or not options.dither_strength:
        return painted
    pixels = copy_twins(pixels, cells.twins)
    gradients = find_gradients(pixels, cells.even, cells.wraps)
    return dither(pixels, painted, gradients, palette, options.dither, options.dither_strength)


def _stacked(frames: list[Rgba]) -> Rgba:
    """One above another. Each repeats its first and last row, so that none sees its neighbour."""
    if len(frames) == 1:
        return frames[0]
    return np.vstack([rows for frame in frames for rows in (frame[:1], frame, frame[-1:])])


def _unstacked(stack: Rgba, count: int) -> list[Rgba]:
    return [stack] if count == 1 else list(stack.reshape(count, -1, *stack.shape[1:])[:, 1:-1])
