"""Draws a frame's visible layers as one picture."""

import math
from collections import defaultdict

import numpy as np

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats import limits
from spritewright.formats.aseprite import blending
from spritewright.formats.aseprite.cels import pixels_of, size_of, tileset_of
from spritewright.formats.aseprite.document import Document, Layer, Page
from spritewright.formats.aseprite.records import HAS_GROUP_BLENDING


def check_drawable(document: Document) -> None:
    """Links and tiles let a small file ask for a vast amount of drawing, so we add it up first."""
    total, canvas = 0, document.width * document.height
    for page in document.pages:
        groups = set[int]()
        for index in _shown(document, page):
            cel, layer = page.cels[index], document.layers[index]
            pixels = math.prod(size_of(cel, layer, document))
            if cel.masks and (tiles := tileset_of(layer, document).stored):
                pixels += tiles.width * tiles.height
            around = _blended_groups(document, layer)
            held = pixels + canvas * len(around)
            limits.check_count(held, limits.MAX_PIXELS, "pixels in a cel and the groups around it")
            _check_mode(layer)
            groups.update(around)
            total += pixels
        for index in groups:
            _check_mode(document.layers[index])
        total += canvas * len(groups)
        limits.check_count(total, limits.MAX_ANIMATION_PIXELS, "pixels in all cels")


def flatten(document: Document, page: Page) -> Rgba:
    return _draw(document, page, _shown(document, page), 0)


def _shown(document: Document, page: Page) -> list[int]:
    return [index for index in page.cels if document.layers[index].is_shown]


def _blended_groups(document: Document, layer: Layer) -> tuple[int, ...]:
    """Without the header's flag, groups only hide their layers, or show them."""
    return layer.groups if document.flags & HAS_GROUP_BLENDING else ()


def _check_mode(layer: Layer) -> None:
    if layer.mode != blending.NORMAL and layer.mode not in blending.MODES:
        name = blending.UNREAD_MODES.get(layer.mode, layer.mode)
        raise SpritewrightError(
            f"the blend mode {name} is not read; merge the layer {layer.name[:40]!r} down, "
            "or export a PNG"
        )


def _draw(document: Document, page: Page, indices: list[int], depth: int) -> Rgba:
    """The layers `indices`, which share `depth` groups. A group below those is drawn apart."""
    members = defaultdict(list)
    for index in indices:
        members[(*_blended_groups(document, document.layers[index]), index)[depth]].append(index)

    def order(index: int) -> tuple[int, int]:
        z_index = page.cels[index].z_index if index in page.cels else 0
        return index + z_index, z_index

    canvas = np.zeros((document.height, document.width, 4), np.uint8)
    for index in sorted(members, key=order):
        layer = document.layers[index]
        if members[index] == [index]:
            _draw_cel(canvas, document, page, index)
        else:
            group = _draw(
                document, page, [one for one in members[index] if one != index], depth + 1
            )
            blending.lay_over(canvas, group, layer.mode, layer.opacity)
    return canvas


def _draw_cel(canvas: Rgba, document: Document, page: Page, index: int) -> None:
    cel, layer = page.cels[index], document.layers[index]
    width, height = size_of(cel, layer, document)
    left, top = max(cel.x, 0), max(cel.y, 0)
    below = canvas[top : max(cel.y + height, 0), left : max(cel.x + width, 0)]
    if below.size:
        above = pixels_of(cel, layer, page, document)[top - cel.y :, left - cel.x :]
        opacity = round(cel.opacity * layer.opacity / 255)
        blending.lay_over(below, above[: len(below), : below.shape[1]], layer.mode, opacity)
