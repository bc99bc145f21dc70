"""The compact P2INet. Each of a cell's 4x4 pixels blends that cell with the eight around it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.grid.samples import SIDE
from spritewright_train.networks.neighbourhood import RING, CellTrunk, deviations


class CompactP2INet(nn.Module):
    """Blending cannot ring or shift a colour, and leaves flat colour exact."""

    def __init__(self, width: int = 40, blocks: int = 3) -> None:
        super().__init__()
        self.trunk = CellTrunk(width, blocks, len(RING) * SIDE**2)
        self.halo = self.trunk.halo
        assert self.trunk.head.bias is not None
        with torch.no_grad():
            self.trunk.head.weight.mul_(0.1)
            self.trunk.head.bias.copy_(_gaussian_logits().flatten() / 2)

    def forward(self, planes: Tensor) -> Tensor:
        ring = deviations(planes)
        logits = 2 * self.trunk(planes, ring).unflatten(1, (len(RING), SIDE**2))
        odds = logits.clamp(max=30).exp()  # against the cell's own colour
        shift = sum(odds[:, k, None] * ring[:, k, :, None] for k in range(len(RING)))
        pixels = planes[:, :, None] + shift / (1 + odds.sum(1, keepdim=True))
        return functional.pixel_shuffle(pixels.flatten(1, 2), SIDE)


def _gaussian_logits() -> Tensor:
    """(neighbours, pixels): where training starts, a plain smooth enlargement."""
    along = (torch.arange(SIDE) + 0.5) / SIDE - 0.5
    pixels = torch.cartesian_prod(along, along)
    distances = (torch.tensor(RING)[:, None] - pixels).square().sum(-1)
    return 3 * (pixels.square().sum(-1) - distances)
