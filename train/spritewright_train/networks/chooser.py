"""The chooser: scores each colour that a crowded cell may take. See `choices.py`."""

from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.grid.samples import SAMPLES, SIDE
from spritewright_train.networks.extremes import column_max, column_min, largest, least

_FEATURES = 32
_FOREIGN = 0.2  # a colour this far from all of a cell's samples is not the cell's to take


class _Linked(torch.autograd.Function):
    """Gathers along links. They are mutual, so the gradient is a gathering too, which is quick."""

    @staticmethod
    def forward(context: Any, features: Tensor, links: Tensor) -> Tensor:
        context.save_for_backward(links)
        return _gathered(features, links)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        (links,) = context.saved_tensors
        back = (links * 9 + torch.arange(8, -1, -1, device=links.device)).clamp(max=links.numel())
        return _gathered(gradient.flatten(0, 1), back).sum(1), None


def _gathered(rows: Tensor, indices: Tensor) -> Tensor:
    """An index one past the last row gives zeros."""
    return functional.embedding(indices, torch.cat([rows, torch.zeros_like(rows[:1])]))


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(9 * width, width), nn.Linear(9 * width, width)
        self.rivals = nn.Linear(width, width, bias=False)

    def forward(self, features: Tensor, rivals: Tensor, owners: Tensor, links: Tensor) -> Tensor:
        around = _Linked.apply if self.training else _gathered
        others = functional.embedding(owners, self.rivals(rivals))
        inner = (self.first(around(features, links).flatten(1)) + others).relu()
        return torch.relu(features + self.second(around(inner, links).flatten(1)))


class Chooser(nn.Module):
    """Convolutions over each colour's cells. Within a cell, the colours hear of each other."""

    def __init__(self, width: int = 32, blocks: int = 3) -> None:
        super().__init__()
        self.halo = 2 * blocks + 1  # and one for the neighbours that nominate a cell's choices
        self.stem = nn.Linear(_FEATURES, width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(blocks))
        self.head = nn.Linear(width, 1)

    def forward(
        self, samples: Tensor, slots: Tensor, owners: Tensor, colors: Tensor, links: Tensor
    ) -> Tensor:
        """(cells, choices in a cell): logits. The arguments are its `Choices`."""
        with torch.autocast(samples.device.type, enabled=False):
            seen, presence, prior = _measure(samples, owners, colors)
        features = self.stem(seen).relu()
        for block in self.blocks:
            rivals = sum(_gathered(features * presence.to(features.dtype), slots.T).unbind())
            features = block(features, rivals, owners, links)
        logits = self.head(features).float()[:, 0] + prior
        return (
            functional.pad(logits, (0, 1), value=-1000)
            .gather(0, slots.long().flatten())
            .view(-1, slots.shape[1])
        )


def _measure(samples: Tensor, owners: Tensor, colors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each choice: its features, how present its colour is, and its logit to begin with."""
    # In three dimensions, or ONNX Runtime would put off each transposition, and work in short rows.
    straight = functional.embedding(owners, samples.flatten(1)).T.unflatten(0, (SAMPLES, 4))
    *rgb, alpha = (plane.float().flatten(1) / 255 for plane in straight.split(1, 1))
    rgb, clear = [plane * alpha for plane in rgb], 1 - alpha
    mean, cover = torch.cat([*map(_average, rgb)]), _average(alpha)
    contrast = reduce(torch.add, (column_max(each) - column_min(each) for each in rgb)) / 3
    listed = (colors.T.unflatten(0, (5, 1)).float() / 255).split([3, 1, 1])
    ink, current, free = (rows.flatten(1) for rows in listed)

    gaps = sum(((plane - ink[n : n + 1]).abs() for n, plane in enumerate(rgb)), clear) / 3
    shares = (1 - gaps / (0.6 * contrast + 0.05)).relu()
    share, nearest = _average(shares), column_min(gaps)
    light, drift = ink.mean(0, keepdim=True), ink - mean
    lighter = drift.mean(0, keepdim=True)
    seen = [
        *(shares, current, free, light - 0.5, 2 * lighter, lighter / (contrast + 0.05)),
        *(4 * nearest.clamp(max=0.5), 2 * gaps.mean(0, keepdim=True), 2 * share),
        *(torch.ones_like(share), cover, 2 * drift.abs().mean(0, keepdim=True)),
        *(2 * (largest(ink, 0) - least(ink, 0)), 2 * contrast),
        contrast.sqrt(),
    ]
    prior = current + 2 * share - 30 * (nearest > _FOREIGN) * (1 - current)
    return torch.cat(seen).T, (share + current).reshape(-1, 1) / 2, prior[0]


def _average(samples: Tensor) -> Tensor:
    """(1, choices): the mean over the cell, to which its two extremes add nothing."""
    return samples.new_tensor([[1 / SIDE**2] * SIDE**2 + [0, 0]]) @ samples
