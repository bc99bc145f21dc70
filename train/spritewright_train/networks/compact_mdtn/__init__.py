"""The compact MDTN. Like the compact I2PNet, it chooses colours instead of painting them.

Its merge layers lay the reference over the sketch, coarse to fine: `matcher` by attention,
`aligner` to the pixel, and `painter` by choosing between that and each region's own colour.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright_train.networks.compact_mdtn.aligner import Aligner
from spritewright_train.networks.compact_mdtn.fields import bold, resized, shrunk, warped
from spritewright_train.networks.compact_mdtn.matcher import SIDE, Match, Matcher
from spritewright_train.networks.compact_mdtn.painter import Painter


class Translation(NamedTuple):
    picture: Tensor  # premultiplied planes
    match: Match
    flows: list[Tensor]  # from each merge layer, at a quarter of its size
    trust: Tensor  # the logit that `borrowed` is right
    borrowed: Tensor  # the reference, laid over the sketch


class CompactMDTN(nn.Module):
    """Without `skips`, only the bottleneck sees the sketch; without `styles`, the reference."""

    def __init__(self, width: int, skips: bool = True, styles: bool = True) -> None:
        super().__init__()
        self.skips, self.styles = skips, styles
        self.matcher = Matcher(width, skips, styles)
        self.aligner, self.painter = Aligner(width), Painter(width // 3)

    def forward(self, planes: Tensor) -> Tensor:
        """As exported, at any size: the picture, and how well the reference fitted."""
        result = self.translate(planes, finer=True)
        return torch.cat([result.picture, result.trust.sigmoid()], 1)

    def translate(self, planes: Tensor, finer: bool = False) -> Translation:
        """`planes` are the core's. The aligner knows no scale, so `finer` can use it on more."""
        sketch, regions, reference = planes.split([2, 1, 5], 1)
        levels = [(sketch, reference)]
        for size in (2 * SIDE, SIDE) if finer else (SIDE,):
            levels.insert(0, (shrunk(levels[0][0], size), shrunk(levels[0][1], size)))
        levels = [(_bolder(lines, 0), _bolder(style, 4)) for lines, style in levels]
        levels = [levels[0], *(levels if finer else levels[:1])]
        match = self.matcher(*levels[0])
        flows, sureness = [match.flow], match.sureness
        for lines, style in levels:
            flow, trust = self.aligner(
                lines * self.skips, style * self.styles, flows[-1].detach(), sureness.detach()
            )
            flows.append(flow)
        if not self.styles:
            reference = resized(functional.avg_pool2d(levels[0][1], 8), reference)
        borrowed, trust = warped(reference, flows[-1].detach()), resized(trust, planes)
        if not self.skips:
            sketch, regions = sketch.new_tensor([0, 1])[:, None, None] + 0 * sketch, 0 * regions
        picture = self.painter(sketch, regions, borrowed, trust.detach().sigmoid())
        return Translation(picture, match, flows, trust, borrowed[:, :4])


def _bolder(planes: Tensor, ink: int) -> Tensor:
    return torch.cat([planes[:, :ink], bold(planes[:, ink : ink + 1]), planes[:, ink + 1 :]], 1)
