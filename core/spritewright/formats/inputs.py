"""Turns what a Python caller passes as a picture into pixels."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.errors import SpritewrightError
from spritewright.formats.animated import read_animation
from spritewright.formats.failures import FileError, reading
from spritewright.formats.kinds import is_file_object
from spritewright.formats.limits import check_size
from spritewright.formats.read import read_image, read_image_or_svg, to_rgba

if TYPE_CHECKING:
    from spritewright.formats.svg import Svg

FilePath: TypeAlias = str | os.PathLike[str]
File: TypeAlias = FilePath | IO[bytes]
Picture: TypeAlias = File | Image.Image | NDArray[Any]
"""A path, a file object, a Pillow image, or an array as `from_array` takes it."""

_EACH_FRAME = "pass each frame by itself, or give the file to the spritewright command"


@contextmanager
def on_disk(picture: object) -> Iterator[Path | None]:
    """Where a path or a file object can be read during the block. None for anything else."""
    if is_file_object(picture):
        from spritewright.formats.file_objects import copy_of

        with copy_of(picture) as path:
            yield path
    else:
        yield Path(picture) if isinstance(picture, str | os.PathLike) else None


def to_still(picture: Picture) -> Rgba:
    """As `to_pixels`, but refuses an animated file, all of whose later frames would be lost.

    A Pillow image stands for the frame that it is at, which is how Pillow steps through a file.
    """
    with on_disk(picture) as path:
        _refuse_animation(path, _EACH_FRAME)
        return to_pixels(path or picture)


def to_still_or_svg(picture: Picture, cure: str) -> "Rgba | Svg":
    """As `to_still`, but an SVG is left to be drawn at whatever size is needed."""
    with on_disk(picture) as path:
        _refuse_animation(path, cure)
        still = read_image_or_svg(path) if path else to_pixels(picture)
    if is_file_object(picture) and not isinstance(still, np.ndarray):
        from spritewright.formats.file_objects import name_of

        return replace(still, path=name_of(picture))  # Its later messages name no copy.
    return still


def to_pixels(picture: Picture) -> Rgba:
    """The result may be `picture` itself, so it must not be written to."""
    with on_disk(picture) as path:
        if path:
            return read_image(path)
    if isinstance(picture, Image.Image):
        # Pillow decodes lazily, so a damaged file fails only now.
        with reading(Path(os.fsdecode(getattr(picture, "filename", "") or "the Pillow image"))):
            return to_rgba(picture)
    if isinstance(picture, np.ndarray):
        return from_array(picture)
    raise SpritewrightError(
        "A picture is a path, a file object, a Pillow image or a numpy array, "
        f"not {type(picture).__name__}."
    )


def from_array(array: NDArray[Any]) -> Rgba:
    """(height, width), or with 1 to 4 channels last: uint8, uint16, bool, or floats from 0 to 1."""
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise SpritewrightError(
            f"An array of shape {array.shape} is not a picture: "
            "give (height, width), or (height, width, 1 to 4 channels)."
        )
    check_size(array.shape[1], array.shape[0])
    levels = _in_8_bits(np.atleast_3d(array))
    channels = levels.shape[2]
    if channels == 4:
        return np.ascontiguousarray(levels)
    return to_rgba(Image.fromarray(levels[..., 0] if channels == 1 else levels))


def _refuse_animation(path: Path | None, cure: str) -> None:
    if path and (animation := read_animation(path)):
        raise FileError(path, f"this is an animation of {len(animation)} frames; {cure}")


def _in_8_bits(array: NDArray[Any]) -> NDArray[np.uint8]:
    if array.dtype == np.uint8:
        return array
    white = 65535 if array.dtype == np.uint16 else 255 if array.dtype.kind in "iu" else 1
    # Resampling overshoots a little, which is no reason to refuse a picture.
    slack = 0.5 if array.dtype.kind == "f" else 0
    if array.dtype.kind not in "biuf" or not -slack <= array.min() <= array.max() <= white + slack:
        raise SpritewrightError(
            f"An array of {array.dtype} must hold numbers from 0 to {white}: "
            "scale it, or convert it to uint8."
        )
    levels = np.empty(array.shape, np.uint8)
    for row, values in zip(levels, array, strict=True):
        row[...] = np.rint(values.astype(np.float32).clip(0, white) * (255 / white))
    return levels
