"""`spritewright snap`."""

from pathlib import Path
from typing import Any

import click

from spritewright.batch.options import SequenceOptions
from spritewright.cli.flags import declared_flags, file_flags
from spritewright.cli.pixelize import convert_inputs
from spritewright.options import SnapOptions


@click.command(short_help="Turn enlarged, uneven or worn pixel art into the true thing.")
@file_flags("A file, whose extension picks the format, or a folder.")
@declared_flags(SnapOptions)
@declared_flags(SequenceOptions)
def snap(
    inputs: tuple[Path, ...], output: str, force: bool, fps: str | None, **values: Any
) -> None:
    """Turn generated pixel art and screenshots into true pixel art, one pixel a cell.

    Each INPUT is a file or a folder. A folder keeps its tree under OUTPUT.

    \b
    Examples:
      spritewright snap generated.png -o sprite.png --background auto
      spritewright snap screenshots -o tiles --palette db32
    """
    options = SnapOptions.parse_strictly(values).for_pixelizer()
    convert_inputs(inputs, output, force, options, fps, snap=True)
