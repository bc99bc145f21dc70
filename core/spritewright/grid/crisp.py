"""Tells true pixel art from a picture that was drawn, resized or compressed smoothly."""

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.alpha import premultiplied
from spritewright.color.codes import unpacked, visible

_MOST_COLORS = 192  # a quantised photograph fills its 256
_FEW_COLORS, _SPRITE_COLORS, _SPRITE_SIDE = 16, 64, 64
_MOST_ALPHAS = 8
_MOST_BLENDS = 0.2
_MOST_ROWS = 128


def is_crisp(image: Rgba) -> bool:
    """Whether it has few colours, and those at its edges are no mixtures of their neighbours."""
    rows = unpacked(visible(image[:: 1 + len(image) // _MOST_ROWS]))
    colors = Image.fromarray(rows).getcolors(_MOST_COLORS)
    if colors is None or np.count_nonzero(np.bincount(rows[..., 3].ravel())) > _MOST_ALPHAS:
        return False
    # An artist's ramp of greys looks blended too.
    few = _SPRITE_COLORS if max(image.shape[:2]) <= _SPRITE_SIDE else _FEW_COLORS
    return len(colors) <= few or _blended_share(rows) < _MOST_BLENDS


def is_continuous(cells: Rgba) -> bool:
    """Whether cells run on into each other as a photograph's pixels do, with few hard steps."""
    colors = premultiplied(cells)
    onward, hard, changed = 0.0, 0, 0
    for rows in (colors, colors.swapaxes(0, 1)):
        steps = np.diff(rows[:: 1 + len(rows) // _MOST_ROWS].astype(np.float32), axis=1)
        sizes = np.abs(steps)
        roots = np.sign(steps) * np.sqrt(np.maximum(sizes - 2, 0))
        # In pixel art a step is more often followed by one back than by another the same way.
        onward += float((roots[:, 1:] * roots[:, :-1]).sum() - 0.05 * np.square(roots).sum())
        largest = sizes.max(axis=2)
        hard, changed = hard + int((largest > 24).sum()), changed + int((largest > 4).sum())
    return onward > 0 and hard < changed / 2


def _blended_share(rows: Rgba) -> float:
    """Of the changes along the rows, those that are faint or lead straight on to the next."""
    codes = visible(rows)
    y, x = np.nonzero(codes[:, 1:-1] != codes[:, :-2])
    before, here, after = (rows[y, x + shift].astype(np.float32) for shift in range(3))
    first, second = here - before, after - here
    lengths = np.square(first).sum(1), np.square(second).sum(1)
    is_straight = (first * second).sum(1) > 0.998 * np.sqrt(lengths[0] * lengths[1])
    return float(np.count_nonzero(is_straight | (lengths[0] <= 12)) / max(len(x), 1))
