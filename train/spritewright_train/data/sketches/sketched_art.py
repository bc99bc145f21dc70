"""Figures from any folders of illustrations, each with its four key-density sketches."""

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.color.alpha import premultiplied
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.basic import busy_crop
from spritewright_train.data.cache import cached
from spritewright_train.data.sketches.key_sketches import key_sketches
from spritewright_train.data.smooth_art import illustrations, read_smooth
from spritewright_train.lessons.lesson import Settings

_MARGIN = 4
_LARGE = 1.5  # times the figure's side: what is read, so that trimming leaves enough


class SketchedArt:
    """`count` squares of `side` pixels. A figure fills from half of one to all of it."""

    def __init__(self, settings: Settings, count: int, side: int) -> None:
        art = illustrations(settings)

        def sketched(index: int) -> Rgba:
            figure = _figure(art, side, np.random.default_rng([settings.seed, index]))
            return np.dstack([premultiplied(figure), key_sketches(figure)])

        key = art.fingerprint, count, side, settings.seed
        self._squares = cached(
            settings.cache, "sketched", key, count, lambda: map(sketched, range(count))
        )

    def choose(self, rng: np.random.Generator) -> Rgba:
        """A figure, trimmed: premultiplied RGBA, and then the ink of each key."""
        square = self._squares[rng.integers(len(self._squares))]
        rows, columns = (np.flatnonzero(square[..., 3].any(axis)) for axis in (1, 0))
        if not len(rows):
            return np.array(square)
        top, left = max(rows[0] - _MARGIN, 0), max(columns[0] - _MARGIN, 0)
        return np.array(square[top : rows[-1] + _MARGIN + 1, left : columns[-1] + _MARGIN + 1])


def _figure(art: ArtFolders, side: int, rng: np.random.Generator) -> Rgba:
    # By source alone, a few hundred faces would be a quarter of all the shapes.
    path = art.choose(rng) if rng.random() < 0.5 else art.files[rng.integers(len(art.files))]
    longest = round((side - 2 * _MARGIN) * 0.5 ** rng.random())
    pixels = read_smooth(path, round(longest * _LARGE))
    if pixels[..., 3].min() == 255 and rng.random() < 0.8:  # part of a page or of a photograph
        pixels = read_smooth(path, round(side * rng.uniform(2, 5)))
        return busy_crop(pixels, side, rng)
    figure = Image.fromarray(pixels)
    figure = figure.crop(figure.getbbox())
    zoom = min(longest / max(figure.size), _LARGE)
    size = max(1, round(figure.width * zoom)), max(1, round(figure.height * zoom))
    square = Image.new("RGBA", (side, side))
    square.paste(figure.resize(size, Image.Resampling.BICUBIC), (_MARGIN, _MARGIN))
    return np.array(square)
