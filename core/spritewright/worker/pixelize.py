"""The `pixelize` request."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from spritewright.formats.palettes import write_palette
from spritewright.options import PixelizeOptions
from spritewright.options.kinds import MAX_COLORS
from spritewright.pixelizer import PixelArt, Pixelizer
from spritewright.worker.drawings import CachedDraw
from spritewright.worker.request import Request


def pixelize(request: Request) -> None:
    """Replies with one picture for each. Several are the frames of one animation."""
    cached = CachedDraw(remember=True) if request.fields.get("remember") else None
    with _parsed(request.options) as options:
        pixelizer = Pixelizer(options, cached) if cached else Pixelizer(options)
    for art in _finished(request, pixelizer):
        request.reply(
            art.pixels,
            offset=art.offset,
            palette=None if art.palette is None else art.palette.tolist(),
            drawings=cached.misses if cached else None,
        )


def _finished(request: Request, pixelizer: Pixelizer) -> Iterator[PixelArt]:
    if request.count == 1:
        yield pixelizer.still(request.picture(), request.progress)
    else:
        yield from pixelizer.animate(request.pictures, request.count, request.progress)


@contextmanager
def _parsed(values: dict[str, Any]) -> Iterator[PixelizeOptions]:
    """A host's palette may be longer than the option's list, and then goes by way of a file."""
    colors = values.get("palette")
    if not isinstance(colors, list) or len(colors) <= MAX_COLORS:
        yield PixelizeOptions.parse(values)
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "palette.hex")
        write_palette(path, np.array(colors, np.uint8))
        yield PixelizeOptions.parse(values | {"palette": path})
