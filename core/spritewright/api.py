"""`pixelize` and `pixelize_frames`: pictures in, Pillow images out."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar, cast

import numpy as np
from PIL import Image

from spritewright.errors import OptionError, SpritewrightError
from spritewright.formats.animated import read_animation
from spritewright.formats.picture import color_table, colors_in, to_image, to_indexed
from spritewright.inputs import FilePath, Picture, to_still_or_svg
from spritewright.options import Options, PixelizeOptions
from spritewright.pixelizer import Animator, Pixelizer

Keywords = ParamSpec("Keywords")
Declared = TypeVar("Declared", bound=Options)
Given = TypeVar("Given")
Result = TypeVar("Result")


def with_keywords(
    declared: Callable[Keywords, Declared],
) -> Callable[
    [Callable[[Given, Declared], Result]], Callable[Concatenate[Given, Keywords], Result]
]:
    """Gives a function of (input, options) the options' fields as its keywords.

    Editors, type checkers and `help` all see them, though they are declared only once.
    """

    def decorate(
        function: Callable[[Given, Declared], Result],
    ) -> Callable[Concatenate[Given, Keywords], Result]:
        own = inspect.signature(function)

        def call(given: Given, /, *args: Keywords.args, **keywords: Keywords.kwargs) -> Result:
            if args:
                raise OptionError("Give options by keyword, as in cell=4 or reference=image.")
            return function(given, cast(type[Declared], declared).parse_strictly(keywords))

        first = next(iter(own.parameters.values())).replace(kind=inspect.Parameter.POSITIONAL_ONLY)
        keywords = inspect.signature(declared).parameters.values()
        call.__dict__["__signature__"] = own.replace(parameters=[first, *keywords])
        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(call, name, getattr(function, name))
        return call

    return decorate


@with_keywords(PixelizeOptions)
def pixelize(image: Picture, options: PixelizeOptions) -> Image.Image:
    """Turns a path, a Pillow image or an array into pixel art.

    The keywords are the command's flags. The result is in mode P, in the palette's order, if 256
    entries hold it, and otherwise RGBA. Whatever a caller can get wrong is a `SpritewrightError`.
    """
    if options.sequence:
        raise OptionError("Option sequence has no effect on one picture: call pixelize_frames.")
    art = Pixelizer(options).still(to_still_or_svg(image, "give its path to pixelize_frames"))
    return to_image(art.pixels, art.palette)


@with_keywords(PixelizeOptions)
def pixelize_frames(
    frames: Iterable[Picture] | FilePath, options: PixelizeOptions
) -> list[Image.Image]:
    """As `pixelize`, for the frames of an animation: one grid, one palette, and no flicker.

    `frames` are pictures, or the path of an animation or a video. A file's frames keep their times,
    in milliseconds, as `info["duration"]`.
    """
    if isinstance(frames, str | os.PathLike):
        return _pixelize_file(Path(frames), options)
    if not isinstance(frames, Iterable):
        raise SpritewrightError(
            "pixelize_frames takes the path of an animated file, or a sequence of pictures, "
            "such as PIL.ImageSequence.Iterator(image)."
        )
    return _pixelize_together(frames, options)


def _pixelize_file(path: Path, options: PixelizeOptions) -> list[Image.Image]:
    if (animation := read_animation(path)) is None:
        return _pixelize_together([path], options)
    milliseconds = []

    def decode() -> Iterator[Picture]:
        for frame in animation:
            milliseconds.append(float(frame.seconds * 1000))
            yield frame.pixels

    images = _pixelize_together(decode(), options)
    for image, duration in zip(images, milliseconds, strict=True):
        image.info["duration"] = duration
    return images


def _pixelize_together(frames: Iterable[Picture], options: PixelizeOptions) -> list[Image.Image]:
    animator, cure = Animator(Pixelizer(options)), "give its path alone, not in a list"
    drawn = [animator.draw(to_still_or_svg(frame, cure)) for frame in frames]
    if not drawn:
        return []
    arts = list(animator.complete(drawn)[0])
    finished = [art.pixels for art in arts]
    # One table for all, as Pillow saves an APNG with the first frame's.
    entries = color_table(colors_in(np.vstack(finished)), arts[0].palette)
    return [Image.fromarray(f) if entries is None else to_indexed(f, entries) for f in finished]
