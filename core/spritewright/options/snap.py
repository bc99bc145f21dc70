"""The options of `snap`. All but `cell` are those of `pixelize`, and are declared there."""

# ruff: noqa: RUF009 (`_of_pixelize` gives a field, not a default that instances would share)

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal

from spritewright.options import kinds
from spritewright.options.background import BackgroundOptions
from spritewright.options.base import declare
from spritewright.options.pixelize import Alpha, Dither, Outline, PixelizeOptions

if TYPE_CHECKING:
    from spritewright.formats.inputs import Picture


def _of_pixelize(name: str) -> Any:
    declared = next(each for each in fields(PixelizeOptions) if each.name == name)
    return field(default=declared.default, metadata=declared.metadata)


@dataclass(frozen=True, kw_only=True)
class SnapOptions(BackgroundOptions):
    partners = PixelizeOptions.partners

    cell: float | None = field(
        default=None,
        metadata=declare(
            "Cell size hint",
            kinds.Number(0, 1024),
            "About this many source pixels per cell, if the grid comes out wrong or is not found. "
            "0 finds the size.",
            implied=0.0,
        ),
    )
    colors: int | Literal["auto", "all"] | None = _of_pixelize("colors")
    palette: "Picture | Sequence[kinds.Rgb | str] | None" = _of_pixelize("palette")
    keep_colors: str | Sequence[kinds.Rgb | str] | None = _of_pixelize("keep_colors")
    dither: Dither = _of_pixelize("dither")
    dither_strength: float = _of_pixelize("dither_strength")
    outline: Outline = _of_pixelize("outline")
    outline_color: str | None = _of_pixelize("outline_color")
    alpha: Alpha = _of_pixelize("alpha")
    sequence: bool = _of_pixelize("sequence")
    scale: int | Literal["source"] = _of_pixelize("scale")

    def for_pixelizer(self) -> PixelizeOptions:
        """The form that `snapper` takes, and in which a project's rule holds them."""
        return PixelizeOptions.parse(self.as_json() | {"cell": self.cell or None})

    def idle(self) -> Iterator[tuple[str, str]]:
        return self.for_pixelizer().idle()
