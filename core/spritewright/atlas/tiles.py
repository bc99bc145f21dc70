"""Lays equal tiles out by their ids, which count along rows as Tiled's do."""

from collections.abc import Sequence
from dataclasses import dataclass

from spritewright.atlas.layout import Atlas, Clip
from spritewright.atlas.packing import lay_whole


@dataclass(frozen=True)
class TileGrid:
    """`count` places for tiles of `size` (width, height), in rows of `columns`."""

    size: tuple[int, int]
    columns: int
    count: int
    padding: int = 0
    extrude: int = 0

    @property
    def spacing(self) -> int:
        """From one tile to the next."""
        return self.padding + 2 * self.extrude

    @property
    def rows(self) -> int:
        return -(-self.count // self.columns)

    @property
    def sheet_size(self) -> tuple[int, int]:
        """Whole rows, however few tiles they hold: Tiled counts the columns in the picture."""
        width, height = self._corner(self.columns, self.rows)
        return width - self.padding, height - self.padding

    def place(self, tile_id: int) -> tuple[int, int]:
        """Its column and row."""
        return tile_id % self.columns, tile_id // self.columns

    def lay(self, tiles: Sequence[Clip], ids: Sequence[int]) -> Atlas:
        corners = [self._corner(*self.place(tile_id)) for tile_id in ids]
        return lay_whole(tiles, corners, self.extrude, self.sheet_size)

    def _corner(self, column: int, row: int) -> tuple[int, int]:
        return column * (self.size[0] + self.spacing), row * (self.size[1] + self.spacing)
