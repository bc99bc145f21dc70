"""Writes a Tiled tile set, and keeps what was added to it in the editor.

Ours are the picture, the grid and one property. Tiles' shapes, properties and animations, and the
terrain sets, go by ids that never change, so they stay as they are.
"""

import json
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from spritewright.errors import SpritewrightError
from spritewright_pipeline.engines import TILED_MARK
from spritewright_pipeline.engines.tile_ids import TileSet
from spritewright_pipeline.names import stem_of

_RECORD = f"properties/property[@name='{TILED_MARK}']"
_EMPTY = f"""\
<tileset version="1.8">
<properties><property name="{TILED_MARK}"/></properties><image/>
</tileset>"""


def recorded(text: str) -> TileSet:
    return TileSet.parse(json.loads(_child(_parse(text), _RECORD).attrib["value"]))


def merged(tiles: TileSet, image: str, old: str | None) -> str:
    """Raises ValueError if `old` is not a tile set of ours."""
    if any(character < " " for character in image):
        raise SpritewrightError(f"Tiled cannot hold the name {image!a}; rename it")
    root, grid = _parse(old or _EMPTY), tiles.grid
    root.attrib.setdefault("name", stem_of(image))
    _set(root, tilewidth=grid.size[0], tileheight=grid.size[1], spacing=grid.spacing)
    _set(root, margin=grid.extrude, tilecount=grid.columns * grid.rows, columns=grid.columns)
    width, height = grid.sheet_size
    # Tiled would take the part before a colon for a URL's scheme.
    source = f"./{image}" if ":" in image else image
    _set(_child(root, "image"), source=source, width=width, height=height)
    _set(_child(root, _RECORD), value=json.dumps(tiles.as_json()))
    ElementTree.indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _parse(text: str) -> Element:
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    try:
        return ElementTree.fromstring(text, parser)
    except ElementTree.ParseError as error:
        raise ValueError from error


def _child(root: Element, path: str) -> Element:
    if (found := root.find(path)) is None:
        raise ValueError
    return found


def _set(element: Element, **values: int | str) -> None:
    element.attrib |= {key: str(value) for key, value in values.items()}
