"""Between the core's 8-bit straight RGBA and the networks' premultiplied planes."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from spritewright.arrays import Rgba


def to_planes(rgba: Tensor) -> Tensor:
    """(batch, rows, columns, 4) bytes to (batch, 4, rows, columns), premultiplied, 0 to 1."""
    straight = rgba.permute(0, 3, 1, 2).float() / 255
    return torch.cat([straight[:, :3] * straight[:, 3:], straight[:, 3:]], 1)


def to_rgba(planes: Tensor) -> Tensor:
    """The inverse of `to_planes`; a clear pixel comes out as all zeros."""
    alpha = planes[:, 3:]
    color = planes[:, :3] / alpha.clamp(min=1e-3) * (alpha > 0.5 / 255).float()
    straight = torch.cat([color, alpha], 1).clamp(0.0, 1.0)
    return to_bytes(straight).permute(0, 2, 3, 1)


def to_bytes(values: Tensor) -> Tensor:
    """From 0 to 1, rounded to 0 to 255."""
    return (values * 255 + 0.5).to(torch.uint8)


def stack_planes(pictures: Iterable[Rgba]) -> Tensor:
    """Pictures of one size, as a batch of planes."""
    return to_planes(torch.from_numpy(np.stack(list(pictures))))


def to_pictures(planes: Tensor) -> list[Rgba]:
    return list(to_rgba(planes.float()).cpu().numpy())


def ink_planes(ink: Tensor) -> Tensor:
    """(batch, 1, rows, columns) of ink, as planes of black on white."""
    return torch.cat([(1 - ink).expand(-1, 3, -1, -1), torch.ones_like(ink)], 1)
