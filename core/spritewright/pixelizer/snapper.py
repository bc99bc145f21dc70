"""Composes `snap`: finds the grid, reads its cells, and hands them to `pixelize`'s later stages."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.grid.finder import find_mesh, telling_frames
from spritewright.grid.mesh import cell_colors
from spritewright.options import PixelizeOptions
from spritewright.pixelizer.composition import Pixelizer
from spritewright.pixelizer.drawing import (
    AnimationState,
    Draw,
    Drawn,
    Source,
    draw_picture,
    pixels_of,
)
from spritewright.pixelizer.noise import NoiseMerger
from spritewright.pixelizer.scale import FoundCells
from spritewright.progress import Progress


def snapper(options: PixelizeOptions) -> Pixelizer:
    """A `Pixelizer` that finds its grid in each picture or animation. `cell` is only a hint."""
    hint = options.cell
    return Pixelizer(
        options.updated({"cell": 1}), partial(_snap_picture, hint), partial(_snap_frames, hint)
    )


def _snap_picture(
    hint: float | None,
    source: Source,
    options: PixelizeOptions,
    progress: Progress,
    state: AnimationState | None,
) -> Drawn:
    cleared = _clearing(options)(source)
    return _MeshDraw(_found_in([cleared], options, hint))(cleared, options, progress, state)


def _snap_frames(hint: float | None, frames: Iterable[Source], options: PixelizeOptions) -> Draw:
    """Serves a single animation, on the grid of its opening `frames`."""
    telling, clear = telling_frames(map(pixels_of, frames)), _clearing(options)
    if not telling:
        return partial(_snap_picture, hint)
    return _MeshDraw(_found_in([*map(clear, telling)], options, hint), clear)


def _found_in(frames: list[Rgba], options: PixelizeOptions, hint: float | None) -> FoundCells:
    mesh = find_mesh(frames, options.device, hint)
    if mesh is None:
        raise SpritewrightError(
            "No grid of cells was found: for smooth art and photographs use pixelize, "
            "and for pixel art give its rough cell size as cell."
        )
    return FoundCells(mesh, (frames[0].shape[1], frames[0].shape[0]))


def _clearing(options: PixelizeOptions) -> Callable[[Source], Rgba]:
    """The backdrop goes first, as a checkerboard has a grid of its own."""
    if options.background == "keep":
        return pixels_of
    from spritewright.background import BackgroundRemover

    # A hard cut around a blurred figure would lie beyond its cells, and hide their grid.
    remover = BackgroundRemover(options.background, soft_edges=None)
    return lambda source: remover.clear(pixels_of(source))


@dataclass(frozen=True, eq=False)
class _MeshDraw:
    """A `Draw` for pictures of one size on one mesh, in one thread."""

    found: FoundCells
    clear: Callable[[Source], Rgba] = pixels_of
    noise: NoiseMerger = field(default_factory=NoiseMerger)

    def __call__(
        self,
        source: Source,
        options: PixelizeOptions,
        progress: Progress,
        state: AnimationState | None,
    ) -> Drawn:
        pixels, mesh = self.clear(source), self.found.mesh
        if pixels.shape[1::-1] != self.found.size:
            raise SpritewrightError("The frames differ in size: give them all one canvas.")
        colors = cell_colors(pixels, mesh)
        merged = colors if mesh.is_exact else self.noise.merge(colors)
        drawn = draw_picture(merged, options.updated({"background": "keep"}), progress, state)
        frames = tuple(replace(cells, was_enlarged=mesh.is_exact) for cells in drawn.frames)
        return replace(drawn, frames=frames, found=self.found)
