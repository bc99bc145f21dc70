"""How much an animation flickers when it is sketched, coloured again and pixelized."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

import spritewright
from spritewright.arrays import Mask, Rgba
from spritewright.color.codes import visible
from spritewright.formats.read import read_image, to_rgba

_FRAMES, _CELL = 10, 4


def flicker(paths: list[Path], density: float, model: Path | None) -> float:
    """The percentage that change, of the cells whose picture, sketch and true sprite do not."""
    frames = [Image.fromarray(read_image(path)) for path in paths[1:][:_FRAMES]]
    if len(frames) < 2:
        return float("nan")
    sketches = [spritewright.sketch(frame, density=density) for frame in frames]
    coloured = spritewright.colorize_frames(
        sketches, reference=frames[0], transparent=True, model=model
    )
    true, made = (_stack(spritewright.pixelize_frames(f, cell=_CELL)) for f in (frames, coloured))
    still = ~_changes(true) & (true[1:, ..., 3] > 0)
    for pictures in (frames, sketches):
        still &= ~_in_cells(_changes(_stack(pictures)), still.shape)
    return 100 * float(_changes(made)[still].sum() / max(1, still.sum()))


def _stack(frames: Sequence[Image.Image]) -> Rgba:
    return np.stack([to_rgba(frame) for frame in frames])


def _changes(frames: Rgba) -> Mask:
    codes = visible(frames)
    return np.asarray(codes[1:] != codes[:-1])


def _in_cells(pixels: Mask, shape: tuple[int, ...]) -> Mask:
    for axis in (1, 2):
        pixels = np.logical_or.reduceat(pixels, np.arange(shape[axis]) * _CELL, axis)
    return pixels
