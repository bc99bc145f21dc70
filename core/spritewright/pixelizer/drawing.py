"""Draws a picture: lays out its cells, and runs the network on each frame of its sheet."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.axes import Grid
from spritewright.grid.cropped import cropped_origin
from spritewright.grid.layout import lay_out
from spritewright.grid.network import TileCache
from spritewright.grid.tiles import TILE, in_threads
from spritewright.models.runtime import load_model
from spritewright.options import PixelizeOptions
from spritewright.options.pixelize import DEFAULT_CELL
from spritewright.pixelizer.cells import Cells, copy_frame, draw_frame, is_on_grid
from spritewright.pixelizer.grid_fitting import GridFitter, can_be_fitted
from spritewright.pixelizer.outline import has_silhouette
from spritewright.progress import Progress, part, quiet

if TYPE_CHECKING:
    from spritewright.background import BackgroundRemover
    from spritewright.formats.svg import Svg

_SVG_PIXELS = 2**24
_FEW_CELLS = 32 * 32
"""A sheet's frames get a thread each from this size, below which Python takes most of their time,
up to that of a tile, beyond which their tiles do."""


@runtime_checkable
class Unread(Protocol):
    """A picture that is decoded only if its pixels are needed."""

    def read(self) -> Rgba: ...


Source: TypeAlias = "Rgba | Unread | Svg"


@dataclass(frozen=True, eq=False)
class Drawn:
    """What the network made of a picture of `size` (width, height): each frame of its sheet."""

    size: tuple[int, int]
    frames: tuple[Cells, ...]
    is_opaque: bool = False
    """If so, its cells leave no room for an outline. In an animation, the first frame decides."""
    origin: tuple[int, int] = (0, 0)
    """A corner of its cells: the options', or that of the cropped pixel art that it holds."""

    @property
    def bytes(self) -> int:
        return sum(cells.bytes for cells in self.frames)


@dataclass(eq=False)
class AnimationState:
    """What the frames of one animation share while they are drawn."""

    tiles: TileCache = field(default_factory=dict)
    grids: GridFitter = field(default_factory=GridFitter)
    remover: "BackgroundRemover | None" = None
    is_opaque: bool | None = None

    def adopts(self, drawn: Drawn) -> bool:
        """Whether a picture that was drawn earlier can be the next frame. The first always can."""
        if self.is_opaque is None:
            self.is_opaque = drawn.is_opaque
        return self.is_opaque == drawn.is_opaque


Draw: TypeAlias = Callable[[Source, PixelizeOptions, Progress, AnimationState | None], Drawn]
"""`draw_picture`, or a function that wraps it. A picture that stands alone has no state."""


def draw_picture(
    source: Source, options: PixelizeOptions, progress: Progress, state: AnimationState | None
) -> Drawn:
    """`cell` counts in an SVG's own pixels; for a `size`, it is drawn as large as needed."""
    shared = state or AnimationState()
    if isinstance(source, np.ndarray | Unread) or options.size is None:
        image = pixels_of(source)
        size = image.shape[1], image.shape[0]
        if state is None and not any(options.origin) and options.size is None:
            origin = cropped_origin(image, options.cell or DEFAULT_CELL)
            options = options.updated({"origin": origin}) if origin else options
        layout = lay_out(*size, options)
        parts = [image[row.pixels, column.pixels] for column, row in layout.frames]
        parts, grids = _cleared(image, parts, options, shared), layout.grids
        if _is_opaque(parts, shared) and options.outline == "outer":
            grids = lay_out(*size, options.without_outline()).grids
    else:
        size, (parts, grids) = source.size, _svg_frames(source, options, shared)
        if _is_opaque(parts, shared) and options.outline == "outer":
            parts, grids = _svg_frames(source, options.without_outline(), shared)
    frames = _draw_frames(parts, grids, options, progress, state)
    return Drawn(size, frames, bool(shared.is_opaque), options.origin)


def drawing_key(width: int, height: int, options: PixelizeOptions) -> Hashable:
    """All that `draw_picture` takes from the options, for a picture of that size."""
    grids = [lay_out(width, height, each).grids for each in (options, options.without_outline())]
    cells = *grids, options.size is not None, options.simplifying
    return *cells, options.background, options.model, options.device


def pixels_of(source: Source) -> Rgba:
    if isinstance(source, np.ndarray):
        return source
    return source.read() if isinstance(source, Unread) else source.draw()


def _cleared(
    image: Rgba, parts: list[Rgba], options: PixelizeOptions, state: AnimationState
) -> list[Rgba]:
    """The `parts` of `image`, which are its frames, without their backdrop."""
    if options.background == "keep":
        return parts
    if state.remover is None:
        from spritewright.background import BackgroundRemover

        state.remover = BackgroundRemover(options.background, None if options.cell == 1 else True)
    if len(parts) > 1:
        state.remover.study(image)
    return [state.remover.clear(frame) for frame in parts]


def _is_opaque(parts: list[Rgba], state: AnimationState) -> bool:
    if state.is_opaque is None:
        state.is_opaque = all(not has_silhouette(frame) for frame in parts)
    return state.is_opaque


def _svg_frames(
    svg: "Svg", options: PixelizeOptions, state: AnimationState
) -> tuple[list[Rgba], tuple[Grid, ...]]:
    layout = lay_out(*svg.size, options)
    grid, across, down = layout.grids[0], len(layout.columns), len(layout.rows)
    width, height = grid.x.cells * across, grid.y.cells * down
    step = next((step for step in (8, 4) if width * height * step**2 <= _SVG_PIXELS), 2)
    image = svg.draw((width * step, height * step))
    parts = [frame for row in np.vsplit(image, down) for frame in np.hsplit(row, across)]
    parts = _cleared(image, parts, options, state)
    return parts, (Grid(replace(grid.x, step=step), replace(grid.y, step=step)),) * len(parts)


def _draw_frames(
    parts: Sequence[Rgba],
    grids: Sequence[Grid],
    options: PixelizeOptions,
    progress: Progress,
    state: AnimationState | None,
) -> tuple[Cells, ...]:
    if options.cell == 1:
        return tuple(map(copy_frame, parts, grids))
    model = load_model("pixelize", options.model_folder, options.device)
    is_art, grids = list(map(is_on_grid, parts, grids)), list(grids)
    tiles, fitter = (None, GridFitter()) if state is None else (state.tiles, state.grids)
    for place, (image, grid) in enumerate(zip(parts, grids, strict=True)):
        progress(0)
        if options.size and can_be_fitted(grid) and not is_art[place]:
            remember = state is not None or (place == 0 and len(parts) > 1)
            grids[place] = fitter.fit(image, grid, place, remember)

    def draw(place: int, progress: Progress = quiet) -> Cells:
        if is_art[place]:
            cells = copy_frame(parts[place], grids[place])
        else:
            amount = options.simplifying
            cells = draw_frame(parts[place], grids[place], model, amount, progress, tiles)
        progress(1)
        return cells

    frames = range(len(parts))
    if len(frames) > 1 and _FEW_CELLS <= grids[0].x.cells * grids[0].y.cells <= TILE**2:
        return tuple(in_threads(draw, frames, progress))
    return tuple(draw(index, part(progress, index, len(frames))) for index in frames)
