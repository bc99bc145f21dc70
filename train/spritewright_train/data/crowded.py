"""Windows of illustrations, as the core has drawn them just before it simplifies."""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageFilter

from spritewright.arrays import Rgba
from spritewright.grid.neighbours import NO_WRAP
from spritewright.grid.samples import SAMPLES, SIDE, sample_cells
from spritewright.options import PixelizeOptions
from spritewright.palette.mapping import Palette
from spritewright.pixelizer import Pixelizer
from spritewright.pixelizer.alpha import settle_alpha
from spritewright.pixelizer.crowding import crowding, find_crowds
from spritewright.pixelizer.simplify import CrowdInputs, cells_at_stake, members_of
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.basic import on_backdrop
from spritewright_train.data.cache import cached
from spritewright_train.data.pairs.artist import Artist
from spritewright_train.data.pairs.draw_pixels import DRAWINGS, draw_pixels
from spritewright_train.data.pairs.draw_smooth import draw_smooth
from spritewright_train.data.pairs.faces import face
from spritewright_train.data.pairs.scenes import random_scene
from spritewright_train.data.smooth_art import illustrations, read_smooth
from spritewright_train.data.wear import wear
from spritewright_train.lessons.lesson import Batch, Settings
from spritewright_train.networks.choices import Choices, list_choices

CELLS = 32
_COLORS = 64
WINDOW = np.dtype(
    [
        ("samples", np.uint8, (CELLS, CELLS, SAMPLES, 4)),
        ("drawn", np.uint8, (CELLS, CELLS, 4)),  # in the palette's colours
        ("labels", np.uint8, (CELLS, CELLS)),
        ("palette", np.uint8, (_COLORS, 3)),  # its last colour repeats to fill the rows
    ]
)
FACES = np.dtype([("window", WINDOW), ("targets", np.uint8, (DRAWINGS, CELLS, CELLS, 4))])
_SIZES_A_PICTURE = 4  # reading a picture costs more than converting it
_FEWEST_CROWDED = 40


class CrowdedWindows:
    """Beside the illustrations are drawn faces, which come with a pixel artist's drawings.

    `pixelizer` is a model folder, or empty for the built-in one.
    """

    def __init__(self, settings: Settings, windows: int, faces: int, pixelizer: str) -> None:
        art, seed = illustrations(settings), settings.seed
        key = art.fingerprint, windows, seed, pixelizer
        made = islice(_windows(art, seed, pixelizer), windows)
        self._windows = cached(settings.cache, "crowded", key, windows, lambda: made)
        drawn = (drawn_faces(np.random.default_rng([seed, n]), pixelizer) for n in range(faces))
        self._faces = cached(
            settings.cache, "faces-in-clutter", (faces, seed, pixelizer), faces, lambda: drawn
        )

    def draw(self, size: int, faces: int, rng: np.random.Generator) -> Batch:
        """The faces come last. Half of all are mirrored, and a few are upside down."""
        pairs = self._faces[rng.integers(len(self._faces), size=faces)]
        pictures = self._windows[rng.integers(len(self._windows), size=size)]
        windows, axes = (
            np.r_[pictures, pairs["window"]],
            rng.random((size + faces, 2)) < (0.15, 0.5),
        )
        for window, flipped in zip(windows, axes, strict=True):
            flip(window, flipped)
        for drawings, flipped in zip(pairs["targets"], axes[size:], strict=True):
            drawings[...] = np.flip(drawings, tuple(1 + np.flatnonzero(flipped))).copy()
        targets = torch.from_numpy(pairs["targets"].copy()).movedim(-1, 2) / 255
        return to_batch(windows, rng.uniform(0.4, 1, len(windows))) | {"targets": targets}


def flip(window: np.ndarray, axes: np.ndarray) -> None:
    """In place, along the rows and the columns where `axes` says so."""
    flipped, order = tuple(np.flatnonzero(axes).tolist()), np.arange(SAMPLES)
    order[: SIDE**2] = np.flip(order[: SIDE**2].reshape(SIDE, SIDE), flipped).ravel()
    window["samples"] = np.flip(window["samples"], flipped)[:, :, order]
    for name in ("drawn", "labels"):
        window[name] = np.flip(window[name], flipped).copy()


def to_batch(windows: np.ndarray, amounts: np.ndarray) -> Batch:
    """The `Choices` of all `windows` at once, and each of their cells' `places` in them."""
    parts, places = [], []
    for index, (window, amount) in enumerate(zip(windows, amounts, strict=True)):
        given = crowd_inputs(window, amount)
        if given.free.any():
            parts.append(list_choices(*map(torch.tensor, given[:-1]))[0])
            places.append(index * CELLS**2 + np.flatnonzero(given.members[1:-1, 1:-1] >= 0))
    arrays = {"places": np.concatenate(places), "all_samples": windows["samples"]}
    arrays["drawn"] = windows["drawn"]
    tensors = {name: torch.from_numpy(np.ascontiguousarray(each)) for name, each in arrays.items()}
    return _joined(parts)._asdict() | tensors


