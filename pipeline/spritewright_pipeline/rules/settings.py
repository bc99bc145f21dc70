"""How one source is converted: the defaults, then its rule, then each override that matches."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from spritewright.errors import OptionError
from spritewright.options import Options, PixelizeOptions
from spritewright_pipeline.rules.keys import (
    SETTINGS,
    GameOptions,
    Packing,
    SketchKeys,
    SnapKeys,
    checked_table,
    keys_of,
    text_of,
)

Declared = TypeVar("Declared", bound=Options)


@dataclass(frozen=True)
class Settings:
    """`atlas` is a name, True for the source folder's, or False for none.

    `typed` are the rules' own keys and values, whatever a release's defaults may be.
    """

    options: PixelizeOptions = field(default_factory=PixelizeOptions)
    game: GameOptions = field(default_factory=GameOptions)
    sketches: SketchKeys = field(default_factory=SketchKeys)
    snapping: SnapKeys = field(default_factory=SnapKeys)
    spare_cell: float | None = None
    """The `cell` from before `snap` was last switched: one for smooth art is no hint for it."""
    atlas: str | bool = False
    packing: Packing = field(default_factory=Packing)
    typed: tuple[tuple[str, Any], ...] = ()

    def updated(self, table: Mapping[str, Any], root: Path) -> Self:
        """Keys that are not settings are passed over."""
        if table.get("reference") is False:  # TOML has no other way to unset it.
            table = {**table, "reference": None}
        options, snapping = self.options, _updated(self.snapping, table)
        spare_cell = self.spare_cell
        if snapping.snap != self.snapping.snap:
            options, spare_cell = options.updated({"cell": spare_cell}), options.cell
        settings = replace(
            self,
            options=_anchored(_updated(options, table), root),
            snapping=snapping,
            spare_cell=spare_cell,
            game=_updated(self.game, table),
            sketches=_anchored(_updated(self.sketches, table), root),
            typed=(*self.typed, *((key, table[key]) for key in sorted(table) if key in SETTINGS)),
        )
        return settings._with_atlas(table["atlas"]) if "atlas" in table else settings

    @property
    def chooses_colors(self) -> bool:
        """If not, the project's palette applies."""
        return any((self.options.colors, self.options.palette, self.options.like))

    def idle(self) -> dict[str, str]:
        """Each key that is set but can have no effect, with the cause and the cure."""
        idle = dict([*self.options.idle(), *self.sketches.idle()])
        if self.atlas and self.game.format != "png":
            idle["format"] = "on an atlas, which is a PNG: set atlas to false"
        if self.snapping.snap:
            cause = "while snap is on, which reads the cells that the art has: turn snap off"
            idle |= dict.fromkeys(("size", "model", "reference"), cause)
        return idle

    def _with_atlas(self, value: object) -> Self:
        if isinstance(value, bool):
            return replace(self, atlas=value)
        if not isinstance(value, str | Mapping):
            raise OptionError(f"Key atlas takes true, false, a name or a table, not {value!r}.")
        table = {"name": value} if isinstance(value, str) else value
        table = checked_table(table, ["name", *keys_of(Packing)])
        name = text_of(table, "name").removesuffix(".png") if "name" in table else self.atlas
        if isinstance(name, str) and ("/" in name or name[:1] in ("", ".")):
            raise OptionError(f"Key atlas takes a plain file name, not {name!r}.")
        return replace(self, atlas=name or True, packing=_updated(self.packing, table))


def _updated(options: Declared, table: Mapping[str, Any]) -> Declared:
    keys = keys_of(type(options))
    return options.updated({key: value for key, value in table.items() if key in keys})


def _anchored(options: Declared, root: Path) -> Declared:
    values = vars(options).items()
    return replace(options, **{key: root / path for key, path in values if isinstance(path, Path)})
