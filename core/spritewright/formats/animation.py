"""An animation that is decoded frame by frame, each time it is iterated."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from spritewright.arrays import Rgba


class Frame(NamedTuple):
    pixels: Rgba
    seconds: Fraction


class Tag(NamedTuple):
    """A named part of an animation. `repeats` is 0 for ever; ping-pong counts each way as one."""

    name: str
    frames: range
    repeats: int = 0
    is_reversed: bool = False
    is_ping_pong: bool = False

    def is_all_of(self, count: int) -> bool:
        """Whether it plays `count` frames just as they would play without it."""
        return self.frames == range(count) and not (self.is_reversed or self.is_ping_pong)

    def played(self) -> Iterator[int]:
        """Its frames as they are shown: all of its repeats, or one round of an endless loop."""
        way = self.frames[::-1] if self.is_reversed else self.frames
        yield from way
        if self.is_ping_pong and not self.repeats:
            yield from way[-2:0:-1]
        for _ in range(self.repeats - 1):
            way = way[::-1] if self.is_ping_pong else way
            yield from way[1:] if self.is_ping_pong and len(way) > 1 else way


@dataclass(frozen=True)
class Animation:
    """`plays` is 0 for ever. `video` is the file whose sound and subtitles go with the frames."""

    decode: Callable[[], Iterator[Frame]]
    count: int
    plays: int = 0
    video: Path | None = None
    has_subtitles: bool = False
    tags: tuple[Tag, ...] = ()

    def __iter__(self) -> Iterator[Frame]:
        return self.decode()

    def __len__(self) -> int:
        return self.count
