"""How often CSEnc names the cell size of validation art."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.grid.cell_size import cell_size_odds
from spritewright.models.runtime import load_model
from spritewright_train.data.basic import BasicDataset, on_backdrop, read_cells
from spritewright_train.data.wear import as_jpeg

_LARGEST = 128  # cells of a sheet that are enlarged; more would only cost time


def _enlarged(cells: Rgba, size: int, method: int = Image.Resampling.NEAREST) -> Rgba:
    shape = cells.shape[1] * size, cells.shape[0] * size
    return np.array(Image.fromarray(cells).resize(shape, method))


_SAVED: dict[str, Callable[[Rgba, int, np.random.Generator], Rgba]] = {
    "Exact": lambda cells, size, _: _enlarged(cells, size),
    "JPEG, quality 80": lambda cells, size, rng: as_jpeg(
        on_backdrop(_enlarged(cells, size), rng), 80
    ),
    "Bicubic": lambda cells, size, _: _enlarged(cells, size, Image.Resampling.BICUBIC),
}


def cell_size_accuracy(folders: Sequence[Path], model: Path | None = None) -> dict[str, float]:
    """By how it was saved, the share of art that the network alone names. Sizes take turns."""
    network, rng = load_model("cell-size", model, "cpu"), np.random.default_rng(0)
    right = defaultdict(list)
    for art, size in zip(_pieces(folders), cycle(range(1, 9))):
        for way, save in _SAVED.items():
            right[way].append(cell_size_odds(save(art, size, rng), network).argmax() + 1 == size)
    return {way: float(np.mean(values)) for way, values in right.items()}


def _pieces(folders: Sequence[Path]) -> Iterator[Rgba]:
    for path in BasicDataset(folders).art.files:
        cells = read_cells(path)
        top, left = (max(0, length - _LARGEST) // 2 for length in cells.shape[:2])
        yield cells[top : top + _LARGEST, left : left + _LARGEST]
