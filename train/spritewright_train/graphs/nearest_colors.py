"""Finds each colour's nearest in a palette, in the core's `palette/space.py`."""

import torch
from torch import Tensor, nn

from spritewright.color.oklab import FLARE, LINEAR, TO_CONES, TO_LAB
from spritewright.palette.space import WEIGHTS


class NearestColors(nn.Module):
    """From two lists of (count, 4) bytes, whose alpha is ignored, to each colour's index."""

    def forward(self, colors: Tensor, palette: Tensor) -> Tensor:
        to_points = torch.tensor(TO_LAB * WEIGHTS)
        offered = _roots(palette).T @ to_points
        middle = offered.mean(0, keepdim=True)
        # |p - c|^2 is least where p.c - |c|^2 / 2 is most, which is one product of matrices.
        offered = offered - middle
        rest = -(offered * (0.5 * offered + middle)).sum(1, keepdim=True)
        roots = _roots(colors)
        asked = torch.cat([roots, torch.ones_like(roots[:1])])
        return (asked.T @ torch.cat([offered @ to_points.T, rest], 1).T).argmax(1)


def _roots(colors: Tensor) -> Tensor:
    """(3, count): the cube roots of the cones' responses, of which OKLab is a linear map."""
    levels = colors.T[:3].long()
    linear = torch.tensor(LINEAR).repeat(3, 1).gather(1, levels)
    return ((torch.tensor(TO_CONES.T) @ linear + FLARE).log() * (1 / 3)).exp()
