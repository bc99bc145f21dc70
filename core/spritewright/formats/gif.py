"""GIFs, one frame at a time. Pillow's own writer holds them all, and reorders palettes."""

import os
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from spritewright.arrays import Colors, Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.animation import Frame
from spritewright.formats.limits import MAX_FRAMES, check_count
from spritewright.formats.picture import Entries, color_table, colors_in, shown_by, to_indexed

_MAX_FIELD = 65535
_SHORTEST_DELAY = 2  # In hundredths of a second. Browsers stretch a shorter one to 10.
_CLEAR_AFTERWARDS = 2


def check_gif_length(path: Path) -> None:
    """A GIF states no frame count, and Pillow would count millions to the end before we see it."""
    with path.open("rb") as file:
        _skip_color_table(file, file.read(13)[10])
        count = 0
        while (mark := file.read(1)) in (b"!", b","):
            if mark == b",":
                check_count(count := count + 1, MAX_FRAMES, "frames")
                _skip_color_table(file, file.read(9)[8])
            file.read(1)
            while length := int.from_bytes(file.read(1)):
                file.seek(length, os.SEEK_CUR)


def _skip_color_table(file: IO[bytes], flags: int) -> None:
    file.seek(6 << (flags & 7) if flags & 0x80 else 0, os.SEEK_CUR)


def write_gif(file: IO[bytes], frames: Iterable[Frame], plays: int, palette: Colors | None) -> None:
    """The first frame's colour table serves every frame that it can."""
    shared: Entries | None = None
    for pixels, delay in _delays(frames):
        pixels, used = _within_gif_colors(pixels)
        fits = shared is not None and np.isin(used, shown_by(shared)).all()
        entries = shared if fits and shared is not None else _table(used, palette)
        image = to_indexed(pixels, entries)
        if shared is None:
            shared = entries
            file.writelines(_header(image, plays))
        blocks = GifImagePlugin.getdata(
            image,
            duration=10 * delay,
            disposal=_CLEAR_AFTERWARDS,
            transparency=image.info.get("transparency"),
            include_color_table=entries is not shared,
        )
        file.writelines(blocks)
    file.write(b";")


def _header(image: Image.Image, plays: int) -> list[bytes]:
    if max(image.size) > _MAX_FIELD:
        raise SpritewrightError(f"a GIF is at most {_MAX_FIELD} pixels a side; write a PNG")
    repeats = None if plays == 1 else min(max(plays - 1, 0), _MAX_FIELD)
    background = image.info.get("transparency", 0)
    settings = {"loop": repeats, "background": background, "duration": 1}  # The last asks for 89a.
    return GifImagePlugin.getheader(image, info=settings)[0]


def _delays(frames: Iterable[Frame]) -> Iterator[tuple[Rgba, int]]:
    """Rounds the clock, not each delay, so 24 frames a second does not drift.

    Above 50 frames a second some are dropped, unless they came from a GIF that fast.
    """
    clock, written = Fraction(0), 0
    for frame in frames:
        clock += frame.seconds
        delay = round(clock * 100) - written
        if delay >= _SHORTEST_DELAY or frame.seconds == Fraction(1, 100) or not written:
            written += max(delay, 1)
            yield frame.pixels, min(max(delay, 1), _MAX_FIELD)


def _within_gif_colors(pixels: Rgba) -> tuple[Rgba, Entries]:
    """A GIF has no translucency, and 256 colours a frame."""
    visible = pixels[..., 3:] >= 128
    pixels = (pixels | np.array([0, 0, 0, 255], np.uint8)) * visible
    used = colors_in(pixels)
    if used is None:
        raise SpritewrightError(
            "a GIF holds 256 colours, transparency among them; ask for fewer, or write PNG or WebP"
        )
    return pixels, used


def _table(used: Entries, palette: Colors | None) -> Entries:
    """Has a clear entry where there is room: decoders go by the first frame to expect one."""
    with_clear = np.union1d(used, np.zeros(1, used.dtype))
    entries = color_table(with_clear if len(with_clear) <= 256 else used, palette)
    assert entries is not None
    return entries
