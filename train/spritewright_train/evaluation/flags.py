"""What the subcommands of `evaluate` share: their flags, and how they print."""

from collections.abc import Mapping
from pathlib import Path

import click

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


def print_table(kind: str, figure: str, rows: Mapping[str, float], style: str) -> None:
    click.echo(f"| {kind} | {figure} |\n|---|---|")
    for name, value in rows.items():
        click.echo(f"| {name} | {value:{style}} |")
