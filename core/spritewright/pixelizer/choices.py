"""Lists the few palette colours that each crowded cell may take, for the second network to score.

A choice is one colour in one cell. It is linked to the choices of the same colour in the cells
around, so the network follows lines and clusters without a plane for every colour.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Mask
from spritewright.color.oklab import nearest
from spritewright.grid.samples import SIDE, Samples

MOST = 4
"""Choices in one cell."""

_AROUND = np.array([(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)])
_LOOKED_AT = [-2, -1, SIDE + 1, SIDE + 2, 2 * SIDE + 1, 2 * SIDE + 2]
_VOTES = np.array([0.7, 1, 0.7, 1, 99, 1, 0.7, 1, 0.7, 2.1, 2.1, 0.8, 0.8, 0.8, 0.8])
"""For the colours of the 3x3 cells, and then for those nearest to the samples looked at."""


class Choices(NamedTuple):
    """The network's inputs. An index one past the last choice stands for none."""

    samples: Samples
    """(cells, 18, 4)"""
    slots: NDArray[np.int32]
    """(cells, 4): each cell's choices. The first is the colour that it has now."""
    owners: NDArray[np.int32]
    """(choices,): the cell of each."""
    colors: NDArray[np.uint8]
    """(choices, 5): red, green and blue, then 255 if the cell has it now, and 255 if it is free."""
    links: NDArray[np.int32]
    """(choices, 9): the same colour's choice in each of the 3x3 cells."""


def list_choices(
    rows: NDArray[np.intp],
    columns: NDArray[np.intp],
    samples: Samples,
    labels: NDArray[np.intp],
    free: Mask,
    palette: Colors,
) -> tuple[Choices, NDArray[np.intp]]:
    """The choices of some cells, and the index in `palette` of each choice's colour.

    Each cell has a row, a column and the colour `palette[labels]`. One that is not
    `free` has no other choice.
    """
    count, opened = len(labels), np.flatnonzero(free)
    around = _neighbours(rows, columns)
    voters = np.append(labels, len(palette))[around[opened]]
    shown = samples[opened][:, _LOOKED_AT, :3].reshape(-1, 3).astype(np.float32)
    nominees = nearest(shown, palette.astype(np.float32)).reshape(len(opened), len(_LOOKED_AT))
    shortlist = np.full((count, MOST), -1)
    shortlist[:, 0] = labels
    shortlist[opened] = _elected(np.hstack([voters, nominees]), len(palette))

    owners, ranks = np.nonzero(shortlist >= 0)
    inks, numbers = shortlist[owners, ranks], np.arange(len(owners))
    slots = np.full((count, MOST), len(owners), np.int32)
    by_ink = np.full((count + 1, len(palette)), len(owners), np.int32)
    slots[owners, ranks] = by_ink[owners, inks] = numbers
    links = by_ink.ravel().take((around * len(palette))[owners] + inks[:, None])
    colors = np.column_stack([palette[inks], 255 * (ranks == 0), 255 * free[owners]])
    return Choices(samples, slots, owners.astype(np.int32), colors.astype(np.uint8), links), inks


def _neighbours(rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.intp]:
    """(cells, 9): which of the cells lie in the 3x3 around each; one past the last for none."""
    width = int(np.ptp(columns)) + 3
    spots = (rows - rows.min() + 1) * width + columns - columns.min() + 1
    cell_at = np.full(spots.max() + width + 2, len(rows))
    cell_at[spots] = np.arange(len(rows))
    return np.asarray(cell_at.take(spots[:, None] + _AROUND @ [width, 1]))


def _elected(ballots: NDArray[np.intp], inks: int) -> NDArray[np.intp]:
    """The `MOST` inks with the most votes in each row, and -1 where there are fewer."""
    cells = np.arange(len(ballots))
    boxes = (ballots + cells[:, None] * (inks + 1)).ravel()
    votes = np.bincount(boxes, np.tile(_VOTES, len(cells)), len(cells) * (inks + 1))
    votes = votes.reshape(len(cells), inks + 1)
    votes[:, inks] = 0
    winners = np.empty((len(cells), MOST), np.intp)
    for rank in range(MOST):
        best = votes.argmax(1)
        winners[:, rank] = np.where(votes[cells, best] > 0, best, -1)
        votes[cells, best] = 0
    return winners
