"""Draws each frame of a sheet on its grid, fitted to it if it is a sprite."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.axes import Grid
from spritewright.grid.cores import free_cores, in_threads
from spritewright.grid.tiles import TILE
from spritewright.options import PixelizeOptions
from spritewright.pixelizer.cells import Cells, copy_frame, draw_stack, is_on_grid
from spritewright.pixelizer.grid_fitting import GridFitter, can_be_fitted, within_picture
from spritewright.pixelizer.networks import load_pixelizer
from spritewright.pixelizer.stacks import in_groups
from spritewright.pixelizer.tips import with_tips
from spritewright.progress import Progress, part, quiet

if TYPE_CHECKING:
    from spritewright.pixelizer.drawing import AnimationState

_FEW_CELLS = 48 * 48  # these take less time than another thread saves
_STACKED_PIXELS = 2**22  # a stack is a copy


def draw_frames(
    parts: Sequence[Rgba],
    grids: Sequence[Grid],
    options: PixelizeOptions,
    is_tight: bool,
    progress: Progress,
    state: "AnimationState | None",
) -> tuple[Cells, ...]:
    if options.cell == 1:
        return tuple(map(copy_frame, parts, grids))
    cells = sum(grid.x.cells * grid.y.cells for grid in grids)
    model = load_pixelizer(options, cells * (state.count if state else 1))
    is_art, grids = list(map(is_on_grid, parts, grids)), list(grids)
    tiles, fitter = (None, GridFitter()) if state is None else (state.tiles, state.grids)
    for place, (image, grid) in enumerate(zip(parts, grids, strict=True)):
        progress(0)
        if options.size and can_be_fitted(grid) and not is_art[place]:
            remember = state is not None or (place == 0 and len(parts) > 1)
            fitted = fitter.fit(image, grid, place, remember)
            grids[place] = within_picture(fitted) if is_tight else fitted

    def draw(places: list[int], progress: Progress = quiet) -> list[Cells]:
        grid, images = grids[places[0]], [parts[place] for place in places]
        if is_art[places[0]]:
            drawn = [copy_frame(image, grid) for image in images]
        else:
            stack = np.stack(images) if len(images) > 1 else images[0][None]
            drawn = draw_stack(stack, grid, model, options.simplifying, progress, tiles)
            drawn = list(map(with_tips, drawn, images)) if is_tight else drawn
        progress(1)
        return drawn

    each = cells // len(parts)
    # A stack is at most a tile's worth, and a sheet that repays it has one for every core.
    room = min(TILE**2, max(_FEW_CELLS, cells // free_cores()))
    most = min(room // each, _STACKED_PIXELS // parts[0][..., 0].size)
    stacks = list(
        in_groups(
            range(len(parts)), lambda n: (grids[n], parts[n].shape, is_art[n]), lambda _: most
        )
    )
    if len(stacks) > 1 and each <= TILE**2:
        return tuple(chain(*in_threads(draw, stacks, progress)))
    return tuple(chain(*(draw(s, part(progress, n, len(stacks))) for n, s in enumerate(stacks))))
