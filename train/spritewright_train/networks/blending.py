"""What the compact I2PNet measures of a cell's samples, and how it blends them into one colour.

Cells come as rows of (cells, 18 * 4) levels. Results have a column for each, which is the quick way
round for ONNX Runtime. Their colours are premultiplied, from 0 to 1.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from spritewright.grid.samples import SAMPLES, SIDE
from spritewright_train.networks.extremes import column_max, largest

RECIPE = SAMPLES + 4 + 1  # of one colour: a logit a sample, a direction in colour, a push

_CALM = 6.0
"""Levels. A cell of even alpha whose darkest and lightest pixels are this near its mean is calm."""

_AREAS = [1.0] * SIDE**2 + [0.0, 0.0]


class Glance(NamedTuple):
    is_busy: Tensor  # (cells,); a calm cell is seen as flat, and takes its mean
    mean: Tensor  # (4, cells), right only for calm cells


class Cells(NamedTuple):
    mean: Tensor  # (4, cells)
    deviations: Tensor  # (samples, 4, cells)
    distances: Tensor  # (samples, cells)
    contrast: Tensor  # (1, cells), the largest distance


def glance(listed: Tensor) -> Glance:
    """All that most cells need, from one product of whole numbers."""
    areas = torch.tensor([_AREAS], device=listed.device)
    extremes = SIDE**2 * torch.eye(SAMPLES, device=listed.device)[-2:] - areas
    weights = torch.kron(torch.cat([areas, extremes]), torch.eye(4, device=listed.device))
    with torch.autocast(listed.device.type, enabled=False):
        sums = (listed.float() @ weights.T.contiguous()).T.unflatten(0, (3, 4))
    color, alpha = (sums[0] / (255 * SIDE**2)).split([3, 1])
    in_color, in_alpha = largest(sums[1:].abs(), 0)[0].split([3, 1])
    is_busy = torch.maximum(largest(in_color, 0) * alpha - _CALM * SIDE**2, in_alpha) > 0.5
    return Glance(is_busy[0], torch.cat([color * alpha, alpha]))


def measure(listed: Tensor, is_busy: Tensor | None = None) -> Cells:
    """With `is_busy`, the other cells are measured as if they were flat."""
    straight = listed.T.unflatten(0, (SAMPLES, 4)).float()
    alpha = straight[:, 3:] * (1 / 255)
    colors = torch.cat([straight[:, :3] * (alpha * (1 / 255)), alpha], 1)
    mean = _summed(colors, [share / SIDE**2 for share in _AREAS])
    deviations = colors - mean if is_busy is None else (colors - mean) * is_busy
    distances = deviations.abs().sum(1)
    return Cells(mean, deviations, distances, column_max(distances) + 1e-6)


def mix(cells: Cells, recipe: Tensor) -> Tensor:
    """A blend of the cell's own samples, pushed from their mean: a flat cell keeps its colour."""
    places, direction, push = recipe.split([SAMPLES, 4, 1])
    # Favouring a direction in colour picks out all the samples on one side of an edge at once.
    direction = 4 * direction / (cells.contrast + 0.05)
    logits = places + (cells.deviations * direction).sum(1)
    # A softmax, written out: ONNX Runtime's own is slow on any axis but the last.
    weights = (logits - column_max(logits.detach())).exp()[:, None]
    offset = _summed(cells.deviations * weights, [1] * SAMPLES) / _summed(weights, [1] * SAMPLES)
    return torch.add(cells.mean, offset * (1 + (0.25 * push).clamp(0.0, 1.5)))


def _summed(colors: Tensor, shares: list[float]) -> Tensor:
    """Over the samples. As a product, ONNX Runtime works it out five times as fast."""
    with torch.autocast(colors.device.type, enabled=False):
        return (colors.new_tensor([shares]) @ colors.flatten(1)).view(colors.shape[1:])
