"""Samples a picture under its cells. The core's `grid/taps.py` says which pixels lie where.

Each step works down the rows, turns the result on its side and does the same again, since whole
rows are what is quick to gather. `planes` are (height, 4, width) levels.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.grid.samples import SIDE
from spritewright_train.networks.extremes import column_max, column_min

_HALF = 0.501  # a little more, so that exactly a half goes up however it was summed
_LUMA, _CODE = [77 / 256, 150 / 256, 29 / 256, 0], [1, 256, 256**2, 0]


class Averages(nn.Module):
    """(down, across, 4) bytes: the mean under each output pixel, weighted by alpha."""

    def __init__(self, is_opaque: bool) -> None:
        super().__init__()
        self.is_opaque = is_opaque

    def forward(
        self,
        image: Tensor,
        rows: Tensor,
        row_shares: Tensor,
        columns: Tensor,
        column_shares: Tensor,
    ) -> Tensor:
        planes, taps = image.transpose(1, 2).float(), (rows, row_shares, columns, column_shares)
        if self.is_opaque:
            return _to_bytes(_averaged(planes, *taps))
        return _to_bytes(_straight(_averaged(_premultiplied(planes), *taps)))


class Readings(nn.Module):
    """The core's `Readings`. `down` and `across` are (taps, cells): each cell's own pixels."""

    def forward(
        self,
        image: Tensor,
        rows: Tensor,
        row_shares: Tensor,
        columns: Tensor,
        column_shares: Tensor,
        down: Tensor,
        across: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        planes, shape = image.transpose(1, 2).float(), (down.shape[1], across.shape[1])
        areas = _averaged(_premultiplied(planes), rows, row_shares, columns, column_shares)
        quarters = planes.new_full((SIDE, 1), 1 / SIDE)
        lines = quarters.T @ areas.reshape(shape[0], SIDE, -1)
        means = (lines.reshape(-1, SIDE) @ quarters).reshape(shape[0], 4, shape[1])
        by_cell = _to_bytes(_straight(areas)).reshape(shape[0], SIDE, shape[1], -1).transpose(1, 2)
        extremes = _extremes(planes, down, across).reshape(*shape, -1)
        samples = torch.cat([by_cell.reshape(*shape, -1), extremes], 2).unflatten(2, (-1, 4))
        peaks = _over_cells(planes[:, 3], down, across, column_max)
        return samples, _to_bytes(_straight(means)), peaks.byte()


def _averaged(
    planes: Tensor, rows: Tensor, row_shares: Tensor, columns: Tensor, column_shares: Tensor
) -> Tensor:
    lines = row_shares @ functional.embedding(rows, planes.flatten(1))
    turned = lines.reshape(-1, planes.shape[2]).T
    sums = column_shares @ functional.embedding(columns, turned)
    # By way of a new axis, or ONNX Runtime would put off the transposition.
    return sums.flatten(1).T[:, None].reshape(-1, 4, columns.shape[0])


def _premultiplied(planes: Tensor) -> Tensor:
    color, alpha = planes.split([3, 1], 1)
    return torch.cat([color * alpha, alpha], 1)


def _straight(planes: Tensor) -> Tensor:
    weighted, alpha = planes.split([3, 1], 1)
    return torch.cat([weighted / alpha.clamp(min=1e-6), alpha], 1)


def _to_bytes(planes: Tensor) -> Tensor:
    return (planes + _HALF).byte().transpose(1, 2)


def _extremes(planes: Tensor, down: Tensor, across: Tensor) -> Tensor:
    """(cells, 8) bytes: each cell's darkest pixel over white, and its lightest over black.

    A pixel's key is that lightness, above the four bytes of its own colour. A double holds it
    exactly, whereas CUDA finds the least of integers by way of floats.
    """
    luma, code = ((planes.new_tensor([row]) @ planes).flatten(1) for row in (_LUMA, _CODE))
    alpha = planes[:, 3]
    light = (luma.floor() * 256 + 1) * (alpha * 2.0**24)
    dark = light + (255 - alpha) * (255 * 2.0**32)
    own = code.double()
    keys = [
        _over_cells(rank.double() + own, down, across, pick).reshape(1, 1, -1)
        for rank, pick in ((dark, column_min), (light, column_max))
    ]
    heads = (torch.cat(keys) * own.new_tensor([[256.0**-n] for n in range(5)])).floor()
    return (heads[:, :4] - 256 * heads[:, 1:]).byte().flatten(0, 1).T


def _over_cells(
    values: Tensor, down: Tensor, across: Tensor, pick: Callable[[Tensor], Tensor]
) -> Tensor:
    for taps in (down, across):
        picked = pick(functional.embedding(taps, values).flatten(1))
        values = picked.reshape(taps.shape[1], -1).T
    return values
