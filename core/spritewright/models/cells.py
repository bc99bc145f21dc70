"""Runs the networks that work on cells, whichever way their manifest says that they see them."""

import sys
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.codes import RGB, packed
from spritewright.errors import SpritewrightError
from spritewright.models.runtime import Model
from spritewright.models.sizes import SizeRule

# A `paper` network halves its picture twice, so it can tell where a cell begins only if cells
# are this many pixels a side. Every picture is resampled to that, as the paper's authors do.
_PER_CELL = 4
PAPER_SIZES = SizeRule(multiple=4, smallest=8)  # reflection needs two pixels, after two halvings


class CellView(Protocol):
    """Some cells of a stack of frames, in each form that a network may ask for."""

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""

    def samples(self) -> NDArray[np.uint8]:
        """(frames, rows, columns, 18, 4): the `samples` layout."""

    def pixels(self, per_cell: int) -> Rgba:
        """The area average, at so many pixels along each cell's side."""


@dataclass(frozen=True)
class CellNetwork:
    """I2PNet, P2INet or AliasNet, for cells of `cell` source pixels a side."""

    model: Model
    cell: float

    def tiling(self, tile: int) -> tuple[int, int]:
        """The most cells along a tile's side, given a wish for `tile`, and the halo around it."""
        manifest = self.model.manifest
        # A `paper` network normalises over the whole picture, which is therefore its one tile.
        return (tile, manifest.halo) if manifest.tileable else (sys.maxsize, 0)

    def input_from(self, view: CellView) -> NDArray[np.uint8]:
        """What `draw` takes. Equal inputs give equal drawings."""
        match self.model.manifest.input:
            case "samples":
                return view.samples()
            case "cells":
                return view.pixels(1)
        self._check_size(*(cells * _PER_CELL for cells in view.shape))
        return view.pixels(_PER_CELL)

    def draw(self, given: NDArray[np.uint8]) -> Rgba:
        """Exactly the cells that were `given`, at the network's own number of pixels a cell."""
        match self.model.manifest.input:
            case "samples" if (plain := _plain(given)) is not None:
                return plain
            case "samples" | "cells":
                drawn: Rgba = self.model.run(given, self.cell)
                return drawn
        return np.stack([self._draw_pixels(frame) for frame in given])

    def _draw_pixels(self, pixels: Rgba) -> Rgba:
        padded, own = PAPER_SIZES.pad(pixels)
        drawn: Rgba = self.model.run(padded[None], _PER_CELL)[0][own]
        if self.model.manifest.task == "depixelize" and not self.model.manifest.alpha:
            # Only the cells that were not clear have a colour to show.
            alpha = Image.fromarray(pixels[::_PER_CELL, ::_PER_CELL, 3])
            smooth = alpha.resize((drawn.shape[1], drawn.shape[0]), Image.Resampling.BICUBIC)
            drawn[..., 3] = np.minimum(drawn[..., 3], np.asarray(smooth))
        return drawn

    def _check_size(self, height: int, width: int) -> None:
        limit = self.model.manifest.max_pixels
        if limit is not None and width * height > limit:
            raise SpritewrightError(
                f"{self.model.folder} cannot work in tiles, and {width}x{height} is past its limit"
                f" of {limit:,} pixels; make the picture smaller, or use a compact model"
            )


def _plain(samples: NDArray[np.uint8]) -> Rgba | None:
    """The network only blends the samples that it sees, so a plain or clear tile can skip it."""
    codes = packed(samples)
    if codes.flat[0] != codes.flat[-1] > RGB:
        return None
    if (most := codes.max()) <= RGB:
        return np.zeros_like(samples[..., 0, :])
    return samples[..., 0, :] if codes.min() == most else None
