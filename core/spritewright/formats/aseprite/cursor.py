"""Reads one field after another, and never past the end of its own bytes."""

from struct import Struct
from typing import Any

from spritewright.formats.aseprite.records import WORD


class Cursor:
    def __init__(self, data: bytes | memoryview) -> None:
        self.rest = memoryview(data)

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise EOFError("a part of this Aseprite file ends early")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, record: Struct) -> tuple[Any, ...]:
        return record.unpack(self.take(record.size))

    def text(self) -> str:
        return str(self.take(*self.read(WORD)), "utf-8", "replace")
