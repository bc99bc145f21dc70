"""The options that say where a picture lies on its canvas."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from spritewright.options import kinds
from spritewright.options.base import Options, declare

Anchor: TypeAlias = Literal[
    "center",
    "top",
    "bottom",
    "left",
    "right",
    "top-left",
    "top-right",
    "bottom-left",
    "bottom-right",
]
Fit: TypeAlias = Literal["contain", "cover"]


@dataclass(frozen=True, kw_only=True)
class PlacingOptions(Options):
    """`anchor` is None until given, so that `together` can stand figures on their feet."""

    trim: bool = field(
        default=False,
        metadata=declare(
            "Trim",
            kinds.Switch(),
            "Transparent margins do not count, so the figure fills the size. The frames of an "
            "animation or a sheet are trimmed as one, and keep their motion.",
        ),
    )
    anchor: Anchor | None = field(
        default=None,
        metadata=declare(
            "Anchor",
            kinds.Choice(get_args(Anchor)),
            "Where the picture lies in a size, how unequal frames align, and the pivot in a "
            "game. Under together, it is bottom unless given.",
            implied="center",
        ),
    )
    fit: Fit = field(
        default="contain",
        metadata=declare(
            "Fit",
            kinds.Choice(get_args(Fit)),
            "contain shows the whole picture within a size. cover fills the size, and crops.",
        ),
    )
    together: bool = field(
        default=False,
        metadata=declare(
            "Together",
            kinds.Switch(),
            "The inputs share one scale, canvas and palette, as a character's poses and "
            "animations should.",
            scope="files",
        ),
    )

    @property
    def pivot(self) -> tuple[float, float]:
        """The anchor's point, as shares of a frame's width and height from its top left."""
        anchor = self.anchor or ("bottom" if self.together else "center")
        x = 0.0 if "left" in anchor else 1.0 if "right" in anchor else 0.5
        return x, 0.0 if "top" in anchor else 1.0 if "bottom" in anchor else 0.5
