"""Batches of cached pairs, turned and mirrored at random."""

from functools import partial
from pathlib import Path

import numpy as np
import torch

from spritewright.grid.samples import SAMPLES, SIDE
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.cache import cached
from spritewright_train.data.pairs.drawing import make_pairs
from spritewright_train.data.pairs.mottle import mottle
from spritewright_train.lessons.lesson import Batch, Settings

CELL_SIZES = range(2, 9)
"""The cell sizes that have a code."""

_PAINTED_SHARE = 0.25


class PairBatches:
    """Makes the pairs on first use; runs with the same art, count and seed share them."""

    def __init__(self, settings: Settings, count: int, real_share: float) -> None:
        art = ArtFolders([Path(folder) for folder in settings.pixel_art])
        real_share = real_share if art.sources else 0
        key = art.fingerprint, count, real_share, settings.seed
        make = partial(make_pairs, art, count, real_share, settings.seed)
        self._pairs = cached(settings.cache, "pairs", key, count, make)
        sizes = np.round(self._pairs["cell"]).clip(CELL_SIZES[0], CELL_SIZES[-1])
        self._sizes = sizes.astype(int) - CELL_SIZES[0]

    def draw(self, count: int, rng: np.random.Generator) -> Batch:
        """`size` indexes `CELL_SIZES`. It is the same throughout, so one kernel serves all."""
        size = rng.choice(self._sizes)
        pairs = self._pairs[rng.choice(np.flatnonzero(self._sizes == size), count)]
        flips, transposed = rng.random(2) < 0.5, rng.random() < 0.5

        def turned(array: np.ndarray, rows: int) -> np.ndarray:
            array = np.flip(array, tuple(rows + np.flatnonzero(flips)))
            return array.swapaxes(rows, rows + 1) if transposed else array

        order = np.arange(SAMPLES)
        order[: SIDE**2] = turned(np.arange(SIDE**2).reshape(SIDE, SIDE), 0).ravel()
        samples = turned(pairs["samples"].view("<u4"), 1).take(order, axis=3).view(np.uint8)
        targets = np.moveaxis(turned(pairs["targets"], 2), -1, 2).astype(np.float32, "C") / 255
        for index in np.flatnonzero(rng.random(count) < _PAINTED_SHARE):
            mottle(samples[index], targets[index], rng)
        return {
            "size": torch.tensor([size]),
            "samples": torch.from_numpy(samples),
            "targets": torch.from_numpy(targets),
            "lines": torch.from_numpy(turned(pairs["lines"], 2).copy()),
        }
