"""Finds a picture's backdrop, from what its border shows."""

from dataclasses import dataclass

import numpy as np

from spritewright.arrays import Colors, Floats, Mask, Rgba
from spritewright.background.checkerboard import is_checkered
from spritewright.background.surface import fit_surface, flat_surface, stretched
from spritewright.grid.neighbours import border_of, difference

LEAST_CHROMA = 48
"""A greyer backdrop has no hue by which to know its shadows and its spill."""

_TIGHTEST, _LOOSEST = 3, 40
_DEVIATIONS = 4
_NEAR = 56  # Asked for a key colour, a generator may miss it by this much.
_DRIFT = 24
_SAMPLES = 1024
_PAPER, _INK = 224, 48  # the darkest channel of the one, and the lightest of the other
_KEY_CHROMA = 160


@dataclass(frozen=True, eq=False)
class Backdrop:
    surface: Rgba
    """Its colour all over the picture, in a few pixels. One pixel if it is flat or checkered."""
    tolerance: int = _TIGHTEST
    """How far its own pixels stray from that, in any channel."""
    second: Rgba | None = None
    """A checkerboard's other colour, as one pixel."""

    @property
    def colors(self) -> Colors:
        """A few that it has."""
        own = self.surface[::8, ::8, :3].reshape(-1, 3)
        return own if self.second is None else np.vstack([own, self.second[0, :, :3]])

    @property
    def is_flat(self) -> bool:
        return self.surface.size == 4 and self.second is None

    @property
    def is_paper_or_ink(self) -> bool:
        """Whether it has the colour of a figure's eyes and teeth, or of its lines."""
        return bool(self.colors.min() >= _PAPER or self.colors.max() <= _INK)

    @property
    def is_key(self) -> bool:
        """Whether it is a garish colour, such as is chosen because the figure lacks it."""
        return bool(np.ptp(self.colors, axis=1).min() >= _KEY_CHROMA)


def find_backdrop(picture: Rgba, near: Colors | None = None) -> Backdrop | None:
    """None unless much of the border is plain. A little will do, if it is `near` those colours."""
    border, (height, width) = border_of(picture), picture.shape[:2]
    colors, is_opaque = border[:, :3].astype(np.float32), border[:, 3] >= 128
    likely = is_opaque if near is None else is_opaque & (_apart(colors, near).min(1) <= _NEAR)
    if not likely.any():
        return None
    tolerance = _tolerance(colors, likely)
    if tolerance > _LOOSEST:
        return None
    first = _commonest(colors[likely], tolerance)
    shows_first = is_opaque & (_apart(colors, first)[:, 0] <= tolerance)
    if (rest := is_opaque & ~shows_first).any():
        second = _commonest(colors[rest], tolerance)
        gaps = _apart(colors, np.vstack([first, second]))
        if is_checkered(gaps, tolerance, np.cumsum([width, width, height])):
            return Backdrop(flat_surface(first), tolerance, flat_surface(second))
    surface, tolerance, is_plain = fit_surface(picture, first, tolerance)
    return Backdrop(surface, tolerance) if is_plain or near is not None else None


def followed(first: Backdrop, frame: Rgba) -> Backdrop:
    """The backdrop of a later frame: the `first` frame's, unless the light has shifted."""
    if first.second is not None:
        return first
    behind = np.broadcast_to(stretched(first.surface, *frame.shape[:2]), frame.shape)
    gaps = difference(border_of(frame), border_of(behind))
    fitting, close = (np.count_nonzero(gaps <= limit) for limit in (first.tolerance, _NEAR))
    if fitting >= 0.9 * close and fitting:
        return first
    # A figure that covers the border is no new backdrop, even if it has a similar colour.
    own = find_backdrop(frame)
    is_same = own is not None and _apart(own.colors * np.float32(1), first.colors).min() <= _DRIFT
    return own if own and is_same else first


def _apart(colors: Floats, others: Floats | Colors) -> Floats:
    """(colours, others): the largest difference in any channel."""
    red, green, blue = (np.abs(colors[:, None, n] - others[:, n]) for n in range(3))
    return np.asarray(np.maximum(np.maximum(red, green), blue))


def _tolerance(colors: Floats, likely: Mask) -> int:
    """From the steps between neighbours, which neither a gradient nor a figure's edge sways."""
    # Two apart too, since a checkerboard may have squares of one pixel.
    steps = (np.abs(colors - np.roll(colors, lag, 0))[likely].mean(1) for lag in (1, 2))
    return _TIGHTEST + round(_DEVIATIONS * min(float(np.median(step)) for step in steps))


def _commonest(colors: Floats, tolerance: int) -> Floats:
    """(1, 3): the middle of the densest cluster."""
    colors = colors[:: len(colors) // _SAMPLES | 1]
    alike = _apart(colors, colors[:: len(colors) // 32 | 1]) <= tolerance
    return np.asarray(np.median(colors[alike[:, alike.sum(0).argmax()]], 0, keepdims=True))
