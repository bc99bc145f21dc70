"""Finds the backdrop from a picture's border."""

from dataclasses import dataclass

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.neighbours import difference


@dataclass(frozen=True, eq=False)
class Backdrop:
    color: Rgba
    tolerance: int = 14


def find_backdrop(picture: Rgba) -> Backdrop | None:
    border = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    found = Backdrop(np.median(border, 0).astype(np.uint8))
    is_plain = (difference(border, found.color) <= found.tolerance).mean() >= 0.6
    return found if is_plain and found.color[3] == 255 else None
