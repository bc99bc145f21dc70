"""Resizing, blurring and warping. A flow is (batch, 2, ...): x and y, on a canvas 2 wide."""

import torch
from torch import Tensor
from torch.nn import functional


def resized(planes: Tensor, like: Tensor) -> Tensor:
    return functional.interpolate(planes, like.shape[2:], mode="bilinear")


def shrunk(planes: Tensor, side: int) -> Tensor:
    """Area averages, if `planes` are a whole number of times as large, or at most twice."""
    if torch.compiler.is_exporting() or planes.shape[2] % side:  # a graph cannot ask their size
        return functional.interpolate(planes, (side, side), mode="bilinear")
    return functional.avg_pool2d(planes, planes.shape[2] // side)


def blurred(planes: Tensor, size: int) -> Tensor:
    return functional.avg_pool2d(planes, size, 1, size // 2, count_include_pad=False)


def bold(ink: Tensor) -> Tensor:
    """Lines of about full strength, however thin shrinking or a light hand left them."""
    usual = ink.square().sum((2, 3), True) / (ink.sum((2, 3), True) + 1e-3)
    return (ink * 0.75 / (usual + 1e-3)).clamp(0.0, 1.0)


def places(like: Tensor) -> Tensor:
    """(1, 2, rows, columns): each pixel's own x and y."""
    y, x = (
        (torch.arange(length, device=like.device) * 2 + 1) / length - 1 for length in like.shape[2:]
    )
    return torch.stack([x + 0 * y[:, None], y[:, None] + 0 * x])[None]


def warped(planes: Tensor, flow: Tensor) -> Tensor:
    grid = places(planes) + resized(flow, planes)
    return functional.grid_sample(planes, grid.permute(0, 2, 3, 1), align_corners=False)
