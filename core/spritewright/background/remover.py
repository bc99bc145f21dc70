"""Clears the backdrop of one picture, or of frames that must agree."""

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.background.backdrop import Backdrop, find_backdrop, followed
from spritewright.background.comparison import compare
from spritewright.background.fringe import blur_of, is_crisp, remove_spill, unblend_rim
from spritewright.background.region import backdrop_region, with_halo
from spritewright.background.shadows import lift_shadows
from spritewright.background.surface import flat_surface
from spritewright.color.codes import packed, unpacked
from spritewright.errors import SpritewrightError
from spritewright.grid.neighbours import border_of, difference
from spritewright.options.kinds import parse_rgb

_CUT_OUT = 0.1  # A picture with this share of its border clear has no backdrop left.
_FEW_COLORS = 96
_EDGE_LINES, _LINED_SIDE, _FAINT_LINE = 2, 256, 48


def clear_background(picture: Rgba, background: str, soft_edges: bool = True) -> Rgba:
    """`picture` without its backdrop. `background` is the option's value, auto or #rrggbb.

    Turn `soft_edges` off at one pixel a cell: each pixel is then either cleared or left as it is.
    Where auto finds neither a plain backdrop nor transparency, this raises `SpritewrightError`.
    """
    return BackgroundRemover(background, soft_edges).clear(picture)


def clear_backdrop(picture: Rgba, backdrop: Backdrop, soft_edges: bool = True) -> Rgba:
    """As `clear_background`, for a backdrop that is known."""
    seen = compare(picture, backdrop, soft_edges)
    region, rings = backdrop_region(seen, soft_edges)
    figure = unpacked(packed(picture) * ~region)
    if soft_edges and not is_crisp(picture, region):
        region &= picture[..., 3] > 0
        blur = blur_of(region, seen)
        if blur > 1:
            region = with_halo(region, seen, blur)
            figure = unpacked(packed(figure) * ~region)
        unblend_rim(figure, region | lift_shadows(figure, region, seen), seen, blur)
        if rings or backdrop.is_key:
            remove_spill(figure, region, backdrop, blur)
    return figure


class BackgroundRemover:
    """Serves the frames of one animation or sheet, which all lose the backdrop of the first.

    With `soft_edges` None, edges are soft unless the first frame has as few colours as pixel art.
    """

    def __init__(self, background: str, soft_edges: bool | None = True) -> None:
        self._named = None if background == "auto" else np.array([parse_rgb(background)], np.uint8)
        self._soft_edges = soft_edges
        self._first: Backdrop | None = None

    def study(self, sheet: Rgba) -> None:
        """Learns the backdrop from a whole sheet, whose first frame may well hide it."""
        if self._first is None and not self._is_cut_out(sheet):
            self._first = find_backdrop(sheet, self._named)
        if self._soft_edges is None:
            self._soft_edges = _has_blends(sheet)

    def clear(self, frame: Rgba) -> Rgba:
        if self._is_cut_out(frame):
            return frame
        frame = _without_edge_lines(frame)
        backdrop = self._backdrop_of(frame)
        soft_edges = _has_blends(frame) if self._soft_edges is None else self._soft_edges
        figure = clear_backdrop(frame, backdrop, soft_edges)
        # A blank frame, such as the black of a fade, says nothing about those that follow.
        if self._first is None and packed(figure).any():
            self._first, self._soft_edges = backdrop, soft_edges
        return figure

    def _is_cut_out(self, frame: Rgba) -> bool:
        return self._named is None and (border_of(frame)[:, 3] < 128).mean() >= _CUT_OUT

    def _backdrop_of(self, frame: Rgba) -> Backdrop:
        if self._first is not None:
            return followed(self._first, frame)
        if found := find_backdrop(frame, self._named):
            return found
        if self._named is not None:
            return Backdrop(flat_surface(self._named))
        raise SpritewrightError(
            "Background auto finds no plain backdrop along the picture's border: "
            "give its colour as RRGGBB, or keep."
        )


def _without_edge_lines(picture: Rgba) -> Rgba:
    """Generators leave faint lines along the edges, which would wall the backdrop in."""
    if min(picture.shape[:2]) < _LINED_SIDE:
        return picture
    mended = picture.copy()
    for side in (np.rot90(mended, turns) for turns in range(4)):
        gap = np.median(difference(side[:_EDGE_LINES], side[_EDGE_LINES]), axis=1).max()
        if 0 < gap <= _FAINT_LINE:
            side[:_EDGE_LINES] = side[_EDGE_LINES]
    return mended


def _has_blends(picture: Rgba) -> bool:
    return Image.fromarray(picture).getcolors(_FEW_COLORS) is None
