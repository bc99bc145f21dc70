"""The options for sprite sheets and seamless tiles, which several commands take."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from spritewright.options import kinds
from spritewright.options.base import Options, declare

Wrap: TypeAlias = Literal["none", "x", "y", "both"]

_SPACE = kinds.Count(0, 4096)


@dataclass(frozen=True, kw_only=True)
class SheetOptions(Options):
    wrap: Wrap = field(
        default="none",
        metadata=declare(
            "Seamless",
            kinds.Choice(get_args(Wrap)),
            "The axes along which the picture repeats, so that a seamless tile stays seamless.",
        ),
    )
    sheet: tuple[int, int] | None = field(
        default=None,
        metadata=declare(
            "Sprite sheet",
            kinds.Pair(("COLS", "ROWS"), 1, 1024),
            "The input is a sprite sheet of this many frames, which never bleed into each other.",
        ),
    )
    sheet_margin: int = field(
        default=0,
        metadata=declare(
            "Sheet margin",
            _SPACE,
            "Source pixels around a sheet's frames. The result has the nearest whole cells.",
        ),
    )
    sheet_gap: int = field(
        default=0,
        metadata=declare(
            "Sheet gap",
            _SPACE,
            "Source pixels between a sheet's frames. The result has the nearest whole cells.",
        ),
    )

    @property
    def wraps(self) -> tuple[bool, bool]:
        """Whether the picture repeats along x, and along y."""
        return self.wrap in ("x", "both"), self.wrap in ("y", "both")

    @property
    def spacing(self) -> tuple[int, int]:
        """The margin and the gap, which only a sheet has."""
        return (self.sheet_margin, self.sheet_gap) if self.sheet else (0, 0)

    def idle(self) -> Iterator[tuple[str, str]]:
        for name in ("sheet_margin", "sheet_gap"):
            if getattr(self, name) and not self.sheet:
                yield name, "without a sheet: give sheet as columns x rows"
