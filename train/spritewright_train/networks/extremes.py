"""The largest and the least along an axis, in the form that ONNX Runtime finds fastest."""

from functools import reduce

import torch
from torch import Tensor


def largest(values: Tensor, axis: int) -> Tensor:
    return reduce(torch.maximum, torch.split(values, 1, axis))


def least(values: Tensor, axis: int) -> Tensor:
    return reduce(torch.minimum, torch.split(values, 1, axis))


def column_max(rows: Tensor) -> Tensor:
    """(1, columns). Over many rows, it is quickest along the middle of three axes."""
    return rows[None].amax(1)


def column_min(rows: Tensor) -> Tensor:
    return rows[None].amin(1)
