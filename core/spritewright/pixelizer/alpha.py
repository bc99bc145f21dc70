"""Decides which cells are opaque, which clear, and which stay translucent."""

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Mask, Rgba
from spritewright.color.codes import packed, unpacked
from spritewright.grid.neighbours import broad, grown
from spritewright.options.pixelize import Alpha
from spritewright.pixelizer.cells import Cells

# Cut-outs and generated pictures stray this far from opaque and from clear.
_NEARLY_OPAQUE = 240
_NEARLY_CLEAR = 10


def settle_alpha(cells: Cells, mode: Alpha) -> Rgba:
    """The drawn cells with their final alpha. Clear cells are all zero."""
    source, drawn = cells.means[..., 3], cells.drawn[..., 3]
    if source.min() == 255 and drawn.min() == 255:
        return cells.drawn
    alpha = np.where(source == 255, source, np.minimum(drawn, cells.peak_alpha))
    # No edge of such art was blurred, so all its translucency was meant.
    enlarged_pixel_art = cells.was_enlarged or (cells.copied and cells.step > 1)
    if mode == "hard":
        alpha = _hard(alpha)
    elif mode == "auto" and not enlarged_pixel_art:
        veils = _veils(cells, alpha)
        alpha = np.where(veils, alpha, _cut(alpha, 128)) if veils.any() else _hard(alpha)
    pixels = unpacked(packed(cells.drawn) * (alpha > 0))
    pixels[..., 3] = alpha
    return pixels


def _hard(alpha: NDArray[np.uint8]) -> NDArray[np.uint8]:
    # A picture that is faint all over, such as a puff of smoke, keeps its denser half.
    densest = int(alpha.max())
    return _cut(alpha, 128 if densest >= 128 else max(densest // 2, _NEARLY_CLEAR))


def _cut(alpha: NDArray[np.uint8], threshold: int) -> NDArray[np.uint8]:
    return (alpha >= threshold) * np.uint8(255)


def _veils(cells: Cells, alpha: NDArray[np.uint8]) -> Mask:
    """The cells that are translucent because the artist made them so, not by lying on an edge."""
    solid = cells.peak_alpha >= _NEARLY_OPAQUE
    sheer = ~solid & (alpha >= _NEARLY_CLEAR)
    # Small wisps count too, if they fill their cells and are no fringe of something solid.
    filled = cells.means[..., 3] > cells.peak_alpha // 2
    wisps = sheer & filled & ~grown(solid, 2, cells.wraps)
    veils = broad(sheer, 3, cells.wraps) | wisps
    # A flat shadow goes on where little of it shows, as under a figure's feet.
    even = cells.peak_alpha[veils & (cells.means[..., 3] == cells.peak_alpha)]
    if even.size:
        veils |= sheer & (cells.peak_alpha == np.bincount(even).argmax())
    if cells.is_trimmed:
        # A shadow that decided where the picture ends stays, however thin, or it leaves a margin.
        for side in (np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]):
            if not solid[side].any():
                veils |= sheer & (cells.peak_alpha == cells.peak_alpha[side].max())
    # Where a veil meets something solid, a cell too faint to be opaque stays with the veil.
    return grown(veils, 1, cells.wraps) & (sheer | solid & (alpha < 128))
