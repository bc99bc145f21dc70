"""Decodes the usual PNG straight into an array, in a few long calls, and a large one on two cores.

Pillow's `load` fills an image of its own, which must then be copied. It also asks for Python's lock
after every few kilobytes, and so hardly advances on a thread while another runs Python.
"""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile
from zlib_ng import zlib_ng

from spritewright.arrays import Rgba
from spritewright.formats.ahead import one_ahead
from spritewright.formats.srgb import is_plain

_MODES: dict[object, str] = {"RGB": "RGBX", "RGBA": "RGBA"}  # The X is filled with 255.
_HEADER = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4
_BAND_BYTES = 2**20


def read_plain_png(path: Path, image: ImageFile.ImageFile) -> Rgba | None:
    """None unless it is sound, in 8-bit RGB or RGBA, and needs no conversion.

    `image` is its header, and is left ready to decode the file in the usual way.
    """
    if not image.tile or image.info.get("interlace") or not is_plain(image):
        return None
    _, box, start, stored = image.tile[0]
    if stored not in _MODES or box not in (None, (0, 0, *image.size)):
        return None
    # PNG's filters refer to the row above, which for the first is all zeros.
    padded = np.zeros((1 + image.height, image.width, 4), np.uint8)
    pixels = padded[1:]
    try:
        stream = _joined_chunks(path, start - _HEADER.size, most=2 * pixels.nbytes + 2**12)
        if pixels.nbytes <= _BAND_BYTES:
            _decode(stream, pixels, image.mode)
        else:
            _decode_in_bands(stream, padded, image.mode)
    except (ValueError, struct.error, zlib_ng.error):  # type: ignore[misc]  # a wrong stub
        return None
    ends_early = stored == "RGB" and not pixels[-1, -1, 3]
    return None if ends_early else pixels


def _decode(stream: bytes | memoryview, pixels: Rgba, mode: str) -> None:
    size = pixels.shape[1], pixels.shape[0]
    Image.frombuffer(_MODES[mode], size, pixels).frombytes(stream, "zip", mode)


def _decode_in_bands(stream: memoryview, padded: Rgba, mode: str) -> None:
    """One thread inflates the next band, while Pillow undoes the filters of this one.

    Pillow takes only a zlib stream, so each band is wrapped in one that is not compressed. It
    begins with the finished row above, under no filter.
    """
    top, row_bytes = 0, 1 + padded.shape[1] * len(mode)
    for band in one_ahead(_inflated(stream, len(padded) - 1, row_bytes)):
        above, rows = padded[top, :, : len(mode)].tobytes(), len(band) // row_bytes
        _decode(zlib_ng.compress(b"\0" + above + band, 0), padded[top : top + 1 + rows], mode)
        top += rows


def _inflated(stream: memoryview, height: int, row_bytes: int) -> Iterator[bytes]:
    """Bands of whole rows, still filtered. A ValueError unless the stream holds just `height`."""
    inflater, rows = zlib_ng.decompressobj(), max(1, _BAND_BYTES // row_bytes)
    for top in range(0, height, rows):
        wanted = min(rows, height - top) * row_bytes
        given = stream[: wanted + wanted // 4 + 2**12]  # Not all, as what is left over is copied.
        band = inflater.decompress(given, wanted)
        if len(band) < wanted or inflater.eof != (top + rows >= height):
            raise ValueError("the rows and their stream do not end together")
        stream = stream[len(given) - len(inflater.unconsumed_tail) :]
        yield band


def _joined_chunks(path: Path, start: int, most: int) -> memoryview:
    """Empty if another chunk follows those of the pixels, as it may say to turn the picture."""
    data = np.empty(min(most, path.stat().st_size - start), np.uint8).data
    with path.open("rb") as file:
        file.seek(start)
        data = data[: file.readinto(data)]
    joined = place = 0
    while True:
        length, kind = _HEADER.unpack_from(data, place)
        if kind != b"IDAT":
            return data[: joined if kind == b"IEND" else 0]
        body = data[place + _HEADER.size :][:length]
        data[joined : joined + len(body)] = body
        joined, place = joined + len(body), place + _HEADER.size + length + _CHECKSUM_BYTES
