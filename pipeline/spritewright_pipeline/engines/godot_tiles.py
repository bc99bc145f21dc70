"""Writes a Godot TileSet, and keeps what was added to it in the editor.

Ours are one atlas source's picture and grid, and the metadata. A tile is created once, when it
joins the set. Its shapes, terrains and alternatives, and all else in the file, are the user's.
"""

import json
import re

from spritewright.atlas.godot import quoted, sheet_heading
from spritewright_pipeline.engines.godot_resource import MARK
from spritewright_pipeline.engines.godot_text import Section, parse_sections, sections_text
from spritewright_pipeline.engines.tile_ids import TileSet

_SOURCE = '[sub_resource type="TileSetAtlasSource" id="tiles"]'
_EMPTY = f"""\
[gd_resource type="TileSet" format=3]
{sheet_heading("", "sheet")}
{_SOURCE}
texture = ExtResource("sheet")
[resource]
sources/0 = SubResource("tiles")
"""


def recorded(text: str) -> TileSet:
    return TileSet.parse(json.loads(json.loads(parse_sections(text)[-1].properties[MARK])))


def merged(tiles: TileSet, image: str, old: str | None) -> str:
    """Raises ValueError, LookupError or TypeError if `old` is not a tile set of ours."""
    sections, before = parse_sections(old or _EMPTY), None if old is None else recorded(old)
    source = {section.heading: section for section in sections}[_SOURCE]
    _point_at(image, source, sections)
    _set_grid(source, tiles)
    _set_tiles(source, tiles, set(before.present.values()) if before else set())
    resource = sections[-1].properties
    if before is None or before.grid.size != tiles.grid.size:  # An isometric map has its own.
        resource["tile_size"] = f"Vector2i{tiles.grid.size}"
    places = (f"{quoted(name)}: Vector2i{tiles.grid.place(n)}" for name, n in tiles.present.items())
    resource["metadata/tiles"] = "{\n" + ",\n".join(places) + "\n}"
    resource[MARK] = json.dumps(json.dumps(tiles.as_json()))
    return sections_text(sections)


def _point_at(image: str, source: Section, sections: list[Section]) -> None:
    """Godot may give the picture another id. The user may wrap it, to add a normal map."""
    direct = re.fullmatch(r'ExtResource\("(\w+)"\)', source.properties.get("texture", ""))
    sheet = direct[1] if direct else "sheet"
    for section in sections:
        if section.heading.startswith("[ext_") and section.heading.endswith(f' id="{sheet}"]'):
            section.heading = sheet_heading(image, sheet)


def _set_grid(source: Section, tiles: TileSet) -> None:
    """These come first, since Godot refuses a tile that lies outside the grid so far."""
    grid = tiles.grid
    ours = {
        "margins": f"Vector2i{grid.extrude, grid.extrude}",
        "separation": f"Vector2i{grid.spacing, grid.spacing}",
        "texture_region_size": f"Vector2i{grid.size}",
    }
    source.properties = ours | source.properties | ours


def _set_tiles(source: Section, tiles: TileSet, before: set[int]) -> None:
    """A tile that has left stays, blank, if anything was set on it."""
    now = set(tiles.present.values())
    for tile_id in sorted(before ^ now):
        prefix = "{}:{}/".format(*tiles.grid.place(tile_id))
        if tile_id in now:
            source.properties.setdefault(f"{prefix}0", "0")
        elif [key for key in source.properties if key.startswith(prefix)] == [f"{prefix}0"]:
            del source.properties[f"{prefix}0"]
