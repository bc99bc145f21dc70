"""MDTN's step: a sketch, coloured like a reference."""

import functools

import numpy as np
from PIL import Image

from spritewright.arrays import Floats, Ink, Rgba
from spritewright.errors import SpritewrightError
from spritewright.models.runtime import Model
from spritewright.stages.sketch.backdrop import backdrop_color, cut_out
from spritewright.stages.sketch.canvas import SMALLEST, Canvas
from spritewright.stages.sketch.enlarge import enlarged
from spritewright.stages.sketch.ink import has_fills, read_ink
from spritewright.stages.sketch.lines import draw_lines, trace
from spritewright.stages.sketch.planes import FAINTEST_LINE, reference_planes, sketch_planes

_BLOCKED_IN = 0.85  # the density at which a sketch with filled areas is traced
_MIRROR_MARGIN = 1.03  # the mirrored reference must fit this much better, so a tie is no toss-up
_HAZE = 0.08  # alpha this near to 0 or 1 is the network's doubt, and no translucency
_RIM = 2


class Colorist:
    """Colours any number of sketches like one reference. Safe to use from several threads."""

    def __init__(self, reference: Rgba, mdsg: Model, mdtn: Model) -> None:
        figure = cut_out(reference)
        if not figure[..., 3].any():
            raise SpritewrightError("The reference is wholly transparent: give a coloured picture.")
        self._figure, self._mdsg, self._mdtn = Image.fromarray(figure).convert("RGBa"), mdsg, mdtn
        self._shape = figure[..., 3] > figure[..., 3].max() // 8
        self._is_scene = bool(self._shape.all())
        backdrop = backdrop_color(reference)
        self._backdrop = "white" if backdrop is None else tuple(backdrop.tolist())
        self._planes = functools.lru_cache(maxsize=4)(self._reference_planes)

    def paint(self, sketch: Rgba, transparent: bool) -> Rgba:
        """A picture of the sketch's size: the figure alone, or on the reference's backdrop."""
        filled = has_fills(sketch)
        ink = draw_lines(sketch, _BLOCKED_IN, self._mdsg) if filled else read_ink(sketch)
        size, outline = (ink.shape[1], ink.shape[0]), self._closed(ink)
        picture = (
            self._painted(outline) if outline.any() else Image.new("RGBA", outline.shape[::-1])
        )
        picture = picture.crop((_RIM, _RIM, size[0] + _RIM, size[1] + _RIM))
        if not transparent:
            picture = Image.alpha_composite(Image.new("RGBA", size, self._backdrop), picture)
        return np.array(picture)

    def _closed(self, ink: Ink) -> Ink:
        """`ink` in a rim, where a line closes each side on which the figure runs off the page."""
        closed = np.pad(ink, _RIM, constant_values=255 * self._is_scene)
        for turns in range(4):
            side = np.rot90(closed, turns)
            ends = np.flatnonzero(side[_RIM : _RIM + 2].max(0) > FAINTEST_LINE)
            if len(ends):
                side[:_RIM, ends[0] : ends[-1] + 1] = 255
        return closed

    def _painted(self, ink: Ink) -> Image.Image:
        canvas, lines = Canvas.around(ink > min(FAINTEST_LINE, ink.max() - 1)), Image.fromarray(ink)
        laid = canvas.lay(lines)
        planes = self._run(laid, self._is_mirrored(laid))[:4]
        alpha = ((planes[3] - _HAZE) / (1 - 2 * _HAZE)).clip(0, 1)
        planes = np.concatenate([planes[:3] * (alpha / np.maximum(planes[3], 1e-3)), alpha[None]])
        if canvas.zoom < 1:
            return enlarged(planes, laid, lines, canvas).convert("RGBA")
        pixels = (np.moveaxis(planes, 0, 2) * 255 + 0.5).clip(0, 255).astype(np.uint8)
        painted = Image.frombytes("RGBa", laid.size, pixels.tobytes())
        return canvas.lift(painted, lines.size).convert("RGBA")

    def _is_mirrored(self, lines: Image.Image) -> bool:
        """Whether the figure faces the other way than the reference, tried at the smallest size."""
        if self._mdtn.manifest.output != "planes and fit":
            return False
        small = lines.resize((SMALLEST, SMALLEST), Image.Resampling.HAMMING)
        plain, mirrored = (
            np.vdot(self._run(small, each)[4], np.asarray(small)) for each in (False, True)
        )
        return bool(mirrored > plain * _MIRROR_MARGIN)

    def _run(self, lines: Image.Image, mirrored: bool) -> Floats:
        ink, reference = np.asarray(lines), self._planes(lines.width)
        # Shrinking thins a line until regions would leak through it.
        usual = np.quantile(ink[ink > 8], 0.8) if ink.max() > 8 else 255
        bold = (ink * max(1, 230 / usual)).clip(0, 255).astype(np.uint8)
        planes = np.concatenate([sketch_planes(bold), reference[..., :: -1 if mirrored else 1]])
        result: Floats = self._mdtn.run(planes[None])[0]
        return result

    def _reference_planes(self, side: int) -> Floats:
        pixels = np.asarray(Canvas.around(self._shape, side).lay(self._figure))
        return reference_planes(pixels, trace(pixels, 1, self._mdsg))
