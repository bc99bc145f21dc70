"""`spritewright palette`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spritewright.batch.options import PaletteOptions
from spritewright.cli.flags import declared_flags, file_flags
from spritewright.errors import SpritewrightError
from spritewright.options import PixelizeOptions
from spritewright.options.kinds import MAX_COLORS

if TYPE_CHECKING:
    from spritewright.arrays import Colors


@click.command(short_help="Make one palette for a set of images.")
@file_flags("The palette file: .gpl, .hex or .png.")
@declared_flags(PaletteOptions)
def palette(inputs: tuple[Path, ...], output: str, force: bool, **values: Any) -> None:
    """Make one palette for a set of images, to pass to pixelize --palette.

    Each INPUT is a file or a folder. Transparent pixels use up no colour.
    """
    given = PaletteOptions.parse(values)
    # To pixelize, auto beside a palette means all of it. A number leaves out what is not needed.
    count = MAX_COLORS if given.palette and given.colors == "auto" else given.colors
    options = given.as_json() | {"colors": count, "cell": 1}
    _run(inputs, output, force, PixelizeOptions.parse(options))


def _run(named: tuple[Path, ...], output: str, force: bool, options: PixelizeOptions) -> None:
    # Imported late, so that help and wrong usage need neither numpy nor ONNX Runtime.
    from spritewright.batch.destination import Destination, output_path
    from spritewright.batch.inputs import find_inputs
    from spritewright.cli.progress import report
    from spritewright.formats.failures import FileError
    from spritewright.formats.palettes import check_palette_output, write_palette

    path = output_path(output)
    check_palette_output(path)
    inputs, problems = find_inputs(named, path)
    sources = [entry.path for entry in inputs]
    read = [*sources, options.palette] if isinstance(options.palette, Path) else sources
    with Destination(path, False, read, force).writing([path]):
        # auto covers every colour whatever its area, so only a number makes pictures compete.
        if len(sources) > 1 and isinstance(options.colors, int) and not options.palette:
            colors = share_palette(sources, options.colors, options, problems)
        else:
            colors = fit_palette(sources, options, problems)
        for problem in problems:
            report(problem)
        if colors is not None:
            if problems and path.exists() and not force:
                cause = "kept, since the new palette lacks some inputs; --force replaces it"
                raise FileError(path, cause)
            write_palette(path, colors)
            click.echo(f"Wrote {len(colors)} colours to {path}")
    if problems:
        raise click.exceptions.Exit(1)
    if colors is None:
        raise SpritewrightError("the inputs are wholly transparent, so they have no colours")


def share_palette(
    sources: list[Path], limit: int, options: PixelizeOptions, problems: list[SpritewrightError]
) -> "Colors | None":
    """As `fit_palette`, but each source has the same say, as in a project."""
    import numpy as np

    from spritewright.batch.survey import source_colors
    from spritewright.cli.progress import progress_bar
    from spritewright.palette.fit import by_lightness
    from spritewright.palette.project import additions
    from spritewright.pixelizer.palette_choice import pinned_colors

    pictures = []
    with progress_bar(f"{len(sources)} files") as progress:
        for done, source in enumerate(sources, start=1):
            try:
                pictures.append(source_colors([source], options.background))
            except SpritewrightError as error:
                problems.append(error)
            progress(done / len(sources))
    if not any(map(len, pictures)):
        return None
    # A project leaves an entry or more for later art. This palette never grows, so it takes all.
    colors = pinned_colors(options.keep_colors)
    colors = np.vstack([colors, additions(colors, pictures, limit, count=limit)])
    rest = additions(colors, pictures, limit + 1, count=limit)
    return by_lightness(np.vstack([colors, rest])[:limit])


def fit_palette(
    sources: list[Path], options: PixelizeOptions, problems: list[SpritewrightError]
) -> "Colors | None":
    """Adds each unreadable source to `problems`. None if nothing visible was read."""
    from spritewright.cli.progress import progress_bar
    from spritewright.convert import draw_samples
    from spritewright.pixelizer import Drawn, Pixelizer

    pixelizer, is_blank = Pixelizer(options), True

    def pictures() -> Iterator[Drawn]:
        nonlocal is_blank
        for done, source in enumerate(sources, start=1):
            try:
                for drawn in draw_samples(source, pixelizer):
                    is_blank = is_blank and not drawn.frames[0].means[..., 3].any()
                    yield drawn
            except SpritewrightError as error:
                problems.append(error)
            progress(done / len(sources))

    with progress_bar(f"{len(sources)} files") as progress:
        fitted = pixelizer.fit(pictures())
    return None if fitted is None or is_blank else fitted.colors
