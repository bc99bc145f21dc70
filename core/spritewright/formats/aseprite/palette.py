"""The palette, which chunks of three forms change as a file goes on."""

import numpy as np

from spritewright.formats.aseprite import records
from spritewright.formats.aseprite.cursor import Cursor
from spritewright.formats.limits import MAX_ASEPRITE_PARTS, check_count

_MOST_ENTRIES = 65536


class ChangingPalette:
    def __init__(self) -> None:
        self.entries, self.count = np.zeros((_MOST_ENTRIES, 4), np.uint8), 0
        self._has_new_form, self._changes = False, 0

    def change(self, chunk: Cursor) -> None:
        self.count, first, last = chunk.read(records.PALETTE)
        check_count(max(self.count, last + 1), _MOST_ENTRIES, "entries in its palette")
        self._note_changes(len(indices := range(first, last + 1)))
        self._has_new_form = True
        for index in indices:
            flags, *self.entries[index] = chunk.read(records.ENTRY)
            if flags & 1:
                chunk.text()

    def change_in_old_form(self, chunk: Cursor, white: int) -> None:
        """Some versions write both forms, and only the new one has alpha."""
        if self._has_new_form:
            return
        (packets,), index = chunk.read(records.WORD), 0
        self._note_changes(packets)
        for _ in range(packets):
            skipped, count = chunk.take(2)
            colors = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
            index += skipped + len(colors)
            changed = self.entries[index - len(colors) : index]
            changed[:, :3], changed[:, 3] = np.rint(colors.clip(0, white) * (255 / white)), 255
            self.count = max(self.count, index)

    def _note_changes(self, count: int) -> None:
        self._changes += count
        check_count(self._changes, MAX_ASEPRITE_PARTS, "changes of its palette")
