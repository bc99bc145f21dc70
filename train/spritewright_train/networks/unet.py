"""The blocks of the `paper` MDSG and MDTN: convolution, batch norm and ReLU."""

from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional


def level_widths(width: int) -> list[int]:
    """Channels from full size down to a sixteenth: 64 to 512, as published."""
    return [width * times for times in (1, 2, 4, 8, 8)]


def block(before: int, after: int, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, 3, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2)


class Encoder(nn.Module):
    """Features at each level, the bottleneck first. Sides are multiples of 16."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.levels = nn.ModuleList(
            nn.Sequential(block(before, after, 2 if level else 1), block(after, after))
            for level, (before, after) in enumerate(pairwise([channels, *level_widths(width)]))
        )

    def forward(self, planes: Tensor) -> list[Tensor]:
        features = [2 * planes - 1]
        for level in self.levels:
            features.append(level(features[-1]))
        return features[:0:-1]
