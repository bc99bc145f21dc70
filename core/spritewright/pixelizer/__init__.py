"""`pixelize`'s stages, and the `Pixelizer` and `Animator` that compose them."""

from spritewright.pixelizer.animator import SAMPLED_FRAMES, Animator
from spritewright.pixelizer.composition import PixelArt, Pixelizer
from spritewright.pixelizer.drawing import Drawn

__all__ = ["SAMPLED_FRAMES", "Animator", "Drawn", "PixelArt", "Pixelizer"]
