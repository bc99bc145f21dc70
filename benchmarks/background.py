"""Measures `--background auto` on transparent figures, flattened over each kind of backdrop.

python -m benchmarks.background FOLDER [FIGURES_A_SUBFOLDER [SEED]]
"""

import io
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import spritewright
from spritewright.arrays import Mask, Rgba
from spritewright.formats.read import read_image_or_svg

_SIDE, _MARGIN = 448, 32
Paint = NDArray[np.float64]


def figures(folder: Path, count: int, rng: np.random.Generator) -> Iterator[tuple[Path, Rgba]]:
    """Pictures that are cut out and mostly solid, since only those have a silhouette to recover."""
    for group in sorted(folder.iterdir()):
        paths, found = sorted(group.iterdir()), 0
        for index in rng.permutation(len(paths)):
            figure = _framed(paths[index])
            if figure is not None:
                yield paths[index], figure
                if (found := found + 1) == count:
                    break


def _framed(path: Path) -> Rgba | None:
    source = read_image_or_svg(path)
    if not isinstance(source, np.ndarray):
        zoom = _SIDE / max(source.size)
        source = source.draw((round(source.size[0] * zoom), round(source.size[1] * zoom)))
    alpha = source[..., 3]
    if alpha.min() > 0 or np.count_nonzero(alpha > 240) <= 0.8 * np.count_nonzero(alpha > 16):
        return None
    image = Image.fromarray(source)
    image.thumbnail((_SIDE, _SIDE))
    return np.pad(np.asarray(image), ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)))


def flattened(figure: Rgba, kind: str, rng: np.random.Generator) -> Rgba:
    down, across = np.indices(figure.shape[:2])[..., None]
    y, x = down / down.max() - 0.5, across / across.max() - 0.5
    color, slope = rng.uniform(50, 215, 3), rng.uniform(-20, 20, 3) + rng.choice([-40, 40])
    square = rng.uniform(8, 24)
    paints: dict[str, Callable[[], Paint | int | tuple[int, int, int]]] = {
        "white": lambda: 255,
        "black": lambda: 0,
        "green": lambda: (0, 255, 0),
        "gradient": lambda: color + slope * (y + x * rng.uniform(-0.5, 0.5)),
        "vignette": lambda: color + slope * (np.hypot(x, y) - 0.35),
        "checkerboard": lambda: 255.0 - 51 * ((down // square + across // square) % 2),
    }
    name, _, wear = kind.partition(", ")
    alpha = figure[..., 3:] / 255
    mixed = figure[..., :3] * alpha + (1 - alpha) * paints.get(name, lambda: color)()
    mixed += rng.normal(0, 6 * ("noisy" in wear), mixed.shape)
    image = Image.fromarray(mixed.round().clip(0, 255).astype(np.uint8))
    if "JPEG" in wear:
        image.save(file := io.BytesIO(), "JPEG", quality=75)
        image = Image.open(file)
    return np.asarray(image.convert("RGBA"))


KINDS = (
    *("white", "black", "green", "colour", "gradient", "vignette", "checkerboard"),
    *("colour, noisy", "white, noisy", "colour, JPEG", "white, JPEG", "green, JPEG"),
    *("checkerboard, JPEG", "gradient, noisy JPEG"),
)


def silhouette(picture: Rgba, background: str) -> Mask:
    art = spritewright.pixelize(picture, background=background, alpha="hard", colors="all")
    return np.asarray(art.convert("RGBA"))[..., 3] > 0


def main(folder: str, count: str = "20", seed: str = "0") -> None:
    rng = np.random.default_rng(int(seed))
    scores: dict[str, list[tuple[float, str]]] = {kind: [] for kind in KINDS}
    for path, figure in figures(Path(folder), int(count), rng):
        wanted = silhouette(figure, "keep")
        for kind in KINDS:
            try:
                found = silhouette(flattened(figure, kind, rng), "auto")
            except spritewright.SpritewrightError:
                found = np.ones_like(wanted)
            scores[kind].append(((found & wanted).sum() / (found | wanted).sum(), path.name))
    print("| Backdrop | Mean | Worst | Under 90% | The worst |\n|---|---|---|---|---|")
    for kind, rows in scores.items():
        overlaps, (worst, name) = np.array([score for score, _ in rows]), min(rows)
        under = f"{np.count_nonzero(overlaps < 0.9)} of {len(rows)}"
        print(f"| {kind} | {overlaps.mean():.1%} | {worst:.1%} | {under} | {name} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
