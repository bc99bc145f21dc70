"""The user's job: one frame of an animation is the sketch, and another, mirrored, the reference."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage.color import deltaE_cie76, rgb2lab

import spritewright
from spritewright.arrays import Rgba
from spritewright.formats.read import read_image
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.basic import flattened
from spritewright_train.evaluation.flicker import flicker
from spritewright_train.evaluation.translation import recoloured

_FRAMES = 8  # of each animation


def pose_pairs(paths: list[Path]) -> Iterator[tuple[Rgba, Rgba]]:
    """Some of an animation's frames, each with the one that differs most from it, mirrored."""
    frames = [read_image(path) for path in paths]
    seen = np.stack([flattened(frame) for frame in frames]).astype(np.int16)
    for index in range(0, len(frames), -(-len(frames) // _FRAMES)):
        other = frames[np.abs(seen - seen[index]).sum((1, 2, 3)).argmax()]
        yield frames[index], np.ascontiguousarray(other[:, ::-1])


def pose_errors(
    folders: Sequence[Path], density: float, model: Path | None
) -> dict[str, dict[str, float]]:
    """For each animation: CIE76 in the figure, beside two baselines; colour outside; flicker."""
    table = {}
    for paths in ArtFolders(folders).sources:
        rows = [_errors(*pair, density, model) for pair in pose_pairs(paths)]
        table[paths[0].parent.name] = _means(rows) | {"Flicker, %": flicker(paths, density, model)}
    return table | {"Mean": _means(list(table.values()))}


def _errors(frame: Rgba, reference: Rgba, density: float, model: Path | None) -> dict[str, float]:
    """Colours are compared between the sketch's lines, which the frame does not have."""
    inside, made = frame[..., 3] > 127, recoloured(frame, reference, density, model)
    paper = inside & (np.array(spritewright.sketch(frame, density=density))[..., 0] > 200)
    mean = np.full_like(frame, reference[reference[..., 3] > 127].mean(0).round())
    true = rgb2lab(flattened(frame)[..., :3])
    errors = {
        name: float(deltaE_cie76(true, rgb2lab(flattened(result)[..., :3]))[paper].mean())
        for name, result in (("colorize", made), ("Mean colour", mean), ("Reference", reference))
    }
    spilt = (made[..., 3] > 127) & ~ndimage.binary_dilation(frame[..., 3] > 0)
    return errors | {"Spilt, % of the figure": 100 * spilt.sum() / inside.sum()}


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
