"""Runs the stages that follow the network on each frame, and puts a sheet back together."""

from collections.abc import Sequence

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.layout import Layout
from spritewright.grid.sheets import join_frames
from spritewright.options import PixelizeOptions
from spritewright.palette.bands import without_strays
from spritewright.palette.dither import dither
from spritewright.palette.gradients import find_gradients
from spritewright.palette.mapping import Palette
from spritewright.pixelizer.alpha import settle_alpha
from spritewright.pixelizer.cells import Cells
from spritewright.pixelizer.crowding import amount_for
from spritewright.pixelizer.networks import load_chooser
from spritewright.pixelizer.outline import draw_outline, line_color
from spritewright.pixelizer.simplify import simplify
from spritewright.pixelizer.stillness import Stillness
from spritewright.pixelizer.symmetry import copy_twins


def finish_cells(
    frames: Sequence[Cells],
    layout: Layout,
    options: PixelizeOptions,
    palette: Palette | None,
    stillness: Stillness | None,
) -> Rgba:
    """The finished picture at one pixel a cell. `stillness` remembers the picture before."""
    # A lone sheet is an animation in itself. In an animated one, each frame follows its own past.
    lone_sheet = Stillness() if len(frames) > 1 else None
    finished = []
    for index, (cells, (column, row)) in enumerate(zip(frames, layout.frames, strict=True)):
        pixels = _painted(cells, options, palette)
        if stillness is not None:
            pixels = stillness.steady(cells, pixels, index)
        elif lone_sheet is not None:
            pixels = lone_sheet.steady(cells, pixels)
        pixels = np.pad(pixels, ((row.before, row.after), (column.before, column.after), (0, 0)))
        if options.outline != "none":
            color = line_color(options)
            pixels = draw_outline(pixels, options.outline, color, palette, cells.wraps)
        finished.append(pixels)
    return join_frames(finished, len(layout.columns), *layout.spacing)


def _painted(cells: Cells, options: PixelizeOptions, palette: Palette | None) -> Rgba:
    pixels = settle_alpha(cells, options.alpha)
    if palette is None:
        return copy_twins(pixels, cells.twins)
    if cells.crowd is not None:
        amount, chooser = amount_for(cells.grid, options.simplify), load_chooser(options)
        pixels = simplify(pixels, cells.crowd, palette, cells.wraps, amount, chooser)
    painted = palette.paint(pixels)
    if palette.in_bands and not cells.copied:
        painted = without_strays(painted, pixels, cells.wraps)
    painted, pixels = copy_twins(painted, cells.twins), copy_twins(pixels, cells.twins)
    if options.dither == "none" or not options.dither_strength:
        return painted
    gradients = find_gradients(pixels, cells.even, cells.wraps)
    return dither(pixels, painted, gradients, palette, options.dither, options.dither_strength)
