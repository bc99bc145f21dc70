"""Redraws the pictures of README.md, and of the guides that need no host and no sketch."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

import spritewright
from spritewright.arrays import Rgba
from spritewright.color.builtin import builtin_palette
from spritewright.formats.svg import read_svg
from spritewright.options.kinds import PALETTE_NAMES

ROOT = Path(__file__).parents[1]
PAPER, INK = (226, 230, 236), (40, 44, 56)
GAP, CAPTION = 10, 22


def panels(pictures: dict[str, Image.Image], across: int) -> Image.Image:
    """The pictures in rows, each under its caption."""
    width = max(picture.width for picture in pictures.values()) + GAP
    height = max(picture.height for picture in pictures.values()) + GAP + CAPTION
    page = Image.new("RGBA", (width * across + GAP, height * -(-len(pictures) // across)), PAPER)
    for index, (caption, picture) in enumerate(pictures.items()):
        left, top = GAP + index % across * width, index // across * height
        ImageDraw.Draw(page).text((left, top + 4), caption, INK, font_size=13)
        page.alpha_composite(picture.convert("RGBA"), (left, top + CAPTION))
    return page.convert("RGB")


def compare(name: str, cell: int, scale: int, *variants: dict[str, Any]) -> dict[str, Image.Image]:
    svg = read_svg(ROOT / "examples" / name)
    pictures = {"source": Image.fromarray(svg.draw(tuple(n * scale // cell for n in svg.size)))}
    for options in variants:
        pictures[as_flags(options)] = spritewright.pixelize(
            svg.path, cell=cell, scale=scale, **options
        )
    return pictures


def knights(*variants: dict[str, Any]) -> dict[str, Image.Image]:
    svg, side = read_svg(ROOT / "examples/knight.svg"), 384
    pictures = {"examples/knight.svg": Image.fromarray(svg.draw((side, side)))}
    for options in variants:
        scale = side // options["size"]
        pictures[as_flags(options)] = spritewright.pixelize(svg.path, scale=scale, **options)
    return pictures


def as_flags(options: dict[str, Any]) -> str:
    return " ".join(f"--{key.replace('_', '-')} {value}" for key, value in options.items())


def swatches() -> Image.Image:
    strips = {
        name: builtin_palette(name)[None].repeat(24, 0).repeat(24, 1) for name in PALETTE_NAMES
    }
    return panels({name: Image.fromarray(strip) for name, strip in strips.items()}, 1)


def tiles() -> Image.Image:
    pictures = compare("cobbles.svg", 8, 9, {"wrap": "both"})
    tile = spritewright.pixelize(ROOT / "examples/cobbles.svg", cell=8, scale=3, wrap="both")
    pictures["repeated"] = Image.fromarray(np.tile(np.asarray(tile.convert("RGB")), (3, 3, 1)))
    return panels(pictures, 3)


def restored(cells: int = 64, zoom: int = 4) -> Image.Image:
    source = Image.fromarray(read_svg(ROOT / "examples/knight.svg").draw())
    art = spritewright.pixelize(source, size=(cells, cells))
    blurry = source.resize((cells, cells), Image.Resampling.BICUBIC)
    pictures = {
        "pixel art": art,
        "depixelize": spritewright.depixelize(art, scale=zoom),
        "a bicubic reduction": blurry,
        "dealias": spritewright.dealias(blurry),
    }
    size = cells * zoom, cells * zoom
    shown = {name: each.resize(size, Image.Resampling.NEAREST) for name, each in pictures.items()}
    return panels(shown, 4)


def posed_slime(lift: float) -> Rgba:
    """Squashed on the ground at 0, and stretched in the air at 1."""
    pose = f"translate(24 {42 - 4 * lift}) scale({1.1 - lift / 7} {0.85 + lift / 7})"
    moved = f'id="slime" transform="{pose} translate(-24 -42)"'
    with TemporaryDirectory() as folder:
        path = Path(folder, "posed.svg")
        path.write_text((ROOT / "examples/slime.svg").read_text().replace('id="slime"', moved))
        return read_svg(path).draw((288, 288))


def bounce(count: int = 12) -> list[Image.Image]:
    sources = [posed_slime(math.sin(math.pi * frame / count)) for frame in range(count)]
    results = spritewright.pixelize_frames(sources, cell=6, scale=6, colors=14, outline="inner")
    return [
        panels({"source": Image.fromarray(source), "--colors 14 --outline inner": result}, 2)
        for source, result in zip(sources, results, strict=True)
    ]


def placed(side: int = 32, zoom: int = 5) -> Image.Image:
    tall = np.pad(posed_slime(1), ((40, 40), (40, 40), (0, 0)))
    options: dict[str, Any] = {"size": (side, side), "scale": zoom}
    poses = spritewright.pixelize_frames(
        [tall, posed_slime(0)], trim=True, together=True, **options
    )
    scene = ROOT / "examples/lighthouse.svg"
    pictures = {
        "--size 32x32": spritewright.pixelize(tall, **options),
        "--trim --together": poses[0],
        "and its other pose": poses[1],
        "--anchor bottom": spritewright.pixelize(scene, anchor="bottom", **options),
        "--fit cover --anchor right": spritewright.pixelize(
            scene, fit="cover", anchor="right", **options
        ),
    }
    canvas = Image.new("RGBA", poses[0].size, "white")
    shown = {
        name: Image.alpha_composite(canvas, each.convert("RGBA")) for name, each in pictures.items()
    }
    return panels(shown, 5)


def main() -> None:
    folder = ROOT / "docs/pictures"
    counts = [{"colors": count} for count in ("auto", 16, 8)]
    fixed = [{"palette": name} for name in PALETTE_NAMES[:2] + PALETTE_NAMES[3:]]
    patterns = [
        {"colors": 16, "dither": name} for name in ("bayer", "blue-noise", "floyd-steinberg")
    ]
    edges = [{"alpha": "hard"}, {"outline": "inner"}, {"outline": "outer"}]
    sizes = [{"size": 96}, {"size": 48}, {"size": 32, "palette": "endesga-32"}]
    amounts = [{"size": 32, "simplify": amount} for amount in (0, 0.1, 0.5)]
    for name, picture in {
        "knight": panels(knights(*sizes), 4),
        "simplify": panels(knights(*amounts), 4),
        "colors": panels(compare("lighthouse.svg", 4, 2, *counts), 2),
        "palettes": panels(compare("slime.svg", 8, 5, *fixed), 3),
        "swatches": swatches(),
        "dither": panels(compare("lighthouse.svg", 4, 2, *patterns), 2),
        "outline": panels(compare("slime.svg", 8, 4, *edges), 4),
        "placing": placed(),
        "tiles": tiles(),
        "restore": restored(),
    }.items():
        picture.save(folder / f"{name}.png", optimize=True)
    first, *rest = bounce()
    first.save(folder / "animation.gif", save_all=True, append_images=rest, duration=70, loop=0)


if __name__ == "__main__":
    main()
