"""What can be asked of a simplified sprite, for which no target exists.

`odds` are the chooser's, and `art` and `smooth` are premultiplied planes: the sprite that those
odds blend, and its source at 4 pixels a cell.
"""

import torch
from torch import Tensor
from torch.nn import functional

from spritewright.grid.samples import SIDE
from spritewright_train.losses.perceptual import PerceptualLoss

_SIDES, _CORNERS = [1, 3, 5, 7], [0, 2, 6, 8]  # among a choice's links
_UNNOTICED = 0.05
_FAINTEST = 0.12  # the contrast from which a mark is a feature


def unlike_loss(viewer: PerceptualLoss, art: Tensor, smooth: Tensor, paper: Tensor) -> Tensor:
    """How differently a frozen network sees the two, from its second stage on."""
    squares = functional.interpolate(art, scale_factor=SIDE)
    squares = functional.avg_pool2d(squares, 3, 1, 1, count_include_pad=False)
    # Mostly square cells: shown smoothly enlarged, a sprite would gain by being soft.
    shown = 0.7 * squares + 0.3 * functional.interpolate(art, scale_factor=SIDE, mode="bicubic")

    def seen(planes: Tensor) -> list[Tensor]:
        opaque = functional.pad(
            planes[:, :3] + paper * (1 - planes[:, 3:]), (0,) * 5 + (1,), value=1
        )
        stages = list(viewer.features(opaque.contiguous(memory_format=torch.channels_last)))
        return [functional.normalize(stage.float(), eps=1e-2) for stage in stages[1:]]

    with torch.no_grad():
        wanted = seen(smooth)
    pairs = zip(seen(shown), wanted, strict=True)
    return torch.stack([(made - true).square().sum(1).mean() for made, true in pairs]).sum()


def tidiness(odds: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
    """For each choice: the sides that it would share with another colour, and being alone."""
    beside = functional.pad(odds, (0, 1))[links]
    alone = (1 - beside[:, _SIDES + _CORNERS]).prod(1)
    return odds * (1 - beside[:, _SIDES]).sum(1), odds * alone


def clogging(art: Tensor, smooth: Tensor) -> Tensor:
    """How much darker than its source the sprite has become, seen from three cells away."""
    darker = functional.avg_pool2d(_light(smooth), SIDE) - _light(art)
    return (_blurred(darker, 3) - _UNNOTICED).relu().mean()


def features_in(smooth: Tensor) -> Tensor:
    """(batch, 1, 4 rows, 4 columns): how far a pupil or a mouth stands out, darker if positive.

    A feature is a mark up to two cells wide, with calm around it. In a crowd of marks none is one.
    """
    light = _light(smooth)
    mark = _blurred(light, 3 * SIDE + 1) - _blurred(light, 3)
    clutter = _blurred(mark.square(), 5 * SIDE + 1).sqrt()
    peaks = mark.abs() >= 0.8 * functional.max_pool2d(mark.abs(), SIDE + 1, 1, SIDE // 2)
    inside = _blurred(smooth[:, 3:], 2 * SIDE + 1) > 0.97
    return mark * (mark.abs() > _FAINTEST) * (mark.abs() > 1.9 * clutter) * peaks * inside


def lost_features(art: Tensor, features: Tensor) -> Tensor:
    """A cell within half a cell of each feature should stand out as much, and the same way."""
    light = _light(art)
    mark = functional.interpolate(_blurred(light, 3) - light, scale_factor=SIDE)
    darkest, lightest = (functional.max_pool2d(m, SIDE - 1, 1, 1) for m in (mark, -mark))
    shown = torch.where(features > 0, darkest, lightest)
    return ((features.abs() - shown).relu() * (features != 0)).mean()


def _light(planes: Tensor) -> Tensor:
    shares = planes.new_tensor([0.3, 0.55, 0.15, -0.5])[:, None, None]
    return (planes * shares).sum(1, keepdim=True)


def _blurred(planes: Tensor, side: int) -> Tensor:
    for window in ((side, 1), (1, side)):
        reach = [length // 2 for length in window]
        planes = functional.avg_pool2d(planes, window, 1, reach, count_include_pad=False)
    return planes
