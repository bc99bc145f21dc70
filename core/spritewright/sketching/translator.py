"""Runs an MDTN, which paints each pixel: the `paper` preset's, or one from version 0.2.0."""

from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from spritewright.arrays import Floats, Ink, Mask, Rgba
from spritewright.models.runtime import Model
from spritewright.models.sketches import reference_fit, run_mdtn
from spritewright.sketching.canvas import SMALLEST, Canvas
from spritewright.sketching.lines import trace
from spritewright.sketching.page import RIM, close_at_edges
from spritewright.sketching.planes import FAINTEST_LINE, reference_planes, sketch_planes

_SHARES = 1, 0.7, 0.5, 0.33
_GOOD_FIT = 0.4
_HAZE = 0.08  # alpha this near to 0 or 1 is the network's doubt, and no translucency


class _View(NamedTuple):
    """How MDTN is shown the reference."""

    share: float  # of its height, from the top
    mirrored: bool


class Translator:
    """Paints any number of sketches like one figure. Safe to use from several threads."""

    def __init__(self, figure: Rgba, mdsg: Model, mdtn: Model) -> None:
        shape = figure[..., 3] > figure[..., 3].max() // 8
        self._mdtn, self._is_scene = mdtn, bool(shape.all())
        # Not a method's cache: that cycle would keep each call's planes until a full collection.
        planes = partial(_reference_planes, Image.fromarray(figure).convert("RGBa"), shape, mdsg)
        self._planes = lru_cache(maxsize=8)(planes)

    def paint(self, ink: Ink) -> Rgba:
        """The figure alone, at the size of `ink`, which has some lines."""
        return np.array(self._painted(close_at_edges(ink, self._is_scene)))[RIM:-RIM, RIM:-RIM]

    def _painted(self, ink: Ink) -> Image.Image:
        canvas, lines = Canvas.around(ink > min(FAINTEST_LINE, ink.max() - 1)), Image.fromarray(ink)
        laid = canvas.lay(lines)
        planes = run_mdtn(self._mdtn, self._beside(_planes_of(laid), self._best_view(laid)))
        alpha = ((planes[3] - _HAZE) / (1 - 2 * _HAZE)).clip(0, 1)
        planes = np.concatenate([planes[:3] * (alpha / np.maximum(planes[3], 1e-3)), alpha[None]])
        pixels = (np.moveaxis(planes, 0, 2) * 255 + 0.5).clip(0, 255).astype(np.uint8)
        painted = Image.frombytes("RGBa", laid.size, pixels.tobytes())
        return canvas.lift(painted, lines.size).convert("RGBA")

    def _best_view(self, lines: Image.Image) -> _View:
        """Tried at the smallest size. Only a sketch that fits poorly is tried as a portrait."""
        small = _planes_of(lines.resize((SMALLEST, SMALLEST), Image.Resampling.HAMMING))
        fits: dict[_View, float] = {}
        for share, mirrored in product(_SHARES, (False, True)):
            if len(fits) == 2 and max(fits.values()) > _GOOD_FIT:
                break
            fit_map = reference_fit(self._mdtn, self._beside(small, _View(share, mirrored)))
            if fit_map is None:
                return _View(1, False)
            fit = np.average(fit_map, weights=small[0] + 1e-6)
            # Any view but the plain one must fit clearly better, so that a tie is no toss-up.
            fits[_View(share, mirrored)] = float(fit) * (1 - 0.03 * mirrored - 0.1 * (share < 1))
        return max(fits, key=fits.__getitem__)

    def _beside(self, sketch: Floats, view: _View) -> Floats:
        """MDTN's input: the sketch's planes, and those of the reference in that view."""
        reference = self._planes(sketch.shape[1], view.share)[..., :: -1 if view.mirrored else 1]
        return np.concatenate([sketch, reference])


def _reference_planes(
    figure: Image.Image, shape: Mask, mdsg: Model, side: int, share: float
) -> Floats:
    rows = np.flatnonzero(shape.any(1))
    bottom = int(rows[0]) + 1 + round(share * np.ptp(rows))
    top = figure.crop((0, 0, figure.width, bottom))
    pixels = np.asarray(Canvas.around(shape[:bottom], side).lay(top))
    return reference_planes(pixels, trace(pixels, 1, mdsg))


def _planes_of(lines: Image.Image) -> Floats:
    """Bolder if need be: shrinking thins a line until regions would leak through it."""
    ink = np.asarray(lines)
    usual = np.quantile(ink[ink > 8], 0.8) if ink.max() > 8 else 255
    return sketch_planes((ink * max(1, 230 / usual)).clip(0, 255).astype(np.uint8))
