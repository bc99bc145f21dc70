"""The options of `pixelize`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Self, TypeAlias, get_args

from spritewright.errors import OptionError
from spritewright.options import kinds
from spritewright.options.background import BackgroundOptions
from spritewright.options.base import declare
from spritewright.options.network import NetworkOptions
from spritewright.options.placing import PlacingOptions
from spritewright.options.sheet import SheetOptions

if TYPE_CHECKING:
    from spritewright.formats.inputs import Picture

Dither: TypeAlias = Literal["none", "bayer", "blue-noise", "floyd-steinberg"]
Outline: TypeAlias = Literal["none", "inner", "outer"]
Alpha: TypeAlias = Literal["auto", "hard", "soft"]

DEFAULT_CELL = 4.0
DEFAULT_SIMPLIFY = 0.5
MAX_SIDE = 16384


@dataclass(frozen=True, kw_only=True)
class PixelizeOptions(NetworkOptions, SheetOptions, PlacingOptions, BackgroundOptions):
    """`cell` and `colors` are None until given, so that `size`, `palette` or `like` can rule."""

    rivals = (("cell", "size"),)
    partners = (("colors", "palette"),)

    cell: float | None = field(
        default=None,
        metadata=declare(
            "Cell size",
            kinds.Number(1, 1024),
            "Source pixels per cell; fractions are allowed. "
            "1 skips the network and applies only the later stages.",
            common=True,
            implied=DEFAULT_CELL,
        ),
    )
    size: int | tuple[int | None, int] | None = field(
        default=None,
        metadata=declare(
            "Size in cells",
            kinds.Pair(("W", "H"), 1, MAX_SIDE, first_alone=True),
            "Exactly this many cells, for each frame of a sheet. The picture is fitted on "
            "transparency, never stretched. W alone, or xH for a height, keeps the proportions.",
            common=True,
        ),
    )
    colors: int | Literal["auto", "all"] | None = field(
        default=None,
        metadata=declare(
            "Colours",
            kinds.Count(1, kinds.MAX_COLORS, ("auto", "all")),
            "At most this many colours; with a palette, the best of its colours. auto keeps the "
            "source's flat colours exactly and shades the rest in bands: up to 32 colours for a "
            "sprite, and 64 for a scene. all leaves the colours as they were drawn, and does not "
            "simplify.",
            common=True,
            implied="auto",
        ),
    )
    palette: "Picture | Sequence[kinds.Rgb | str] | None" = field(
        default=None,
        metadata=declare(
            "Palette",
            kinds.Palette(),
            f"Use only these colours: {', '.join(kinds.PALETTE_NAMES)}, or a palette file.",
            common=True,
        ),
    )
    keep_colors: str | Sequence[kinds.Rgb | str] | None = field(
        default=None,
        metadata=declare(
            "Keep colours",
            kinds.ColorList(),
            "Colours that the palette must hold, such as 1d2b53,ff004d. They count toward the "
            "number of colours, and are added to a palette that lacks them.",
        ),
    )
    simplify: float = field(
        default=DEFAULT_SIMPLIFY,
        metadata=declare(
            "Simplify",
            kinds.Number(0, 1),
            "How freely crowded detail is redrawn in the picture's own colours, so that a small "
            "sprite stays readable. With 0, every line is inked.",
            common=True,
        ),
    )
    dither: Dither = field(
        default="none",
        metadata=declare(
            "Dither",
            kinds.Choice(get_args(Dither)),
            "Mix the palette's colours across gradients. Flat areas and lines are left alone.",
            common=True,
        ),
    )
    dither_strength: float = field(
        default=1.0,
        metadata=declare(
            "Dither strength",
            kinds.Number(0, 1),
            "1 dithers a whole gradient; less keeps the pattern near the borders between colours.",
        ),
    )
    outline: Outline = field(
        default="none",
        metadata=declare(
            "Outline",
            kinds.Choice(get_args(Outline)),
            "A one-cell outline of the silhouette. outer adds one cell on every side, "
            "within the size if one is given. A wholly opaque picture gets none: see background.",
            common=True,
        ),
    )
    outline_color: str | None = field(
        default=None,
        metadata=declare(
            "Outline colour",
            kinds.Color(),
            "The outline's colour. Without it, each cell is a darker shade of its neighbour.",
        ),
    )
    alpha: Alpha = field(
        default="auto",
        metadata=declare(
            "Transparency",
            kinds.Choice(get_args(Alpha)),
            "hard makes every cell opaque or clear. soft keeps translucency. auto makes edges "
            "hard but keeps broad translucent areas such as smoke, glass and shadows.",
        ),
    )
    like: "Picture | None" = field(
        default=None,
        metadata=declare(
            "Like",
            kinds.PictureFile(),
            "Take the cell size and the palette from this piece of pixel art. Art at one pixel "
            "a cell gives only its palette. Other options win.",
        ),
    )
    sequence: bool = field(
        default=False,
        metadata=declare(
            "Sequence",
            kinds.Switch(),
            "The inputs are the frames of one animation, in natural order.",
            scope="files",
        ),
    )
    scale: int | Literal["source"] = field(
        default=1,
        metadata=declare(
            "Scale",
            kinds.Count(1, 256, ("source",)),
            "Output pixels per cell. source gives the input's size.",
        ),
    )
    origin: tuple[int, int] = field(
        default=(0, 0),
        metadata=declare(
            "Grid origin",
            kinds.Pair(("X", "Y"), -(2**24), 2**24),
            "A corner of some cell, in pixels from the picture's top left. A size, a sheet, "
            "trim, together or a wrapped axis places the cells itself.",
            scope="code",
        ),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.colors == "all" and self.palette is not None:
            raise OptionError("Options colors all and palette contradict each other: give one.")
        if isinstance(self.colors, int) and (kept := len(self.keep_colors or ())) > self.colors:
            raise OptionError(
                f"Option keep-colors names {kept} colours, but colors allows {self.colors}: "
                "keep fewer, or allow more."
            )

    def without_outline(self) -> Self:
        """As they apply to a wholly opaque picture, which has no silhouette."""
        return self if self.outline == "none" else replace(self, outline="none")

    @property
    def simplifying(self) -> float:
        """`simplify`, or 0 where there is no palette to choose from."""
        return 0 if self.colors == "all" else self.simplify

    def idle(self) -> Iterator[tuple[str, str]]:
        if self.simplify not in (0, DEFAULT_SIMPLIFY) and self.colors == "all":
            yield (
                "simplify",
                "while colors is all, which makes no palette: give a number",
            )
        if self.simplify not in (0, DEFAULT_SIMPLIFY) and self.cell == 1:
            yield "simplify", "while cell is 1, which skips the networks: give a larger cell"
        if self.outline_color is not None and self.outline == "none":
            yield "outline_color", "without an outline: set outline to inner or outer"
        if self.dither_strength != 1 and self.dither == "none":
            yield "dither_strength", "without a dither: choose one"
        if self.dither != "none" and self.colors == "all":
            yield "dither", "while colors is all, which makes no palette to mix: give a number"
        if self.keep_colors and self.colors == "all":
            yield "keep_colors", "while colors is all, which makes no palette: give a number"
        if self.model is not None and self.cell == 1:
            yield "model", "while cell is 1, which skips the network: give a larger cell"
        yield from super().idle()
        if self.fit == "cover" and not (isinstance(self.size, tuple) and all(self.size)):
            yield "fit", "without a size to fill: give size as WxH"
        if self.trim and all(self.wraps):
            yield (
                "trim",
                "on a tile that repeats both ways, whose margins are part of it: drop wrap",
            )
        if any(self.origin) and (self.trim or self.together):
            yield "origin", "with trim or together, which place the cells: drop that"
        shifts = [shift for shift, wraps in zip(self.origin, self.wraps, strict=True) if not wraps]
        if any(self.origin) and (self.size or self.sheet or not any(shifts)):
            yield "origin", "with a size, a sheet or a wrapped axis: drop that"
