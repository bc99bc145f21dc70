"""Unpacks a cel's pixels."""

import zlib

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.aseprite.document import Cel, Document, Layer, Page, Stored, Tileset


def size_of(cel: Cel, layer: Layer, document: Document) -> tuple[int, int]:
    """The width and height in pixels."""
    if not cel.masks:
        return cel.stored.width, cel.stored.height
    tileset = tileset_of(layer, document)
    return cel.stored.width * tileset.width, cel.stored.height * tileset.height


def tileset_of(layer: Layer, document: Document) -> Tileset:
    if layer.tileset not in document.tilesets:
        raise ValueError("a tilemap has no tileset")
    return document.tilesets[layer.tileset]


def pixels_of(cel: Cel, layer: Layer, page: Page, document: Document) -> Rgba:
    """The result must not be written to."""
    if not cel.masks:
        return _in_color(cel.stored, layer, page, document)
    width, height, stored = tileset_of(layer, document)
    if stored is None:
        raise SpritewrightError("a tileset in another file is not read; embed it, or export a PNG")
    tiles = _in_color(stored, layer, page, document).reshape(-1, height, width, 4)
    return _tiled(tiles, _unpacked(cel.stored, 4).view("<u4")[..., 0], *cel.masks)


def _unpacked(stored: Stored, pixel_bytes: int) -> NDArray[np.uint8]:
    """(height, width, `pixel_bytes`). No more is inflated than the stated size needs."""
    width, height, packed, is_compressed = stored
    count = width * height * pixel_bytes
    # A limit of 0 would mean none.
    data = zlib.decompressobj().decompress(packed, count + 1) if is_compressed else packed
    if len(data) < count:
        raise EOFError("a cel's last rows are missing")
    return np.frombuffer(data, np.uint8, count).reshape(height, width, pixel_bytes)


def _in_color(stored: Stored, layer: Layer, page: Page, document: Document) -> Rgba:
    values = _unpacked(stored, document.pixel_bytes)
    if document.pixel_bytes > 1:
        return values if document.pixel_bytes == 4 else values[..., [0, 0, 0, 1]]
    colors = page.colors.copy()
    if not layer.is_background:
        colors[document.clear_index] = 0
    return colors[values[..., 0]]


def _tiled(tiles: Rgba, places: NDArray[np.uint32], *masks: int) -> Rgba:
    """`tiles` is (count, height, width, 4). A place that names none of them stays clear."""
    (rows, columns), (count, height, width, _) = places.shape, tiles.shape
    numbers, flip_x, flip_y, flip_diagonal = (places & np.uint32(mask) for mask in masks)
    laid = np.zeros((rows, columns, height, width, 4), np.uint8)
    laid[numbers < count] = tiles[numbers[numbers < count]]
    if (turned := (flip_diagonal > 0) & (numbers < count)).any():
        if width != height:
            raise SpritewrightError("turned tiles that are not square are not read; export a PNG")
        laid[turned] = laid[turned].swapaxes(1, 2)
    laid[flip_x > 0] = laid[flip_x > 0][:, :, ::-1]
    laid[flip_y > 0] = laid[flip_y > 0][:, ::-1]
    return laid.swapaxes(1, 2).reshape(rows * height, columns * width, 4)
