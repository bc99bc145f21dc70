"""Where a sheet's frames lie in its picture, and how finished frames become a sheet again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import OptionError
from spritewright.options.sheet import SheetOptions

MAX_SHEET_FRAMES = 128**2
"""A tile set of 2048x2048 pixels in tiles of 16. Each frame costs time, however small it is."""


@dataclass(frozen=True)
class Sheet:
    """The source pixels of each column and row. Any other picture is a sheet of one frame."""

    columns: tuple[slice, ...]
    rows: tuple[slice, ...]
    frame: tuple[float, float]
    """A frame's width and height, which are fractions if the sheet does not divide evenly."""

    @classmethod
    def of(cls, width: int, height: int, options: SheetOptions, zoom: float = 1) -> "Sheet":
        """With `zoom`, the slices are for the picture drawn that many times as large."""
        (across, down), (margin, gap) = options.sheet or (1, 1), options.spacing
        wide, high = (
            (pixels - 2 * margin - gap * (count - 1)) / count
            for pixels, count in ((width, across), (height, down))
        )
        _check(options, width, height, min(wide, high))

        def cuts(frame: float, count: int) -> tuple[slice, ...]:
            spaces = (margin + gap * n for n in range(count))
            return tuple(
                slice(*(round((space + round(frame * end)) * zoom) for end in (n, n + 1)))
                for n, space in enumerate(spaces)
            )

        return cls(cuts(wide, across), cuts(high, down), (wide, high))

    def cut(self, image: Rgba) -> list[Rgba]:
        """The frames in reading order, as views of `image`."""
        return [image[row, column] for row in self.rows for column in self.columns]


def join_frames(frames: Sequence[Rgba], across: int, margin: int = 0, gap: int = 0) -> Rgba:
    """`frames`, in reading order, with that many clear pixels around and between them."""
    if len(frames) == 1 and not margin:
        return frames[0]
    lefts = np.cumsum([margin, *(frame.shape[1] + gap for frame in frames[:across])])
    tops = np.cumsum([margin, *(frame.shape[0] + gap for frame in frames[::across])])
    sheet = np.zeros((tops[-1] - gap + margin, lefts[-1] - gap + margin, 4), np.uint8)
    for index, frame in enumerate(frames):
        top, left = tops[index // across], lefts[index % across]
        sheet[top : top + frame.shape[0], left : left + frame.shape[1]] = frame
    return sheet


def spacing_in_cells(options: SheetOptions, cell: float) -> tuple[int, int]:
    """The margin and the gap of the result. Half a cell counts as one, so frames stay apart."""
    margin, gap = (int(pixels / cell + 0.5) for pixels in options.spacing)
    return margin, gap


def _check(options: SheetOptions, width: int, height: int, shortest: float) -> None:
    across, down = options.sheet or (1, 1)
    cure = "give sheet as columns x rows, not as a frame's size"
    if across > width or down > height:
        flaw = f"does not fit in {width}x{height} pixels"
    elif across * down > MAX_SHEET_FRAMES:
        flaw = f"is past the limit of {MAX_SHEET_FRAMES:,} frames"
    elif shortest < 1:
        flaw = f"has no room left in {width}x{height} pixels"
        cure = "give a smaller sheet-margin or sheet-gap"
    else:
        return
    raise OptionError(f"A sheet of {across}x{down} frames {flaw}: {cure}.")
