"""Keeps what the network drew, for a preview's next palette and for a shot's finish."""

import hashlib
from collections.abc import Hashable
from pathlib import Path

from spritewright.arrays import Rgba
from spritewright.formats.read import read_image
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Drawn, Pixelizer
from spritewright.pixelizer.references import file_digest
from spritewright.progress import Progress, quiet

_MOST_CELLS = 2**25  # some 300 MB


class _Drawings:
    """By the picture's digest and the drawing key. The least recently used goes first."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._kept: dict[tuple[Hashable, Hashable], Drawn] = {}
        self._sizes: dict[Hashable, tuple[int, int]] = {}  # so that a file need not be decoded
        self._cells = 0

    def find(self, digest: Hashable, pixelizer: Pixelizer) -> Drawn | None:
        size = self._sizes.get(digest)
        return self._kept.get((digest, pixelizer.drawing_key(*size))) if size else None

    def keep(self, digest: Hashable, pixelizer: Pixelizer, drawn: Drawn) -> None:
        key = digest, pixelizer.drawing_key(*drawn.size)
        if self._kept.pop(key, None) is None:
            self._cells += _count_cells(drawn)
        self._kept[key], self._sizes[digest] = drawn, drawn.size
        while len(self._kept) > 1 and self._cells > _MOST_CELLS:
            self._cells -= _count_cells(self._kept.pop(next(iter(self._kept))))


DRAWINGS = _Drawings()


class Recalling(Pixelizer):
    """Draws a picture, or a file, only if it is not kept. `drawings` counts those it drew."""

    def __init__(self, options: PixelizeOptions, remember: bool = False) -> None:
        super().__init__(options)
        self.drawings, self._remember = 0, remember

    def draw(self, image: Rgba | Path, progress: Progress = quiet) -> Drawn:
        digest = _digest(image)
        if drawn := DRAWINGS.find(digest, self):
            progress(1)
        else:
            drawn = super().draw(read_image(image) if isinstance(image, Path) else image, progress)
            self.drawings += 1
        if self._remember:
            DRAWINGS.keep(digest, self, drawn)
        return drawn


def _digest(image: Rgba | Path) -> Hashable:
    if isinstance(image, Path):
        return file_digest(image)
    return hashlib.sha1(image.data).digest(), image.shape


def _count_cells(drawn: Drawn) -> int:
    return sum(frame.peak_alpha.size for frame in drawn.frames)
