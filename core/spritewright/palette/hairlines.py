"""Dark lines much thinner than a cell, whose colour the network has to guess.

Each guess is tinted by whatever the line crosses, so none should earn a place in the palette.
"""

import numpy as np

from spritewright.arrays import Mask, Rgba
from spritewright.color.codes import luma, packed
from spritewright.grid.neighbours import EDGE, difference

HAIRLINE_TOLERANCE = 0.22
"""How far a hairline may move, to be drawn in one of the picture's own dark colours."""

_DARK = 110
_DARKER = 8


def find_hairlines(drawn: Rgba, means: Rgba) -> Mask:
    """The dark cells that were drawn well darker than their source's mean."""
    found = difference(drawn, means) > EDGE
    places = np.flatnonzero(found)
    drawn_luma, mean_luma = (luma(packed(cells).take(places)) for cells in (drawn, means))
    found.ravel()[places] = (drawn_luma < _DARK) & (drawn_luma + _DARKER < mean_luma)
    return found
