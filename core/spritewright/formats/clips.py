"""Turns what a Python caller passes as an animation into frames that can be read again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spritewright.arrays import Rgba
from spritewright.formats.animated import read_animation
from spritewright.formats.inputs import Picture, on_disk, to_still_or_svg
from spritewright.formats.kinds import is_file_object

if TYPE_CHECKING:
    from spritewright.formats.svg import Svg


@dataclass(frozen=True)
class Clip:
    """`count` frames. An animated file's `milliseconds` are known once it has been decoded."""

    decode: Callable[[], Iterable["Rgba | Svg"]]
    count: int
    milliseconds: Sequence[float] = ()

    @classmethod
    def of(cls, given: Picture | Sequence[Picture]) -> "Clip":
        """A picture, an animated file, or a list of frames."""
        if isinstance(given, Sequence) and not isinstance(given, str | bytes):
            return cls.of_pictures(given)
        with on_disk(given) as path:
            if path is None:
                return cls.held([given])
            clip = cls.of_file(path)
            if not is_file_object(given):
                return clip
            frames = list(clip.decode())  # The copy on disk is about to go.
            return cls(lambda: frames, len(frames), clip.milliseconds)

    @classmethod
    def of_pictures(cls, pictures: Sequence[Picture]) -> "Clip":
        if any(map(is_file_object, pictures)):  # A stream may not rewind.
            return cls.held(pictures)
        return cls(lambda: map(to_frame, pictures), len(pictures))

    @classmethod
    def held(cls, pictures: Iterable[Picture]) -> "Clip":
        """Copies them all now: an iterator may give one image again and again, changed."""
        frames = [to_frame(p.copy() if isinstance(p, np.ndarray) else p) for p in pictures]
        return cls(lambda: frames, len(frames))

    @classmethod
    def of_file(cls, path: Path) -> "Clip":
        if (animation := read_animation(path)) is None:
            return cls.of_pictures([path])
        milliseconds: list[float] = []

        def decode() -> Iterator[Rgba]:
            milliseconds.clear()
            for frame in animation:
                milliseconds.append(float(frame.seconds * 1000))
                yield frame.pixels

        return cls(decode, len(animation), milliseconds)


def to_frame(picture: Picture) -> "Rgba | Svg":
    return to_still_or_svg(picture, "give its path alone, not in a list")
