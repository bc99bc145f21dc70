"""Composes `sketch` and `colorize`: loads what each needs, once for any number of pictures."""

from collections.abc import Callable
from pathlib import Path

from spritewright.arrays import Rgba
from spritewright.errors import ModelError, OptionError, SpritewrightError
from spritewright.formats.failures import FileError
from spritewright.formats.inputs import to_pixels
from spritewright.models.runtime import load_model
from spritewright.options import ColorizeOptions, SketchOptions
from spritewright.sketching.lines import draw_lines, on_paper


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
        if options.background != "keep":
            from spritewright.background import clear_background

            reference = clear_background(reference, options.background)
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
