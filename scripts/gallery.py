"""Redraws docs/pictures/gallery.png. It needs the `train` extra, PixelOE and unfake."""

from pathlib import Path

import numpy as np
import skimage.data
from guide_pictures import PAPER, ROOT, panels
from PIL import Image, ImageOps

from spritewright_train.data.basic import flattened
from spritewright_train.data.smooth_art import read_smooth
from spritewright_train.evaluation.comparison import converters

SIDE, CELL, SHOWN = 512, 8, (256, 256)
COLUMNS = "Spritewright", "PixelOE", "unfake"
OTHERS = ROOT / "docs/pictures/gallery-sources"


def drawing(path: Path, longest: int = SIDE) -> Image.Image:
    """The middle square, on a plain colour, since PixelOE has no alpha."""
    picture = Image.fromarray(flattened(read_smooth(path, longest), PAPER))
    square = Image.new("RGBA", (SIDE, SIDE), PAPER)
    square.paste(picture, [(SIDE - length) // 2 for length in picture.size])
    return square


def photograph(pixels: np.ndarray) -> Image.Image:
    return ImageOps.fit(Image.fromarray(pixels), (SIDE, SIDE)).convert("RGBA")


def main() -> None:
    installed = converters(None)
    if missing := [name for name in COLUMNS if name not in installed]:
        raise SystemExit(f"The gallery needs {' and '.join(missing)}: see docs/benchmarks.md.")
    sources = {
        "Knight": drawing(ROOT / "examples/knight.svg"),
        "Lighthouse": drawing(ROOT / "examples/lighthouse.svg", SIDE * 3 // 2),
        "Dog": drawing(OTHERS / "dog.svg"),
        "Turkey": drawing(OTHERS / "turkey.svg"),
        "Portrait": drawing(OTHERS / "portrait.svg"),
        "Astronaut": photograph(skimage.data.astronaut()),
        "Coffee": photograph(skimage.data.coffee()),
    }
    pictures = {}
    for name, source in sources.items():
        pictures[name] = source.resize(SHOWN)
        for column in COLUMNS:
            cells = installed[column](source, CELL)
            pictures[f"{name}: {column}"] = cells.resize(SHOWN, Image.Resampling.NEAREST)
    panels(pictures, 1 + len(COLUMNS)).save(ROOT / "docs/pictures/gallery.png", optimize=True)


if __name__ == "__main__":
    main()
