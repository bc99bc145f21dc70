"""Turns a file's bytes into a `Document`. Chunks that shape no picture are passed over."""

from fractions import Fraction

from spritewright.errors import SpritewrightError
from spritewright.formats import limits
from spritewright.formats.animation import Tag
from spritewright.formats.aseprite import records
from spritewright.formats.aseprite.cursor import Cursor
from spritewright.formats.aseprite.document import Cel, Document, Layer, Page, Stored, Tileset
from spritewright.formats.aseprite.palette import ChangingPalette
from spritewright.formats.aseprite.records import CelType, Chunk, LayerType
from spritewright.formats.kinds import DEFAULT_FPS

_LINKS_TO_TILES, _HOLDS_TILES = 1, 2


def parse(data: bytes) -> Document:
    """Call this inside `reading(path)`."""
    file = Cursor(data)
    _, _, count, width, height, bits, flags, usual, clear_index, _ = file.read(records.HEADER)
    limits.check_size(width, height)
    limits.check_animation(count, width * height)
    if bits not in (8, 16, 32) or not count:
        raise ValueError(f"{count} frames at {bits} bits a pixel")
    parser = _Parser(Document(width, height, bits // 8, flags, clear_index), count)
    for _ in range(count):
        size, magic, old_chunks, milliseconds, chunks = file.read(records.FRAME)
        if magic != records.FRAME_MAGIC:
            raise ValueError("a frame is not where it should be")
        seconds = Fraction(milliseconds or usual, 1000) or Fraction(1, DEFAULT_FPS)
        parser.add_frame(
            Cursor(file.take(size - records.FRAME.size)), chunks or old_chunks, seconds
        )
    return parser.document


class _Parser:
    def __init__(self, document: Document, frame_count: int) -> None:
        self.document, self._frame_count = document, frame_count
        self._palette, self._chunk_count = ChangingPalette(), 0
        self._open_groups: tuple[int, ...] = ()

    def add_frame(self, frame: Cursor, chunks: int, seconds: Fraction) -> None:
        self._chunk_count += chunks
        limits.check_count(self._chunk_count, limits.MAX_ASEPRITE_PARTS, "layers and cels")
        cels: dict[int, Cel] = {}
        for _ in range(chunks):
            size, kind = frame.read(records.CHUNK)
            self._add_chunk(kind, Cursor(frame.take(size - records.CHUNK.size)), cels)
        if not self.document.pages:
            self.document.palette = self._palette.entries[: self._palette.count].copy()
        self.document.pages.append(Page(seconds, cels, self._palette.entries[:256].copy()))

    def _add_chunk(self, kind: int, chunk: Cursor, cels: dict[int, Cel]) -> None:
        match kind:
            case Chunk.LAYER:
                self._add_layer(chunk)
            case Chunk.CEL:
                self._add_cel(chunk, cels)
            case Chunk.TILESET:
                self._add_tileset(chunk)
            case Chunk.TAGS:
                self._set_tags(chunk)
            case Chunk.PALETTE:
                self._palette.change(chunk)
            case Chunk.OLD_PALETTE | Chunk.SIX_BIT_PALETTE:
                self._palette.change_in_old_form(chunk, 255 if kind == Chunk.OLD_PALETTE else 63)
            case Chunk.PROFILE if chunk.read(records.PROFILE) == (records.ICC,):
                self.document.profile = bytes(chunk.take(*chunk.read(records.DWORD)))

    def _add_layer(self, chunk: Cursor) -> None:
        flags, kind, depth, mode, opacity = chunk.read(records.LAYER)
        name, layers = chunk.text(), self.document.layers
        if kind > max(LayerType):
            raise SpritewrightError(f"layers of type {kind} are not read; export a PNG")
        limits.check_count(depth, limits.MAX_ASEPRITE_DEPTH, "groups within each other")
        groups = self._open_groups[:depth]
        self._open_groups = (*groups, len(layers)) if kind == LayerType.GROUP else groups
        is_visible = flags & (records.VISIBLE | records.REFERENCE) == records.VISIBLE
        is_shown = is_visible and (not groups or layers[groups[-1]].is_shown)
        opacity = opacity if self.document.flags & records.HAS_LAYER_OPACITY else 255
        tileset = chunk.read(records.DWORD)[0] if kind == LayerType.TILEMAP else None
        is_background = bool(flags & records.BACKGROUND)
        layers.append(Layer(name, groups, is_shown, is_background, mode, opacity, tileset))

    def _add_cel(self, chunk: Cursor, cels: dict[int, Cel]) -> None:
        layer, x, y, opacity, kind, z_index = chunk.read(records.CEL)
        if kind > max(CelType):
            raise SpritewrightError(f"cels of type {kind} are not read; export a PNG")
        if layer >= len(self.document.layers):
            raise ValueError("a cel is on a layer that is missing")
        if kind == CelType.LINKED:
            (frame,), pages = chunk.read(records.WORD), self.document.pages
            if frame >= len(pages) or layer not in pages[frame].cels:
                raise ValueError("a cel is linked to one that is missing")
            cels[layer] = (
                pages[frame].cels[layer]._replace(x=x, y=y, opacity=opacity, z_index=z_index)
            )
            return
        width, height = chunk.read(records.SIZE)
        bits, *masks = chunk.read(records.TILEMAP) if kind == CelType.TILEMAP else (32,)
        if bits != 32:
            raise SpritewrightError(f"{bits}-bit tilemaps are not read; export a PNG")
        stored = Stored(width, height, chunk.rest, kind != CelType.RAW)
        cels[layer] = Cel(x, y, opacity, z_index, stored, tuple(masks))

    def _add_tileset(self, chunk: Cursor) -> None:
        number, flags, count, width, height = chunk.read(records.TILESET)
        chunk.text()
        chunk.take(8 if flags & _LINKS_TO_TILES else 0)
        stored = None
        if flags & _HOLDS_TILES:
            stored = Stored(width, height * count, chunk.take(*chunk.read(records.DWORD)))
        self.document.tilesets[number] = Tileset(width, height, stored)

    def _set_tags(self, chunk: Cursor) -> None:
        (count,), tags = chunk.read(records.TAGS), self.document.tags
        limits.check_count(len(tags) + count, limits.MAX_FRAMES, "tags")
        for _ in range(count):
            first, last, direction, repeats = chunk.read(records.TAG)
            # Aseprite opens a file whose tag outlasts its frames, so that is no reason to refuse.
            name, frames = chunk.text(), range(self._frame_count)[first : last + 1]
            if frames:
                ways = bool(direction & records.REVERSE), bool(direction & records.PING_PONG)
                tags.append(Tag(name, frames, repeats, *ways))
