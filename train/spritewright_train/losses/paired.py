"""The loss that ties the compact I2PNet to a pixel artist's drawing of the same scene."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from spritewright_train.networks.compact_i2p import Candidates

_SPREAD = 0.04  # the colour error that costs one nat
_WINDOWS = {(3, 3): 0.6, (1, 7): 0.2, (7, 1): 0.2}  # the long ones keep straight edges straight


def color_error(first: Tensor, second: Tensor) -> Tensor:
    """L1 over the channel axis, third from last. Alpha alone tells black ink from nothing."""
    weights = torch.tensor([1 / 3, 1 / 3, 1 / 3, 0.5], device=first.device)
    return ((first - second).abs() * weights[:, None, None]).sum(-3)


def paired_loss(drawn: Candidates, targets: Tensor, lines: Tensor, line_weight: float) -> Tensor:
    """The negative log likelihood of the targets, any one of which will do in each small window.

    Judged cell by cell, a line between two rows is half likely in each, and comes out broken or
    doubled. Judged by windows, neighbours gain by agreeing on one drawing.
    `targets` is (batch, drawings, 4, rows, columns), and `lines` marks their line cells.
    """
    errors = color_error(drawn.colors[:, None], targets[:, :, None])
    surprise = -(drawn.logits.log_softmax(1)[:, None] - errors / _SPREAD).logsumexp(2)
    weighted = surprise * (1 + (line_weight - 1) * lines)
    return sum(
        (share * _any_drawing(weighted, window) for window, share in _WINDOWS.items()),
        weighted.new_zeros(()),
    )


def wrong_cells(drawn: Candidates, targets: Tensor) -> Tensor:
    """The share of cells that are plainly unlike those of every drawing."""
    errors = color_error(drawn.chosen().detach()[:, None], targets).amin(1)
    return (errors > 2 * _SPREAD).float().mean()


def _any_drawing(surprise: Tensor, window: tuple[int, int]) -> Tensor:
    padding = [side // 2 for side in window]
    totals = functional.avg_pool2d(surprise, window, 1, padding, divisor_override=1)
    return (math.log(surprise.shape[1]) - (-totals).logsumexp(1)).mean() / math.prod(window)
