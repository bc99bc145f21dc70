"""Foresees which work will run on the GPU, from the rules and the sources' headers."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from spritewright.errors import SpritewrightError
from spritewright.formats.animated import read_animation
from spritewright.formats.read import bitmap_size
from spritewright.grid.layout import lay_out
from spritewright.models.runtime import load_model
from spritewright.options import PixelizeOptions
from spritewright.pixelizer.networks import load_pixelizer
from spritewright_pipeline.rules.recipe import Recipe


def takes_gpu(recipe: Recipe, paths: Sequence[Path]) -> bool:
    """For a picture, an animation or a sequence's frames, if CUDA works. No network is opened.

    A job that stays on the CPU is given the very model that `device = "cpu"` gets.
    """
    options = recipe.options
    with suppress(SpritewrightError):  # Converting it will give the reason.
        if recipe.coloring:
            folder, device = recipe.coloring.options.model_folder, recipe.coloring.options.device
            if load_model("colorize", folder, device) is not load_model("colorize", folder, "cpu"):
                return True
        on_cpu = load_pixelizer(options.updated({"device": "cpu"}), 0)
        return load_pixelizer(options, _cells(paths, options)) is not on_cpu
    return False


def _cells(paths: Sequence[Path], options: PixelizeOptions) -> int:
    """In all frames; 0 where the header does not tell."""
    if not (size := bitmap_size(paths[0])):
        return 0
    width, height = lay_out(*size, options).size
    return width * height * len(read_animation(paths[0]) or paths)
