"""`pixelize`'s stages, and the `Pixelizer` and `Animator` that compose them."""

from spritewright.options import PixelizeOptions
from spritewright.pixelizer.animator import SAMPLED_FRAMES, Animator
from spritewright.pixelizer.composition import PixelArt, Pixelizer
from spritewright.pixelizer.drawing import Drawn

__all__ = ["SAMPLED_FRAMES", "Animator", "Drawn", "PixelArt", "Pixelizer", "make_pixelizer"]


def make_pixelizer(options: PixelizeOptions, snap: bool) -> Pixelizer:
    """With `snap`, one that finds the grid. It is loaded late, so `pixelize` does not wait."""
    if not snap:
        return Pixelizer(options)
    from spritewright.pixelizer.snapper import snapper

    return snapper(options)
