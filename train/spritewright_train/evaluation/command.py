"""`spritewright-train evaluate`."""

from pathlib import Path

import click

from spritewright_train.evaluation.flags import (
    force_option,
    model_option,
    pixel_art_option,
    png_option,
    replacing_own,
    smooth_art_option,
)
from spritewright_train.evaluation.method_commands import METHOD_COMMANDS
from spritewright_train.evaluation.sketch_commands import SKETCH_COMMANDS


@click.group(commands=[*METHOD_COMMANDS, *SKETCH_COMMANDS])
def evaluate() -> None:
    """Measure a model on validation art."""


@evaluate.command()
@pixel_art_option
@smooth_art_option
@model_option
@click.option("--crops", type=click.IntRange(8), default=1280, show_default=True)
def distances(
    pixel_art: tuple[Path, ...], smooth_art: tuple[Path, ...], model: Path | None, crops: int
) -> None:
    """FID and KID against real pixel art, beside the peers that are installed."""
    from spritewright_train.evaluation import comparison
    from spritewright_train.evaluation.distances import fid, kid
    from spritewright_train.evaluation.inception import Inception

    inception, pictures = Inception(), comparison.pictures_on_backdrops(smooth_art, crops)
    real = comparison.features(comparison.real_crops(pixel_art, crops), inception)
    click.echo("| Converter | FID | KID x 100 |\n|---|---|---|")
    for name, convert in comparison.converters(model).items():
        made = comparison.features(list(comparison.converted_crops(pictures, convert)), inception)
        mean, deviation = kid(real, made)
        click.echo(f"| {name} | {fid(real, made):.1f} | {100 * mean:.2f} ± {100 * deviation:.2f} |")


@evaluate.command()
@smooth_art_option
@model_option
@png_option
@force_option
@click.option("--cells", type=click.IntRange(8), default=64, show_default=True, help="A side.")
@click.option("--pictures", type=click.IntRange(1), default=20, show_default=True)
def sheet(
    smooth_art: tuple[Path, ...],
    model: Path | None,
    output: Path,
    force: bool,
    cells: int,
    pictures: int,
) -> None:
    """A side-by-side sheet with the peers that are installed."""
    from spritewright.formats.write import write_image
    from spritewright_train.evaluation.comparison import converters, side_by_side

    with replacing_own([output], force):
        columns = converters(model)
        write_image(output, side_by_side(smooth_art, pictures, cells, columns), None)
    click.echo(f"From the left: source, {', '.join(columns)}.")
