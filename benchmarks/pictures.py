"""The pictures that are timed: seeded collages of the project's own drawings."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageOps

import spritewright
from benchmarks.bench import ROOT, Bench, Size
from spritewright.formats.svg import read_svg

CELL, FRAMES = 4, 4
_FIGURES = "knight", "slime", "lighthouse", "cobbles"


def sprite(seed: int, side: int) -> Image.Image:
    """A drawing on transparency, turned and tinted so that no two are alike."""
    rng = np.random.default_rng(seed)
    drawing = _drawing(_FIGURES[seed % len(_FIGURES)], side, side)
    turned = drawing.rotate(rng.uniform(-20, 20), Image.Resampling.BICUBIC)
    tint = (*rng.integers(150, 256, 3).tolist(), 255)
    return ImageChops.multiply(turned, Image.new("RGBA", turned.size, tint))


def scene(bench: Bench, size: Size) -> Image.Image:
    """Opaque, and as costly as a painting: unevenly lit, with a grain, and nowhere flat."""
    if bench.picture:
        return ImageOps.fit(Image.open(bench.picture).convert("RGB"), size)
    rng, side = np.random.default_rng(9), min(size) // 3
    collage = ImageOps.mirror(_drawing("lighthouse", *size)).convert("RGB")
    for seed in range(12):
        figure = sprite(seed, side)
        left, top = (int(rng.uniform(0, length - side)) for length in size)
        collage.paste(figure, (left, top), figure)
    lamps = Image.fromarray(rng.integers(170, 256, (4, 6, 3), np.uint8))
    lit = ImageChops.multiply(collage, lamps.resize(size, Image.Resampling.BICUBIC))
    grain = Image.fromarray(rng.integers(0, 7, (*size[::-1], 3), np.uint8))
    return ImageChops.add(lit, grain, offset=-3)


@cache
def files(bench: Bench, kind: str, size: Size) -> list[Path]:
    """PNGs of one `kind` of input. For pixel art, `size` is that of its smooth self."""
    paths = []
    for index, picture in enumerate(_pictures(bench, kind, size)):
        paths.append(bench.folder / f"{kind}-{size[0]}x{size[1]}_{index}.png")
        picture.save(paths[-1], compress_level=1)
    return paths


def _pictures(bench: Bench, kind: str, size: Size) -> list[Image.Image]:
    def other(kind: str) -> Image.Image:
        return Image.open(files(bench, kind, size)[0])

    match kind:
        case "scene":
            return [scene(bench, size)]
        case "frames":
            return _crossing(other("scene"))
        case "cells":
            return [spritewright.pixelize(other("scene"), colors=32, device="cpu").convert("RGB")]
        case "blurred":
            return [other("cells").resize(size, Image.Resampling.BILINEAR)]
        case "figure":
            return [ImageOps.pad(sprite(0, min(size)), size)]
    return [spritewright.sketch(other("figure"), device="cpu")]


def _crossing(backdrop: Image.Image) -> list[Image.Image]:
    """A figure walks across a still scene."""
    figure, frames = sprite(1, min(backdrop.size) // 3), [backdrop.copy() for _ in range(FRAMES)]
    for index, frame in enumerate(frames):
        frame.paste(figure, (frame.width * (4 + index) // 16, frame.height // 3), figure)
    return frames


@lru_cache(maxsize=len(_FIGURES))
def _drawing(name: str, width: int, height: int) -> Image.Image:
    return Image.fromarray(read_svg(ROOT / f"examples/{name}.svg").draw((width, height)))
