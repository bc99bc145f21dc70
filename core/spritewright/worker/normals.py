"""Turns a render's normals into a sprite's normal map."""

import numpy as np

from spritewright.arrays import Floats, Rgba
from spritewright.grid.neighbours import NO_WRAP, padded, windows

_FACING = np.array([0, 0, 1], np.float32)
_NOTHING = 0.02
"""Eight bits cannot hold a zero, so where no surface is, a normal is up to this long."""


def normal_map(render: Rgba, to_camera: Floats, sprite: Rgba) -> Rgba:
    """One normal for each cell of `sprite`, under its alpha: red to the right, green up.

    `render` covers the same cells with whole pixels, and holds the world's normals as (n + 1) / 2.
    """
    height, width = sprite.shape[:2]
    in_cells = render[..., :3].reshape(height, len(render) // height, width, -1, 3)
    normals = (in_cells.mean(axis=(1, 3), dtype=np.float32) / 127.5 - 1) @ to_camera.T
    normals *= _lengths(normals) > _NOTHING
    # An outer outline lies where nothing was rendered, so it leans as its neighbours do.
    beside = windows(padded(normals, 1, NO_WRAP), 3, np.add)
    normals = np.where(_lengths(normals), normals, beside)
    normals = np.where(_lengths(normals) * sprite[..., 3:], normals, _FACING)
    levels = np.rint((normals / _lengths(normals) + 1) * 127.5).astype(np.uint8)
    return np.dstack([levels, sprite[..., 3]])


def _lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return lengths
