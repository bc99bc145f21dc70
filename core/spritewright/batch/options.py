"""Options of a set of files, which the command and a project's rules both take."""

from dataclasses import dataclass, field
from pathlib import Path

from spritewright.formats.kinds import DEFAULT_FPS
from spritewright.options import Options
from spritewright.options.background import BackgroundOptions
from spritewright.options.base import declare
from spritewright.options.kinds import MAX_COLORS, ColorList, Count, Number, Palette


@dataclass(frozen=True, kw_only=True)
class SequenceOptions(Options):
    fps: float = field(
        default=DEFAULT_FPS,
        metadata=declare(
            "Frame rate", Number(0.1, 240), "Frames a second, for a sequence written as one file."
        ),
    )


@dataclass(frozen=True, kw_only=True)
class PaletteOptions(BackgroundOptions):
    colors: int | str = field(
        default=16,
        metadata=declare(
            "Colours",
            Count(1, MAX_COLORS, ("auto",)),
            "At most this many colours. auto keeps every flat colour, and merges the rest.",
        ),
    )
    palette: str | Path | None = field(
        default=None,
        metadata=declare(
            "Palette",
            Palette(),
            "Choose the best colours of this palette; with auto, all that the inputs need.",
        ),
    )
    keep_colors: tuple[str, ...] | None = field(
        default=None,
        metadata=declare("Keep colours", ColorList(), "Colours that the palette must hold."),
    )
