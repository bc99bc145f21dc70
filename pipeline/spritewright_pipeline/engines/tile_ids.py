"""Gives each tile an id that it keeps, since a painted map holds nothing but ids."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from spritewright.atlas import Clip
from spritewright.atlas.tiles import TileGrid
from spritewright_pipeline.engines.likeness import Frames, hash_frames, pair_equal
from spritewright_pipeline.rules.keys import Tiling

_FORMAT_VERSION = 1
_FEWEST_COLUMNS = 8


@dataclass(frozen=True)
class TileSet:
    """`ids` include those of the tiles that are `away`, which have the hash of their pixels.

    Each file of a tile set carries this record, so that it outlasts the loss of the others.
    """

    grid: TileGrid
    ids: dict[str, int]
    away: dict[str, str]

    @property
    def present(self) -> dict[str, int]:
        return {name: tile_id for name, tile_id in self.ids.items() if name not in self.away}

    def as_json(self) -> dict[str, Any]:
        return {"format_version": _FORMAT_VERSION} | asdict(self)

    @classmethod
    def parse(cls, record: Any) -> "TileSet":
        """Raises ValueError, LookupError or TypeError if it makes no sense."""
        grid = TileGrid(**record["grid"] | {"size": tuple(record["grid"]["size"])})
        ids = dict(record["ids"])
        is_whole = all(type(number) is int for number in (grid.columns, *ids.values()))
        is_sound = is_whole and grid.columns > 0 and min(ids.values()) >= 0
        if record["format_version"] != _FORMAT_VERSION or not is_sound:
            raise ValueError
        if len(set(ids.values())) < len(ids):
            raise ValueError
        return cls(grid, ids, dict(record["away"]))


def number_tiles(
    tiles: Sequence[Clip],
    tiling: Tiling,
    old: TileSet | None,
    pictures: Mapping[str, Frames],
    columns: int | None,
) -> TileSet:
    """`pictures` are the `old` tiles. No id is given out twice, and `columns` is for a new set.

    Only equal pixels mark a renamed tile, since many different tiles look alike.
    """
    ids, new = dict(old.ids) if old else {}, {tile.name: tile.frames for tile in tiles}
    known = old.away if old else {}
    away = {
        name: hash_frames(pictures[name]) if name in pictures else known.get(name, "")
        for name in ids
        if name not in new
    }
    come = {name: hash_frames(frames) for name, frames in new.items() if name not in ids}
    for before, after in pair_equal(away, come).items():
        ids[after] = ids.pop(before)
        del away[before]
    count = max(ids.values(), default=-1) + 1
    ids |= {name: count + at for at, name in enumerate([one for one in new if one not in ids])}
    columns = old.grid.columns if old else columns or max(_FEWEST_COLUMNS, math.isqrt(len(ids)))
    height, width = tiles[0].frames[0].shape[:2]
    grid = TileGrid((width, height), columns, max(ids.values()) + 1, tiling.padding, tiling.extrude)
    return TileSet(grid, dict(sorted(ids.items(), key=lambda pair: pair[1])), away)
