"""Tells by its pixels which removed sprite a new one is, when it was renamed and perhaps edited."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.read import read_image

Frames = Sequence[Rgba]

_SIDE, _MOST_FRAMES, _MOST_COMPARED = 16, 8, 16
_SAME_CELL = 24  # levels of 255
_SAME_SPRITE = 0.8  # of the visible cells: other poses and recolourings agree in fewer


def read_sprites(picture: Path) -> dict[str, Frames]:
    """A sheet's sprites, by the JSON beside it, or a still under "". Empty if it is unreadable."""
    with suppress(SpritewrightError, OSError, ValueError, LookupError, TypeError):
        pixels, layout = read_image(picture), picture.with_suffix(".json")
        if not layout.exists():
            return {"": [pixels]}
        data, frames = json.loads(layout.read_bytes()), {}
        for key, frame in data["frames"].items():
            box, kept, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
            frames[key] = np.zeros((size["h"], size["w"], 4), np.uint8)
            part = pixels[box["y"] :, box["x"] :][: box["h"], : box["w"]]
            frames[key][kept["y"] :, kept["x"] :][: box["h"], : box["w"]] = part
        animations = data["animations"].items()
        sprites: dict[str, Frames] = {
            name: [frames.pop(key) for key in keys] for name, keys in animations
        }
        return sprites | {name: [still] for name, still in frames.items()}
    return {}


def hash_frames(frames: Frames) -> str:
    digest = hashlib.sha256(repr(frames[0].shape).encode())
    for frame in frames:
        digest.update(frame.tobytes())
    return digest.hexdigest()[:32]


def pair_equal(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """Old names to new ones, given their hashes. Among equal sprites, the likest names pair."""
    by_hash: dict[str, list[str]] = {}
    for name, digest in new.items():
        by_hash.setdefault(digest, []).append(name)
    return _best_pairs([(1, a, b) for a, digest in old.items() for b in by_hash.get(digest, ())])


def pair_alike(old: Mapping[str, Frames], new: Mapping[str, Frames]) -> dict[str, str]:
    """Old names to new ones, where most of the picture is the same."""
    if not (old and new):
        return {}
    names, before = list(old), [_thumbnails(frames) for frames in old.values()]
    means, scores = np.array([each.mean((0, 1, 2)) for each in before]), []
    for name, frames in new.items():
        after = _thumbnails(frames)
        # Comparing every pair would take minutes when thousands come and go at once.
        gaps = np.abs(means - after.mean((0, 1, 2))).sum(1)
        for index in np.argsort(gaps, kind="stable")[:_MOST_COMPARED]:
            if (score := _agreement(before[index], after)) >= _SAME_SPRITE:
                scores.append((score, names[index], name))
    return _best_pairs(scores)


def _best_pairs(scores: list[tuple[float, str, str]]) -> dict[str, str]:
    pairs, taken = dict[str, str](), set[str]()
    ranked = ((score, SequenceMatcher(None, a, b).ratio(), a, b) for score, a, b in scores)
    for *_, old, new in sorted(ranked, reverse=True):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def _thumbnails(frames: Frames) -> NDArray[np.int16]:
    """(frames, 2, cells, RGBA), whole and trimmed: an edit may change the canvas or the outline."""
    views = []
    for frame in frames[:: -(-len(frames) // _MOST_FRAMES)]:
        image = Image.fromarray(frame).convert("RGBa")
        parts = image, image.crop(image.getbbox())
        views.append(
            [part.resize((_SIDE, _SIDE), Image.Resampling.BOX).tobytes() for part in parts]
        )
    data = np.frombuffer(b"".join(view for pair in views for view in pair), np.uint8)
    return data.reshape(len(views), 2, -1, 4).astype(np.int16)


def _agreement(first: NDArray[np.int16], second: NDArray[np.int16]) -> float:
    """The share of visible cells that agree, with each frame held against its likest."""
    visible = (first[:, None, ..., 3] > 0) | (second[..., 3] > 0)
    agree = visible & (np.abs(first[:, None] - second).max(-1) <= _SAME_CELL)
    shares = (agree.sum(-1) / np.maximum(visible.sum(-1), 1)).max(-1)
    return float(shares.max(0).mean() + shares.max(1).mean()) / 2
