"""Measures figures, and gives several pictures and animations one canvas, and so one scale."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.grid.sheets import Sheet
from spritewright.options import PixelizeOptions

Range: TypeAlias = tuple[float, float]
"""From and to, along one axis, in pixels from a frame's edge."""
Box: TypeAlias = tuple[Range, Range]
"""Along x, and along y."""

_FAINTEST = {"soft": 1, "auto": 10, "hard": 128}
"""The least alpha that each mode shows. Cut-outs have a haze below it, which is margin too."""


@dataclass(frozen=True)
class Extent:
    """What a picture takes up, or all the frames of an animation."""

    size: tuple[int, int]
    figure: Box | None
    """The bounds of all that shows in any frame. None if nothing does."""
    is_opaque: bool

    def counted(self, options: PixelizeOptions) -> Box:
        """The part of a frame that has to fit on the canvas."""
        return self.shown(options) if options.trim else _whole(self.size, options)

    def shown(self, options: PixelizeOptions) -> Box:
        """The figure. Along a seamless axis, its margins are part of the pattern."""
        whole = _whole(self.size, options)
        figure = self.figure or whole
        x, y = (whole[side] if options.wraps[side] else figure[side] for side in (0, 1))
        return x, y


@dataclass(frozen=True)
class Canvas:
    """In source pixels: the least width and height that hold each of several pictures."""

    width: float
    height: float
    is_opaque: bool = False
    """All of them are, so that none leaves room for an outline."""


@dataclass(frozen=True)
class Placement:
    """A measured picture, and the `canvas` that it shares with others, if it does."""

    extent: Extent
    canvas: Canvas | None = None

    def is_tight(self, options: PixelizeOptions) -> bool:
        """Whether the cells are laid on the figure, rather than on the whole picture."""
        return options.trim or self.canvas is not None


def shared_canvas(extents: Iterable[Extent], options: PixelizeOptions) -> Canvas:
    """The canvas of one or more pictures and animations. Their order makes no difference."""
    extents = list(extents)
    # A blank picture has nothing to trim to, and must not shrink the others.
    showing = [extent for extent in extents if extent.figure or not options.trim]
    boxes = [extent.counted(options) for extent in showing or extents]
    width, height = (max(box[side][1] - box[side][0] for box in boxes) for side in (0, 1))
    return Canvas(width, height, all(extent.is_opaque for extent in extents))


def find_figure(frames: Sequence[Rgba], alpha: str, zoom: float = 1) -> Box | None:
    """The bounds of what shows in any of a sheet's `frames`, drawn at `zoom` times their size."""
    peaks = [(frame[..., 3].max(0), frame[..., 3].max(1)) for frame in frames]
    densest = max(int(across.max()) for across, _ in peaks)
    # A picture that is faint all over keeps its denser half under hard alpha.
    faintest = min(_FAINTEST[alpha], max(densest // 2, _FAINTEST["auto"]))
    found = ([np.flatnonzero(line >= faintest) for line in lines] for lines in peaks)
    return _union(
        ((int(x[0]) / zoom, int(x[-1] + 1) / zoom), (int(y[0]) / zoom, int(y[-1] + 1) / zoom))
        for x, y in found
        if len(x)
    )


def join_extents(frames: Sequence[Extent], options: PixelizeOptions) -> Extent:
    """That of an animation. Frames that differ in size are aligned by the anchor."""
    size = max(frame.size[0] for frame in frames), max(frame.size[1] for frame in frames)
    are_equal = all(frame.size == size for frame in frames)
    if not are_equal and (options.sheet or any(options.wraps)):
        raise SpritewrightError(
            "The frames differ in size, which those of a sheet or a seamless tile cannot: "
            "give them all one canvas."
        )
    boxes = []
    for frame in frames:
        if frame.figure:
            (left, right), (top, bottom) = frame.figure
            x, y = _offset(frame.size, size, options.pivot)
            boxes.append(((left + x, right + x), (top + y, bottom + y)))
    return Extent(size, _union(boxes), are_equal and frames[0].is_opaque)


def aligned(
    frame: Rgba, own: tuple[int, int], size: tuple[int, int], pivot: Range, zoom: float = 1
) -> Rgba:
    """A `frame` of its `own` size, with clear margins that give it the animation's `size`."""
    if own == size:
        return frame
    left, top = (round(shift * zoom) for shift in _offset(own, size, pivot))
    right = max(0, round(size[0] * zoom) - left - frame.shape[1])
    bottom = max(0, round(size[1] * zoom) - top - frame.shape[0])
    return np.pad(frame, ((top, bottom), (left, right), (0, 0)))


def _offset(own: tuple[int, int], size: tuple[int, int], pivot: Range) -> tuple[int, int]:
    return int((size[0] - own[0]) * pivot[0]), int((size[1] - own[1]) * pivot[1])


def _whole(size: tuple[int, int], options: PixelizeOptions) -> Box:
    width, height = Sheet.of(*size, options).frame
    return (0, width), (0, height)


def _union(boxes: Iterable[Box]) -> Box | None:
    if not (boxes := list(boxes)):
        return None
    x, y = ((min(box[n][0] for box in boxes), max(box[n][1] for box in boxes)) for n in (0, 1))
    return x, y
