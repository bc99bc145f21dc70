"""`pixelize`'s stages, and the `Pixelizer` that composes them."""

from spritewright.pixelizer.composition import SAMPLED_FRAMES, Drawn, PixelArt, Pixelizer

__all__ = ["SAMPLED_FRAMES", "Drawn", "PixelArt", "Pixelizer"]