def crowd_inputs(window: np.ndarray, amount: float) -> CrowdInputs:
    """What the core would give the chooser for that window, with no reluctance."""
    (crowd,) = find_crowds(window["samples"][None], amount)
    free, seen = cells_at_stake(window["drawn"], crowd, NO_WRAP)
    labels = window["labels"][crowd.rows, crowd.columns].astype(np.int64)
    members, palette = members_of(crowd, seen, (CELLS, CELLS)), window["palette"].copy()
    return CrowdInputs(members, crowd.samples, labels, free, palette, np.zeros(1, np.float32))


def _joined(parts: list[Choices]) -> Choices:
    total, choices, cells, moved = sum(len(part.owners) for part in parts), 0, 0, []
    for part in parts:
        renumbered = torch.arange(len(part.owners) + 1, dtype=torch.int32) + choices
        renumbered[-1] = total
        slots, links = renumbered[part.slots], renumbered[part.links]
        moved.append(part._replace(slots=slots, links=links, owners=part.owners + cells))
        choices, cells = choices + len(part.owners), cells + len(part.slots)
    return Choices(*map(torch.cat, zip(*moved, strict=True)))


def _windows(art: ArtFolders, seed: int, pixelizer: str) -> Iterator[np.ndarray]:
    for number in count():
        rng = np.random.default_rng([seed, number])
        picture = Image.fromarray(art.read(rng, partial(_at_any_size, rng)))
        picture = picture.crop(picture.getbbox())
        for _ in range(_SIZES_A_PICTURE):
            image = _staged(picture, rng)
            cells = 18 * (56 / 18) ** rng.random() if rng.random() < 0.85 else rng.uniform(56, 96)
            cells = max(1, min(int(cells), len(image) // 2))
            if rng.random() < 0.2:
                image = wear(image, len(image) / cells, rng)
            window = _window(image, {"size": cells}, rng, pixelizer)
            # A plain folder of art must not keep this waiting for ever.
            if crowd_inputs(window, 0.5).free.sum() >= _FEWEST_CROWDED or rng.random() < 0.03:
                yield window


def _at_any_size(rng: np.random.Generator, path: Path) -> Rgba:
    return read_smooth(path, int(rng.choice([256, 384, 512])))


def drawn_faces(rng: np.random.Generator, pixelizer: str) -> np.ndarray:
    """Mostly small ones among clutter, which is where the chooser is tempted to rub them out."""
    cell = int(rng.choice([4, 6, 8, 8, 12, 16]))
    artist, count = Artist(rng, CELLS, cell), rng.integers(1, 5)
    scene = [s for _ in range(count) for s in face(artist, (3, 10), rng.uniform(0.95, 1.3))]
    clutter = random_scene(rng, CELLS, cell) if rng.random() < 0.7 else []
    image = draw_smooth(clutter + scene, CELLS, CELLS * cell)
    if rng.random() < 0.25:  # as soft as a painting or a photograph
        blur = ImageFilter.GaussianBlur(cell * rng.uniform(0.1, 0.3))
        image = np.array(Image.fromarray(image).convert("RGBa").filter(blur).convert("RGBA"))
    window = _window(image, {"cell": cell}, rng, pixelizer)
    return np.array((window, np.round(draw_pixels(scene, CELLS)[0] * 255)), FACES)


def _staged(picture: Image.Image, rng: np.random.Generator) -> Rgba:
    """A figure on a square, perhaps with a backdrop; or a square of a scene."""
    pixels = np.array(picture)
    if pixels[..., 3].min() == 255:
        side = int(min(picture.size) * rng.uniform(0.35, 1)) or 1
        x, y = (rng.integers(extent - side + 1) for extent in picture.size)
        return pixels[y : y + side, x : x + side].copy()
    side = int(max(picture.size) * rng.uniform(1, 1.1))
    square = Image.new("RGBA", (side, side))
    square.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return on_backdrop(np.array(square), rng, clear_share=0.7)


def _window(
    image: Rgba, grid: dict[str, int], rng: np.random.Generator, pixelizer: str
) -> np.ndarray:
    colors = "auto" if rng.random() < 0.8 else int(rng.integers(6, 49))
    options = {**grid, "colors": colors, "model": pixelizer or None, "device": "cpu"}
    converter = Pixelizer(PixelizeOptions.parse(options | {"simplify": 0}))
    drawing = converter.draw(image)
    frame, fitted = drawing.frames[0], converter.fit([drawing])
    assert fitted is not None
    palette = Palette(fitted.colors[np.minimum(np.arange(_COLORS), len(fitted.colors) - 1)])
    pixels, samples = settle_alpha(frame, "auto"), sample_cells(image, frame.grid)
    cells = len(pixels)
    spare = max(0, cells - CELLS)
    corners = rng.integers(spare + 1, size=(3, 2))
    level = crowding(samples) * pixels[..., 3]
    y, x = max(corners, key=lambda at: level[at[0] :, at[1] :][:CELLS, :CELLS].sum())
    window, side = np.zeros((), WINDOW), min(cells, CELLS)
    window["samples"][:side, :side] = samples[y : y + side, x : x + side]
    window["drawn"][:side, :side] = palette.paint(pixels[y : y + side, x : x + side])
    codes = np.array(window["drawn"]).view("<u4")
    window["labels"], window["palette"] = (
        palette.choose(codes.ravel()).reshape(CELLS, -1),
        palette.colors,
    )
    return window
