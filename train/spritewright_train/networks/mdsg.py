"""The Multi-Density Sketch Generator (Section III-B), in both presets, and its density encoder.

A generator takes premultiplied planes and (batch, count) densities, and gives `Drawn`.
"""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.sketching.density import SOFTNESS
from spritewright_train.networks.unet import Encoder, block, doubled, level_widths


class Drawn(NamedTuple):
    ink: Tensor  # (batch, count, rows, columns), from 0 to 1
    bottleneck: Tensor | None  # (batch x count, channels, ...), if the density passes through it


class DensityEncoder(nn.Module):
    """The paper's E_s, which tells a sketch's density."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.encoder, self.head = Encoder(1, width), nn.Linear(level_widths(width)[-1], 1)

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """The density of each of (count, 1, rows, columns), and its bottleneck."""
        features = self.encoder(ink)[0]
        return 0.5 + self.head(features.mean((2, 3)))[:, 0].float() / 4, features.float()


class MDSG(nn.Module):
    """A U-Net over the picture and a mask that is filled with the density."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.encoder = Encoder(5, width)
        widths = pairwise(level_widths(width)[::-1])
        self.decoder = nn.ModuleList(block(coarse + fine, fine) for coarse, fine in widths)
        self.head = nn.Conv2d(width, 1, 3, 1, 1)

    def forward(self, planes: Tensor, densities: Tensor) -> Drawn:
        pictures = planes.repeat_interleave(densities.shape[1], 0)
        masks = densities.reshape(-1, 1, 1, 1).expand_as(pictures[:, :1])
        ink, bottleneck = self.draw(torch.cat([pictures, masks], 1))
        return Drawn(ink[:, 0].unflatten(0, densities.shape), bottleneck)

    def draw(self, masked: Tensor) -> tuple[Tensor, Tensor]:
        bottleneck, *skips = self.encoder(masked)
        features = bottleneck
        for layer, skip in zip(self.decoder, skips, strict=True):
            features = layer(torch.cat([doubled(features), skip], 1))
        return self.head(features).float().sigmoid(), bottleneck.float()


class CompactMDSG(nn.Module):
    """Draws every line once, with the density at which it appears: lines are added, never moved."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(4, width, 4, 2, 1)
        self.near = nn.Conv2d(width, width, 3, 1, 1)
        self.far = nn.Sequential(
            *(nn.Conv2d(width, 2 * width, 2, 2), nn.ReLU()),
            *(nn.Conv2d(2 * width, 2 * width, 3, 1, 1), nn.ReLU()),
            nn.Conv2d(2 * width, width, 3, 1, 1),
        )
        self.join = nn.Conv2d(width, width, 3, 1, 1)
        self.head = nn.Conv2d(width, 8, 3, 1, 1)

    def forward(self, planes: Tensor, densities: Tensor) -> Drawn:
        ink, onsets = self.lines(planes).split(1, 1)
        return Drawn(ink * torch.sigmoid((densities[..., None, None] - onsets) / SOFTNESS), None)

    def lines(self, planes: Tensor) -> Tensor:
        """(batch, 2, rows, columns): the ink and its onset. Sides are multiples of 4."""
        # Filters that sum to nothing see steps alone, and the tanh lets faint ones count too.
        weight, bias = self.stem.parameters()
        steps = 16 * (weight - weight.mean((2, 3), True))
        filters = torch.cat([steps[:-2], weight[-2:]])
        with torch.autocast(planes.device.type, enabled=False):
            seen = functional.conv2d(planes, filters, bias / 4, 2, 1).tanh()
        near = self.near(seen).relu()
        joined = self.join((near + doubled(self.far(near))).relu()).relu()
        return functional.pixel_shuffle(self.head(joined + seen).float().sigmoid(), 2)
