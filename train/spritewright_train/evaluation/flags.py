"""What the subcommands of `evaluate` share: their flags, and how they print and write."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import click

from spritewright.batch.destination import Destination

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
pixel_art_option = click.option(
    "--pixel-art", type=FOLDER, multiple=True, required=True, help="Validation pixel art."
)
smooth_art_option = click.option(
    "--smooth-art", type=FOLDER, multiple=True, required=True, help="Validation illustrations."
)
model_option = click.option(
    "--model", type=FOLDER, help="A model folder, instead of the shipped one."
)
png_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, help="A PNG."
)
force_option = click.option(
    "--force", is_flag=True, help="Also replace files that Spritewright did not write here."
)


def replacing_own(
    outputs: Sequence[Path], force: bool, read: Sequence[Path] = ()
) -> AbstractContextManager[None]:
    """Guards `outputs` as the main command does a named file, and leaves nothing beside them."""
    return Destination(outputs[0], False, read, force).writing(outputs)


def print_table(kind: str, figure: str, rows: Mapping[str, float], style: str) -> None:
    click.echo(f"| {kind} | {figure} |\n|---|---|")
    for name, value in rows.items():
        click.echo(f"| {name} | {value:{style}} |")
