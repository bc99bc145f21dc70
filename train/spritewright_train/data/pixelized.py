"""Illustrations beside what a trained pixelizer makes of them."""

from pathlib import Path

import numpy as np

import spritewright
from spritewright.arrays import Rgba
from spritewright.grid.samples import SIDE
from spritewright.models.runtime import load_model
from spritewright_train.data.basic import turned
from spritewright_train.data.cache import cached
from spritewright_train.data.smooth_art import SmoothArt
from spritewright_train.lessons.lesson import Settings


class PixelizedArt:
    """`pixelizer` is a model folder, or empty for the shipped model."""

    def __init__(self, settings: Settings, count: int, pixelizer: str) -> None:
        folder = Path(pixelizer) if pixelizer else None
        smooth = SmoothArt(settings, count)
        self._squares = smooth.squares

        def pixelized(index: int) -> Rgba:
            art = spritewright.pixelize(self._squares[index], cell=SIDE, model=folder, device="cpu")
            return np.array(art.convert("RGBA"))

        key = smooth.key, load_model("pixelize", folder, "cpu").manifest.sha256, count
        self._art = cached(
            settings.cache, "pixelized", key, count, lambda: map(pixelized, range(count))
        )

    def pair(self, rng: np.random.Generator) -> tuple[Rgba, Rgba]:
        """(an illustration at 4 pixels a cell, its cells), turned, and with channels shuffled."""
        index, turn = rng.integers(len(self._art)), int(rng.integers(8))
        channels = [*rng.permutation(3), 3]
        smooth, art = (
            turned(each[index], turn)[..., channels] for each in (self._squares, self._art)
        )
        return smooth, art
