"""Names for the arrays that cross module boundaries."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Rgba: TypeAlias = NDArray[np.uint8]
"""(height, width, 4): 8-bit sRGB with straight alpha."""

Colors: TypeAlias = NDArray[np.uint8]
"""(count, 3): 8-bit sRGB, in a palette's order."""

Floats: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]

Ink: TypeAlias = NDArray[np.uint8]
"""(height, width): line art, from 0 for bare paper to 255 for a full line."""
