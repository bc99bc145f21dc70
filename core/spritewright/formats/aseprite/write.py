"""Writes frames as a file of one layer."""

import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import IO

import numpy as np
from PIL import Image

from spritewright.arrays import Colors
from spritewright.color.codes import RGB, to_codes
from spritewright.formats.animation import Tag
from spritewright.formats.aseprite import records
from spritewright.formats.aseprite.records import MAX_WORD, CelType, Chunk, LayerType
from spritewright.formats.picture import Entries, colors_in_all, to_indexed


def write_aseprite(
    file: IO[bytes],
    images: Sequence[Image.Image],
    seconds: Sequence[Fraction],
    tags: Sequence[Tag],
    palette: Colors | None,
) -> None:
    """Index i is `palette[i]`. Equal frames are not linked, so a retouch changes only its own."""
    entries, is_indexed = _color_table(colors_in_all(images), palette)
    chunks = [
        _chunk(Chunk.PROFILE, records.PROFILE.pack(records.SRGB)),
        _palette(entries),
        _layer(),
        *([_tags(tags)] if tags else []),
    ]
    file.seek(records.HEADER.size)  # It states the file's size, so it is written last.
    for image, milliseconds in zip(images, _milliseconds(seconds), strict=True):
        full = image.convert("RGBA")
        chunks.append(_cel(to_indexed(np.asarray(full), entries) if is_indexed else full))
        size, count = records.FRAME.size + sum(map(len, chunks)), len(chunks)
        file.write(records.FRAME.pack(size, records.FRAME_MAGIC, count, milliseconds, count))
        file.writelines(chunks)
        chunks = []
    bits, clear_index = (8, len(entries) - 1) if is_indexed else (32, 0)
    header = records.HEADER.pack(
        *(file.tell(), records.FILE_MAGIC, len(images), *images[0].size, bits),
        *(records.HAS_LAYER_OPACITY, next(_milliseconds(seconds)), clear_index, len(entries)),
    )
    file.seek(0)
    file.write(header)


def _color_table(used: Entries | None, palette: Colors | None) -> tuple[Entries, bool]:
    """With whether the sprite is indexed. That takes a last entry for clear, for the eraser."""
    entries = np.empty(0, np.uint32) if palette is None else to_codes(palette) | ~RGB
    if used is not None:
        visible = used[used > 0]
        entries = np.concatenate([entries, np.setdiff1d(visible | ~RGB, entries)])
        if len(entries) < 256 and (visible >= ~RGB).all():
            return np.append(entries, np.uint32(0)), True
    return entries if len(entries) else np.array([~RGB]), False


def _milliseconds(seconds: Sequence[Fraction]) -> Iterator[int]:
    """Rounds the clock, not each time, so 24 frames a second does not drift."""
    clock, written = Fraction(0), 0
    for time in seconds:
        clock += time
        step = max(1, round(clock * 1000) - written)
        written += step
        yield min(step, MAX_WORD)


def _palette(entries: Entries) -> bytes:
    colors = entries.astype("<u4").view(np.uint8).reshape(-1, 4).tolist()
    listed = (records.ENTRY.pack(0, *color) for color in colors)
    return _chunk(Chunk.PALETTE, records.PALETTE.pack(len(colors), 0, len(colors) - 1), *listed)


def _layer() -> bytes:
    fields = records.LAYER.pack(records.VISIBLE | records.EDITABLE, LayerType.IMAGE, 0, 0, 255)
    return _chunk(Chunk.LAYER, fields, _text("Layer 1"))


def _tags(tags: Sequence[Tag]) -> bytes:
    parts = [records.TAGS.pack(len(tags))]
    for tag in tags:
        direction = records.REVERSE * tag.is_reversed | records.PING_PONG * tag.is_ping_pong
        repeats = min(tag.repeats, MAX_WORD)
        parts += (
            records.TAG.pack(tag.frames[0], tag.frames[-1], direction, repeats),
            _text(tag.name),
        )
    return _chunk(Chunk.TAGS, *parts)


def _cel(image: Image.Image) -> bytes:
    place = records.CEL.pack(0, 0, 0, 255, CelType.COMPRESSED, 0)
    return _chunk(Chunk.CEL, place, records.SIZE.pack(*image.size), zlib.compress(image.tobytes()))


def _chunk(kind: Chunk, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return records.CHUNK.pack(records.CHUNK.size + len(body), kind) + body


def _text(text: str) -> bytes:
    data = text.encode(errors="replace")[:MAX_WORD]
    return records.WORD.pack(len(data)) + data
