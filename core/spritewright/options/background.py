"""The `background` option, which several commands take."""

from dataclasses import dataclass, field

from spritewright.options import kinds
from spritewright.options.base import Options, declare


@dataclass(frozen=True, kw_only=True)
class BackgroundOptions(Options):
    background: str = field(
        default="keep",
        metadata=declare(
            "Background",
            kinds.Color(("keep", "auto")),
            "Clear a plain backdrop first: flat, a gentle gradient, noisy or a checkerboard. auto "
            "finds it at the picture's border; a colour names it. For colorize, the reference's.",
        ),
    )
