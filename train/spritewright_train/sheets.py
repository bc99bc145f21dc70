"""Pictures of results: contact sheets and plots."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.formats.atomic import write_atomically

_GAP = 4


def contact_sheet(rows: Sequence[Sequence[Rgba]], side: int = 256) -> Rgba:
    """Each picture fitted into a square on grey, with its pixels kept sharp."""
    pitch = side + _GAP
    sheet = Image.new("RGBA", (pitch * max(map(len, rows)), pitch * len(rows)), "#b4b4bc")
    for y, row in enumerate(rows):
        for x, pixels in enumerate(row):
            picture = Image.fromarray(pixels)
            zoom = side / max(picture.size)
            size = max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom))
            method = Image.Resampling.NEAREST if zoom >= 1 else Image.Resampling.LANCZOS
            sheet.alpha_composite(picture.resize(size, method), (x * pitch, y * pitch))
    return np.array(sheet)


def write_plot(output: Path, figure: Any) -> None:
    """Save a Matplotlib figure as a PNG."""
    png = io.BytesIO()
    figure.savefig(png, format="png")
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(output, png.getvalue())
