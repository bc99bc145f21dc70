"""The fixed parts of the file, for the reader and the writer. `x` skips what neither needs."""

from enum import IntEnum
from struct import Struct

FILE_MAGIC, FRAME_MAGIC = 0xA5E0, 0xF1FA
MAX_WORD = 65535

HEADER = Struct("<IHHHHHIH8xB3xH94x")
"""Bytes, magic, frames, width, height, bits a pixel, flags, milliseconds, clear index, colours."""
FRAME = Struct("<IHHH2xI")
"""Bytes, magic, chunks in the old field, milliseconds, chunks."""
CHUNK = Struct("<IH")
"""Bytes, type."""
LAYER = Struct("<HHH4xHB3x")
"""Flags, type, depth in groups, blend mode, opacity. The name follows."""
CEL = Struct("<HhhBHh5x")
"""Layer, x, y, opacity, type, z-index."""
SIZE = Struct("<HH")
TILEMAP = Struct("<H4I10x")
"""Bits a tile, and the masks of its number and of its flips along x, y and the diagonal."""
TILESET = Struct("<IIIHH16x")
"""Id, flags, tiles, and a tile's width and height. The name follows."""
PROFILE = Struct("<H14x")
PALETTE = Struct("<III8x")
"""Entries in all, and the first and last that follow."""
ENTRY = Struct("<H4B")
"""Whether a name follows, and RGBA."""
TAGS = Struct("<H8x")
TAG = Struct("<HHBH10x")
"""First frame, last frame, direction, repeats. The name follows."""
WORD, DWORD = Struct("<H"), Struct("<I")

HAS_LAYER_OPACITY, HAS_GROUP_BLENDING = 1, 2
VISIBLE, EDITABLE, BACKGROUND, REFERENCE = 1, 2, 8, 64
REVERSE, PING_PONG = 1, 2
SRGB, ICC = 1, 2


class Chunk(IntEnum):
    OLD_PALETTE = 0x0004
    SIX_BIT_PALETTE = 0x0011
    LAYER = 0x2004
    CEL = 0x2005
    PROFILE = 0x2007
    TAGS = 0x2018
    PALETTE = 0x2019
    TILESET = 0x2023


class LayerType(IntEnum):
    IMAGE = 0
    GROUP = 1
    TILEMAP = 2


class CelType(IntEnum):
    RAW = 0
    LINKED = 1
    COMPRESSED = 2
    TILEMAP = 3
