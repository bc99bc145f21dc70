"""`sketch` and `colorize`: a picture's line art, and line art coloured like a reference."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image

from spritewright.api import with_keywords
from spritewright.arrays import Rgba
from spritewright.errors import ModelError, OptionError, SpritewrightError
from spritewright.formats.failures import FileError
from spritewright.inputs import Picture, to_pixels, to_still
from spritewright.models.runtime import load_model
from spritewright.options import ColorizeOptions, SketchOptions
from spritewright.sketching.lines import draw_lines, on_paper


@with_keywords(SketchOptions)
def sketch(image: Picture, options: SketchOptions) -> Image.Image:
    """Draws a picture's line art: black lines, in RGBA, at the picture's size."""
    return Image.fromarray(sketcher(options)(to_still(image)))


@with_keywords(ColorizeOptions)
def colorize(sketch: Picture, options: ColorizeOptions) -> Image.Image:
    """Colours a sketch like `reference`, which is a path, a Pillow image or an array too.

    The result is RGBA, at the sketch's size.
    """
    return Image.fromarray(colorizer(options)(to_still(sketch)))


def sketcher(options: SketchOptions) -> Callable[[Rgba], Rgba]:
    """`sketch`, over arrays."""
    model = load_model("sketch", options.model_folder, options.device)
    return lambda art: on_paper(draw_lines(art, options.density, model), options.transparent)


def colorizer(options: ColorizeOptions) -> Callable[[Rgba], Rgba]:
    """`colorize`, over arrays. The reference is read and studied once, for all sketches."""
    if options.reference is None:
        raise OptionError("Option reference is missing: give the picture to take the colours from.")
    from spritewright.sketching.paint import Colorist  # It imports SciPy, which is slow.

    try:
        reference = to_pixels(options.reference)
        mdsg = load_model("sketch", None, options.device)
        mdtn = load_model("colorize", options.model_folder, options.device)
        colorist = Colorist(reference, mdsg, mdtn)
    except ModelError:
        raise
    except SpritewrightError as error:  # No sketch is to blame, and none can be coloured.
        is_unnamed = isinstance(options.reference, Path) and not isinstance(error, FileError)
        name = f"{options.reference}: " if is_unnamed else ""
        raise OptionError(f"Option reference: {name}{error}") from error
    return lambda lines: colorist.paint(lines, options.transparent)
