"""Runs a network over a picture in overlapping tiles, on all cores, in bounded memory."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise, product
from typing import TypeVar

import numpy as np

from spritewright.arrays import Rgba
from spritewright.progress import Progress, quiet

TILE = 128
_MOST_THREADS = 8  # each holds a tile's working memory

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class TileSpan:
    """Along one axis, in cells: what a tile is shown, and the part of it that is kept."""

    shown: range
    kept: range

    def within(self, zoom: int) -> slice:
        start = self.kept.start - self.shown.start
        return slice(start * zoom, (start + len(self.kept)) * zoom)

    def placed(self, zoom: int) -> slice:
        return slice(self.kept.start * zoom, self.kept.stop * zoom)


def spans(cells: int, halo: int, wrap: bool = False, tile: int = TILE) -> list[TileSpan]:
    """Even tiles, each with `halo` more cells on both sides; past the edge only when it wraps."""
    count = math.ceil(cells / tile)
    low, high = (-halo, cells + halo) if wrap else (0, cells)
    return [
        TileSpan(range(max(start - halo, low), min(stop + halo, high)), range(start, stop))
        for start, stop in pairwise(cells * index // count for index in range(count + 1))
    ]


def run_tiled(
    draw: Callable[[TileSpan, TileSpan], Rgba],
    rows: list[TileSpan],
    columns: list[TileSpan],
    zoom: int = 1,
    progress: Progress = quiet,
) -> Rgba:
    """Join the tiles that `draw` makes of the rows and columns shown, `zoom` pixels a cell."""
    result = np.empty((rows[-1].kept.stop * zoom, columns[-1].kept.stop * zoom, 4), np.uint8)

    def place(tile: tuple[TileSpan, TileSpan]) -> None:
        y, x = tile
        drawn = draw(y, x)
        result[y.placed(zoom), x.placed(zoom)] = drawn[y.within(zoom), x.within(zoom)]

    in_threads(place, list(product(rows, columns)), progress)
    return result


def in_threads(
    work: Callable[[Job], Result], jobs: Sequence[Job], progress: Progress = quiet
) -> list[Result]:
    """`work` on each of `jobs`, in order. `progress` is called from the caller's thread."""
    if len(jobs) == 1:
        return [work(jobs[0])]
    results = []
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        for result in threads.map(work, jobs):
            results.append(result)
            progress(len(results) / len(jobs))
    finally:
        threads.shutdown(cancel_futures=True)
    return results
