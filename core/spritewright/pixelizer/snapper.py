"""Composes `snap`: finds the grid, reads its cells, and hands them to `pixelize`'s later stages."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from spritewright.arrays import Colors, Rgba
from spritewright.errors import SpritewrightError
from spritewright.grid.finder import find_mesh, telling_frames
from spritewright.grid.mesh import Mesh, Places, cell_colors, spread_cells
from spritewright.grid.placing import Extent
from spritewright.options import PixelizeOptions
from spritewright.palette.mapping import Palette
from spritewright.pixelizer.composition import PixelArt, Pixelizer
from spritewright.pixelizer.drawing import AnimationState, Drawn, Source, pixels_of
from spritewright.pixelizer.noise import NoiseMerger
from spritewright.pixelizer.stillness import Stillness
from spritewright.progress import Progress, quiet


class Snapper(Pixelizer):
    """A `Pixelizer` that finds its grid in each picture or animation. `cell` is only a hint."""

    def __init__(self, options: PixelizeOptions) -> None:
        super().__init__(options.updated({"cell": 1}))
        self._hint = options.cell

    def updated(self, values: Mapping[str, object]) -> "Snapper":
        changed = Snapper(self.options.updated({"cell": self._hint, **values}))
        return changed.sharing(self.canvas, self.palette)

    def measure(self, decode: Callable[[], Iterable[Source]]) -> Extent:
        return Pixelizer.measure(self.for_frames(decode()), decode)

    def draw(
        self, image: Source, progress: Progress = quiet, state: AnimationState | None = None
    ) -> Drawn:
        cleared = self._clearing()(image)
        return self._on_grid_of([cleared], pixels_of).draw(cleared, progress, state)

    def still(self, image: Source, progress: Progress = quiet) -> PixelArt:
        cleared = self._clearing()(image)
        return self._on_grid_of([cleared], pixels_of).still(cleared, progress)

    def animate(
        self, decode: Callable[[], Iterable[Source]], count: int, progress: Progress = quiet
    ) -> Iterator[PixelArt]:
        return self.for_frames(decode()).animate(decode, count, progress)

    def for_frames(self, frames: Iterable[Source]) -> Pixelizer:
        """One that serves a single animation, on the grid of its opening `frames`."""
        telling, clear = telling_frames(map(pixels_of, frames)), self._clearing()
        return self._on_grid_of([*map(clear, telling)], clear) if telling else self

    def _on_grid_of(self, frames: list[Rgba], clear: Callable[[Source], Rgba]) -> Pixelizer:
        mesh = find_mesh(frames, self.options.device, self._hint)
        if mesh is None:
            raise SpritewrightError(
                "No grid of cells was found: for smooth art and photographs use pixelize, "
                "and for pixel art give its rough cell size as cell."
            )
        changes: dict[str, object] = {"background": "keep"}
        if mesh.is_exact and self.options.alpha == "auto":
            changes["alpha"] = "soft"  # No edge was blurred, so all translucency was meant.
        options = self.options.updated(changes)
        on_mesh = _MeshPixelizer(options, self._given, mesh, frames[0].shape[:2], clear)
        return on_mesh.sharing(self.canvas, self.palette)

    def _clearing(self) -> Callable[[Source], Rgba]:
        """The backdrop goes first, as a checkerboard has a grid of its own."""
        if self.options.background == "keep":
            return pixels_of
        from spritewright.background import BackgroundRemover

        # A hard cut around a blurred figure would lie beyond its cells, and hide their grid.
        remover = BackgroundRemover(self.options.background, soft_edges=None)
        return lambda source: remover.clear(pixels_of(source))


class _MeshPixelizer(Pixelizer):
    """Serves pictures of one `shape` (height, width) on one mesh, in one thread."""

    def __init__(
        self,
        options: PixelizeOptions,
        given: Colors | None,
        mesh: Mesh,
        shape: tuple[int, ...],
        clear: Callable[[Source], Rgba],
    ) -> None:
        super().__init__(options.updated({"palette": None}))
        self.options, self._given = options, given  # The palette's file is not read again.
        self._mesh, self._shape, self._clear, self._noise = mesh, shape, clear, NoiseMerger()

    def draw(
        self, image: Source, progress: Progress = quiet, state: AnimationState | None = None
    ) -> Drawn:
        pixels = self._clear(image)
        if pixels.shape[:2] != self._shape:
            raise SpritewrightError("The frames differ in size: give them all one canvas.")
        cells = cell_colors(pixels, self._mesh)
        merged = cells if self._mesh.is_exact else self._noise.merge(cells)
        return super().draw(merged, progress, state)

    def finish(
        self, drawn: Drawn, palette: Palette | None, stillness: Stillness | None = None
    ) -> PixelArt:
        art = super().finish(drawn, palette, stillness)
        if self.options.scale != "source":
            return art
        (height, width), (rows, columns) = self._shape, art.pixels.shape[:2]
        x, left, width = _widened(self._mesh.x, columns, width)
        y, top, height = _widened(self._mesh.y, rows, height)
        pixels = spread_cells(art.pixels, Mesh(x, y), width, height)
        return replace(art, pixels=pixels, offset=(-left, -top))


def _widened(borders: Places, cells: int, pixels: int) -> tuple[Places, int, int]:
    """The borders, the margin and the length of an axis to which an outline has added cells."""
    added = (cells + 1 - len(borders)) // 2
    step = max(1, round(float(np.diff(borders).mean())))
    outer, margin = np.arange(added) * step, added * step
    inner = borders.clip(0, pixels) + margin
    return np.concatenate([outer, inner, inner[-1] + step + outer]), margin, pixels + 2 * margin
