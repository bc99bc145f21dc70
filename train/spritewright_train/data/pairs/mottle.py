"""Makes a flat pair look painted. Without it, texture beside a straight edge frays that edge."""

import cv2
import numpy as np

from spritewright.arrays import Floats
from spritewright.grid.samples import SIDE


def mottle(samples: np.ndarray, target: Floats, rng: np.random.Generator) -> None:
    """Change one pair in place: broad patches reach the target too, and fine grain does not.

    `samples` are the core's; `target` is (drawings, 4, rows, columns), premultiplied.
    """
    cells = len(samples)
    patches = _field(cells, rng.uniform(0.9, 3), rng) * rng.uniform(0.04, 0.16)
    changes = patches + _field(cells, rng.uniform(0.3, 0.7), rng) * rng.uniform(0, 0.06)
    means = patches.mean(2)
    changes = np.concatenate([changes, means[..., None].repeat(samples.shape[2] - SIDE**2, 2)], 2)
    # One colour of the picture stays flat, as a page's margin does. Blends change in proportion.
    spared = samples[rng.integers(cells), rng.integers(cells), 0, :3] / np.float32(255)
    axis = rng.standard_normal(3, np.float32) * 0.7 + 0.6
    tint = rng.uniform(0.6, 1.2, 3).astype(np.float32)
    colors, alpha = samples[..., :3].astype(np.float32), target[:, 3]
    shifts = (colors @ axis - 255 * (spared @ axis)) * changes
    samples[..., :3] = (colors + shifts[..., None] * tint + 0.5).clip(0, 255)
    shifts = (np.einsum("dcyx,c->dyx", target[:, :3], axis) - alpha * (spared @ axis)) * means
    target[:, :3] = (target[:, :3] + shifts[:, None] * tint[:, None, None]).clip(0, alpha[:, None])


def _field(cells: int, scale: float, rng: np.random.Generator) -> Floats:
    """Noise that changes over about `scale` cells, for each sample of each cell."""
    knots = [max(2, round(cells / scale * stretch)) for stretch in rng.uniform(0.5, 1, 2)]
    field = cv2.resize(rng.standard_normal(knots, np.float32), (cells * SIDE,) * 2)
    return np.asarray(
        field.reshape(cells, SIDE, cells, SIDE).swapaxes(1, 2).reshape(cells, cells, -1)
    )
