"""Clears the backdrop of one picture, or of frames that must agree."""

from spritewright.arrays import Rgba
from spritewright.background.backdrop import Backdrop, find_backdrop
from spritewright.background.region import backdrop_region
from spritewright.color.codes import packed, unpacked


def clear_background(picture: Rgba, background: str, soft_edges: bool = True) -> Rgba:
    """`picture` without its backdrop. `background` is the option's value, auto or #rrggbb.

    Turn `soft_edges` off at one pixel a cell: each pixel is then either cleared or left as it is.
    """
    return BackgroundRemover(background, soft_edges).clear(picture)


class BackgroundRemover:
    """Serves the frames of one animation or sheet, which all lose the same backdrop."""

    def __init__(self, background: str, soft_edges: bool = True) -> None:
        self._backdrop: Backdrop | None = None

    def clear(self, frame: Rgba) -> Rgba:
        self._backdrop = self._backdrop or find_backdrop(frame)
        if self._backdrop is None:
            return frame
        return unpacked(packed(frame) * ~backdrop_region(frame, self._backdrop))
