"""Lists the few palette colours that each crowded cell may take, for the chooser to score.

A choice is one colour in one cell. It is linked to the choices of the same colour in the cells
around, so the network follows lines and clusters without a plane for every colour.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from spritewright.grid.samples import SIDE

MOST = 4
"""Choices in one cell."""

_LOOKED_AT = [SIDE**2, SIDE**2 + 1, SIDE + 1, SIDE + 2, 2 * SIDE + 1, 2 * SIDE + 2]
_VOTES = [7, 10, 7, 10, 990, 10, 7, 10, 7, 21, 21, 8, 8, 8, 8]
"""For the colours of the 3x3 cells, and then for those nearest to the samples looked at."""
_INKS = 1024  # more than any palette has


class Choices(NamedTuple):
    """The chooser's inputs. An index one past the last choice stands for none."""

    samples: Tensor
    """(cells, 18, 4)"""
    slots: Tensor
    """(cells, 4): each cell's choices. The first is the colour that it has now."""
    owners: Tensor
    """(choices,): the cell of each."""
    colors: Tensor
    """(choices, 5): red, green and blue, then 255 if the cell has it now, and 255 if it is free."""
    links: Tensor
    """(choices, 9): the same colour's choice in each of the 3x3 cells."""


def list_choices(
    members: Tensor, samples: Tensor, labels: Tensor, free: Tensor, palette: Tensor
) -> tuple[Choices, Tensor, Tensor]:
    """From the core's `CrowdInputs`: the choices, each cell's place in `members`, and its inks.

    The inks are (cells, 4) indices in `palette`, or -1.
    """
    places = (members.flatten() >= 0).nonzero()[:, 0]
    torch._check(places.shape[0] < 2**24)  # The exporter needs a bound.
    numbers = members.flatten().gather(0, places).long()
    samples = functional.embedding(numbers, samples.flatten(1)).unflatten(1, (-1, 4))
    labels, free = labels.gather(0, numbers), free.gather(0, numbers)
    around, opened = _neighbours(members, places), free.nonzero()[:, 0]

    voters = _taken(torch.cat([labels, labels.new_tensor([-1])]), _columns(around, opened))
    nominees = _nominees(functional.embedding(opened, samples.flatten(1)), palette)
    elected = _elected(torch.cat([voters, nominees]))
    others = torch.full_like(labels, -1).expand(MOST - 1, -1)
    inks = torch.cat([labels[None], others.scatter(1, opened.expand(MOST - 1, -1), elected)]).T

    owners, ranks = (inks >= 0).nonzero().T
    listed, size, cells = owners * MOST + ranks, palette.shape[0], places.shape[0]
    own_inks = inks.flatten().gather(0, listed)
    slots = _numbered(listed, cells * MOST).reshape(-1, MOST)
    by_ink = _numbered(owners * size + own_inks, (cells + 1) * size)
    links = _taken(by_ink, _columns(around * size, owners) + own_inks).T
    flags = torch.stack([ranks == 0, free.gather(0, owners)])
    colors = torch.cat([_columns(palette.T, own_inks), (flags.float() * 255).byte()]).T
    return Choices(samples, slots, owners.int(), colors, links), places, inks


def _neighbours(members: Tensor, places: Tensor) -> Tensor:
    """(9, cells): which of the cells lie in the 3x3 around each; one past the last for none."""
    steps = torch.arange(-1, 2, device=places.device)
    offsets = (steps[:, None] * members.shape[1] + steps).reshape(9, 1)
    return _taken(_numbered(places, members.numel()), places + offsets).long()


def _nominees(samples: Tensor, palette: Tensor) -> Tensor:
    """(6, cells): the ink nearest to each sample looked at. Whole numbers keep it exact."""
    planes = samples.T.unflatten(0, (-1, 4))
    looked = planes.index_select(0, torch.tensor(_LOOKED_AT))[:, :3].float()
    asked, inks = torch.cat([looked, torch.ones_like(looked[:, :1])], 1), palette.float()
    offered = torch.cat([2 * inks, -inks.square().sum(1, keepdim=True)], 1)
    return (asked.transpose(1, 2) @ offered.T).argmax(2)


def _elected(ballots: Tensor) -> Tensor:
    """(3, cells): the inks with the most votes after the cell's own; -1 where there are fewer."""
    inks = ballots.float()
    agree = (inks[:, None] == inks).float().flatten(1)
    votes = (inks.new_tensor([_VOTES]) @ agree).reshape(1, len(_VOTES), -1)
    # Of two with equal votes, the lower ink wins. No ink, or no votes left, gives a key of 0.
    keys, winners = (votes * _INKS - inks - 1) * (inks >= 0), []
    for _ in range(MOST):
        winners.append(keys.amax(1))
        keys = keys * (keys < winners[-1])
    best = torch.cat(winners[1:])
    return ((best / _INKS).ceil() * _INKS - best - 1).long()


def _numbered(places: Tensor, size: int) -> Tensor:
    """A table of that `size` with the number of each of `places`; elsewhere, one past the last."""
    count = places.shape[0]
    numbers = torch.arange(count, dtype=torch.int32, device=places.device)
    return numbers.new_full((size,), count).scatter(0, places, numbers)


def _taken(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, by the operator that ONNX Runtime is quickest with."""
    return table.gather(0, indices.flatten()).reshape(indices.shape)


def _columns(rows: Tensor, indices: Tensor) -> Tensor:
    return rows.gather(1, indices.expand(rows.shape[0], -1))
