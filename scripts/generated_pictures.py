"""Redraws the pictures of docs/generated.md, from imitations of what an image generator gives."""

import io

import numpy as np
from guide_pictures import ROOT, panels
from PIL import Image, ImageFilter

import spritewright
from spritewright.formats.svg import read_svg

SIDE, CELLS = 384, 48


def on_backdrop(figure: Image.Image, color: str) -> Image.Image:
    """A little blurred and noisy, and saved as JPEG."""
    backdrop = Image.new("RGB", figure.size, color)
    backdrop.paste(figure, mask=figure)
    pixels = np.asarray(backdrop.filter(ImageFilter.GaussianBlur(figure.width / 600)))
    noisy = pixels + np.random.default_rng(0).normal(0, 2, pixels.shape)
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(
        file := io.BytesIO(), "JPEG", quality=85
    )
    return Image.open(file)


def unevenly_enlarged(art: Image.Image, cell: float) -> Image.Image:
    cells, rng = np.asarray(art.convert("RGBA")), np.random.default_rng(0)
    for axis in (0, 1):
        widths = cell * rng.uniform(0.85, 1.15, cells.shape[axis])
        cells = cells.repeat(widths.round().astype(int), axis)
    return Image.fromarray(cells)


def shown(picture: Image.Image) -> Image.Image:
    if picture.width > SIDE:
        return picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
    zoom = SIDE // picture.width
    return picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.NEAREST)


def snapped() -> dict[str, Image.Image]:
    art = spritewright.pixelize(ROOT / "examples/knight.svg", size=CELLS, colors=16, alpha="hard")
    generated = on_backdrop(unevenly_enlarged(art, 16.4), "magenta")
    return {
        "uneven cells on a backdrop": generated,
        "an ordinary reduction": generated.resize(art.size, Image.Resampling.BOX),
        "snap --background auto": spritewright.snap(generated, background="auto"),
    }


def painted() -> dict[str, Image.Image]:
    figure = Image.fromarray(read_svg(ROOT / "examples/knight.svg").draw((768, 768)))
    generated = on_backdrop(figure, "skyblue")
    sprite = spritewright.pixelize(generated, size=64, background="auto", outline="outer")
    return {
        "a painting on a backdrop": generated,
        "pixelize --size 64 --background auto --outline outer": sprite,
    }


def main() -> None:
    for name, pictures in {"snap": snapped(), "painted": painted()}.items():
        page = panels({caption: shown(each) for caption, each in pictures.items()}, len(pictures))
        page.save(ROOT / f"docs/pictures/generated-{name}.png", optimize=True)


if __name__ == "__main__":
    main()
