"""Dark lines much thinner than a cell, whose colour the network has to guess.

Each guess is tinted by whatever the line crosses, so left alone an outline comes out mottled.
"""

import numpy as np

from spritewright.arrays import Colors, Mask, Rgba
from spritewright.color.codes import RGB, Tally, luma, packed, to_codes, to_colors, unpacked
from spritewright.color.oklab import distance, nearest
from spritewright.grid.neighbours import EDGE, difference
from spritewright.palette.space import to_points

HAIRLINE_TOLERANCE = 0.22
"""How far a hairline may move, to be drawn in one of the picture's own dark colours."""

_DARK = 110
_DARKER = 8
_OWN_COLOR = 0.03


def find_hairlines(drawn: Rgba, means: Rgba) -> Mask:
    """The dark cells that were drawn well darker than their source's mean."""
    found = difference(drawn, means) > EDGE
    drawn_luma, mean_luma = (luma(packed(cells)[found]) for cells in (drawn, means))
    found[found] = (drawn_luma < _DARK) & (drawn_luma + _DARKER < mean_luma)
    return found


def line_ink(hairlines: Tally, inks: Colors) -> int | None:
    """Which of `inks` most of the hairlines that match none of them are nearest to."""
    nearest_inks, guessed = _guesses(hairlines.colors, inks)
    votes = np.bincount(nearest_inks, hairlines.counts * guessed, len(inks))
    # In a painting a few stray guesses make no line.
    return int(votes.argmax()) if votes.max() > hairlines.counts.sum() / 5 else None


def unite_hairlines(pixels: Rgba, hairlines: Mask, inks: Colors, ink: int) -> Rgba:
    """`pixels` with the hairlines that are near `inks[ink]`, and match no other, in that ink."""
    codes = packed(pixels).copy()
    lines = codes[hairlines]
    colors, color = to_colors(lines), inks[ink, None]
    near = distance(to_points(colors), to_points(color)) < HAIRLINE_TOLERANCE
    joins = near & _guesses(colors, inks)[1] & (lines > RGB)
    codes[hairlines] = np.where(joins, lines & ~RGB | to_codes(color), lines)
    return unpacked(codes)


def _guesses(colors: Colors, inks: Colors) -> tuple[np.ndarray, Mask]:
    """The nearest ink to each colour, and whether it is too far to be that ink."""
    lab, ink_lab = to_points(colors), to_points(inks)
    found = nearest(lab, ink_lab)
    return found, distance(lab, ink_lab[found]) > _OWN_COLOR
