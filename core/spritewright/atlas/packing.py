"""Lays clips out on a sheet, tightly or in a grid. The same clips always give the same layout."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spritewright.arrays import Rgba
from spritewright.atlas.layout import Atlas, Box, Clip, Slot, Tag
from spritewright.errors import SpritewrightError

MAX_SIDE = 16384
"""The largest texture that common GPUs and Godot take."""

_Pair = tuple[int, int]


class TooLargeError(SpritewrightError):
    """The frames do not fit on one sheet."""


def pack(
    clips: Sequence[Clip],
    trim: bool = True,
    padding: int = 1,
    extrude: int = 0,
    max_size: int = MAX_SIDE,
) -> Atlas:
    """Near to square, on shelves from tallest to shortest. Equal frames share one region.

    `padding` is the gap between frames, and `extrude` repeats their edges outward.
    """
    frames = _frames_of(clips)
    kept = [_visible(frame) if trim else _whole(frame) for frame in frames]
    first_seen: dict[tuple[int, bytes], int] = {}
    twins = [
        first_seen.setdefault((box.w, frame[box.pixels].tobytes()), index)
        for index, (frame, box) in enumerate(zip(frames, kept, strict=True))
    ]
    own, room = list(first_seen.values()), 2 * extrude + padding
    sizes = [(kept[index].w + room, kept[index].h + room) for index in own]
    corner_of = dict(zip(own, _tightest(sizes, max_size + padding), strict=True))
    return _checked(_atlas(clips, kept, [corner_of[twin] for twin in twins], extrude), max_size)


def grid(
    clips: Sequence[Clip],
    padding: int = 0,
    extrude: int = 0,
    pivot: tuple[float, float] | None = None,
) -> Atlas:
    """Untrimmed, in equal cells, a row for each clip. It depends on the frames' sizes alone.

    A sheet that would be too large that way is filled row by row, near to square, instead.
    """
    kept = [_whole(frame) for frame in _frames_of(clips)]
    room = 2 * extrude + padding
    width, height = max(box.w for box in kept) + room, max(box.h for box in kept) + room
    cells = [(row, column) for row, clip in enumerate(clips) for column in range(len(clip.frames))]
    if any(max((row + 1) * height, (column + 1) * width) > MAX_SIDE for row, column in cells):
        columns = math.ceil(math.sqrt(len(kept) * height / width))
        cells = [divmod(index, columns) for index in range(len(kept))]
    corners = [(column * width, row * height) for row, column in cells]
    return _checked(replace(_atlas(clips, kept, corners, extrude), pivot=pivot))


def lay_whole(clips: Sequence[Clip], corners: list[_Pair], extrude: int, size: _Pair) -> Atlas:
    """Untrimmed, with each frame at its corner, on a sheet of that size."""
    kept = [_whole(frame) for frame in _frames_of(clips)]
    return _checked(replace(_atlas(clips, kept, corners, extrude), size=size))


def check_clips(clips: Sequence[Clip]) -> None:
    if not clips:
        raise SpritewrightError("a sheet needs at least one frame")
    names = set[str]()
    for clip in clips:
        if clip.name in names:
            raise SpritewrightError(f"two sprites on the sheet are called {clip.name}; rename one")
        if len(clip.frames) != (len(clip.seconds) or 1) or min(clip.seconds, default=1) <= 0:
            raise SpritewrightError(f"{clip.name} needs a time above zero for each of its frames")
        names.add(clip.name)


def _frames_of(clips: Sequence[Clip]) -> list[Rgba]:
    check_clips(clips)
    return [frame for clip in clips for frame in clip.frames]


def _whole(frame: Rgba) -> Box:
    return Box(0, 0, frame.shape[1], frame.shape[0])


def _visible(frame: Rgba) -> Box:
    """An empty frame keeps one pixel: engines read a region of no size as the whole sheet."""
    columns, rows = (np.flatnonzero(frame[..., 3].any(axis)).tolist() or [0] for axis in (0, 1))
    return Box(columns[0], rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1)


def _tightest(sizes: list[_Pair], most: int) -> list[_Pair]:
    side = math.sqrt(sum(width * height for width, height in sizes))
    widest = max(width for width, _ in sizes)
    limits = sorted({max(widest, min(most, int(side * step / 20))) for step in range(18, 30)})
    tries = (_shelved(sizes, limit) for limit in limits)
    # Half the perimeter is least for a full square.
    return min(tries, key=lambda tried: (max(tried[0]) > most, sum(tried[0])))[1]


def _shelved(sizes: list[_Pair], limit: int) -> tuple[_Pair, list[_Pair]]:
    """The width and height of it all, and each size's corner."""
    corners = [(0, 0)] * len(sizes)
    x = y = right = bottom = 0
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        width, height = sizes[index]
        if x + width > limit:
            x, y = 0, bottom
        corners[index] = x, y
        x += width
        right, bottom = max(right, x), max(bottom, y + height)
    return (right, bottom), corners


def _atlas(clips: Sequence[Clip], kept: list[Box], corners: list[_Pair], extrude: int) -> Atlas:
    slots, tags = list[Slot](), list[Tag]()
    for clip in clips:
        indices = range(len(slots), len(slots) + len(clip.frames))
        seconds = tuple(map(float, clip.seconds))
        tags.append(Tag(clip.name, indices, seconds, clip.loop, clip.anchor))
        for index, frame in zip(indices, clip.frames, strict=True):
            (x, y), box = corners[index], kept[index]
            region = Box(x + extrude, y + extrude, box.w, box.h)
            slots.append(Slot(region, box, (frame.shape[1], frame.shape[0])))
    width = max(slot.region.x + slot.region.w for slot in slots) + extrude
    height = max(slot.region.y + slot.region.h for slot in slots) + extrude
    return Atlas((width, height), tuple(slots), tuple(tags), extrude)


def _checked(atlas: Atlas, max_size: int = MAX_SIDE) -> Atlas:
    width, height = atlas.size
    if max(width, height) > max_size:
        raise TooLargeError(
            f"the sheet would be {width}x{height}, past the limit of {max_size} a side; "
            "split it or make the sprites smaller"
        )
    return atlas
