"""Between the core's samples and pictures at 4 pixels a cell, so that gradients can pass."""

import torch
from torch import Tensor
from torch.nn import functional

from spritewright.grid.samples import SIDE
from spritewright_train.networks.csenc import to_grey

_FAINTEST_LINE = 0.15  # on grey's scale of -1 to 1


def averages(samples: Tensor) -> Tensor:
    """The pictures, in straight RGBA, that a batch of samples holds."""
    blocks: Tensor = samples[..., : SIDE**2, :].unflatten(3, (SIDE, SIDE))
    return blocks.transpose(2, 3).flatten(3, 4).flatten(1, 2)


def to_samples(planes: Tensor) -> Tensor:
    """As the core's `sample_cells` at cell 4, but unrounded."""
    pixels = functional.pixel_unshuffle(planes, SIDE).unflatten(1, (4, SIDE**2))
    grey = functional.pixel_unshuffle(to_grey(planes), SIDE)[:, None]
    clear = 1 - pixels[:, 3:]
    darkest, lightest = (grey + clear).argmin(2, True), (grey - clear).argmax(2, True)
    extremes = [pixels.take_along_dim(index, 2) for index in (darkest, lightest)]
    colors, alpha = torch.cat([pixels, *extremes], 2).split(3, 1)
    return 255 * torch.cat([colors / alpha.clamp(min=1e-2), alpha], 1).permute(0, 3, 4, 2, 1)


def line_cells(planes: Tensor) -> Tensor:
    """(batch, 1, rows, columns): the cells that hold some of a line or dot under a cell wide."""
    grey = to_grey(planes)
    return functional.max_pool2d(closed(grey) + closed(-grey), SIDE) > _FAINTEST_LINE


def closed(grey: Tensor) -> Tensor:
    """`grey` with its dark lines and dots filled in, up to a cell wide."""

    def grown(values: Tensor) -> Tensor:
        return functional.max_pool2d(values, SIDE + 1, 1, SIDE // 2)

    return -grown(-grown(grey))
