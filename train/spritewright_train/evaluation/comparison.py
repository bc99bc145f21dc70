"""Spritewright beside its peers: by FID and KID against real pixel art (Table 1), and by eye."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from tqdm import tqdm

import spritewright
from spritewright.arrays import Rgba
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.basic import BasicDataset, busy_crop, flattened, on_backdrop
from spritewright_train.data.smooth_art import read_smooth
from spritewright_train.evaluation.distances import Features
from spritewright_train.evaluation.inception import Inception
from spritewright_train.evaluation.peers import Converter, installed_peers
from spritewright_train.sheets import contact_sheet

_CELL = 4  # as in the paper
_ZOOM = 9  # near the 299 pixels that Inception knows; its features swell on smaller pictures
_PICTURE_CELLS, _CROP_CELLS, _CROPS_A_PICTURE = 64, 32, 4
_SHEET_PIXELS = 512


def converters(model: Path | None) -> dict[str, Converter]:
    """Ours first; each at its default colour handling."""

    def ours(image: Image.Image, cell: int) -> Image.Image:
        return spritewright.pixelize(image, cell=cell, model=model)

    return {"Spritewright": ours, **installed_peers()}


def real_crops(folders: Sequence[Path], count: int) -> list[Rgba]:
    art, rng = BasicDataset(folders), np.random.default_rng(0)
    return [on_backdrop(art.crop(_CROP_CELLS, rng), rng) for _ in range(count)]


def pictures_on_backdrops(folders: Sequence[Path], crops: int) -> list[Rgba]:
    """Enough illustrations, each on a plain backdrop, for `crops` crops."""
    rng = np.random.default_rng(0)
    paths = islice(cycle(ArtFolders(folders).shuffled), -(-crops // _CROPS_A_PICTURE))
    return [on_backdrop(_squared(path, _PICTURE_CELLS * _CELL), rng) for path in paths]


def converted_crops(pictures: list[Rgba], convert: Converter) -> Iterator[Rgba]:
    for index, picture in enumerate(tqdm(pictures, "converting", disable=None)):
        cells, rng = _converted(picture, convert, _CELL), np.random.default_rng(index)
        yield from (busy_crop(cells, _CROP_CELLS, rng) for _ in range(_CROPS_A_PICTURE))


def features(crops: list[Rgba], inception: Inception, zoom: int = _ZOOM) -> Features:
    planes = torch.from_numpy(np.stack(crops)[..., :3]).permute(0, 3, 1, 2) / 255
    parts = (torch.nn.functional.interpolate(part, scale_factor=zoom) for part in planes.split(32))
    return torch.cat([inception(part) for part in parts]).double().numpy()


def side_by_side(
    folders: Sequence[Path], count: int, cells: int, converters: dict[str, Converter]
) -> Rgba:
    """A row for each picture: the source, then each converter's result."""
    cell, rows = max(2, _SHEET_PIXELS // cells), []
    for path in ArtFolders(folders).shuffled[:count]:
        source = flattened(_squared(path, cells * cell), (222, 226, 232))
        rows.append([source, *(_converted(source, each, cell) for each in converters.values())])
    return contact_sheet(rows)


def _squared(path: Path, side: int) -> Rgba:
    return np.array(ImageOps.pad(Image.fromarray(read_smooth(path, side)), (side, side)))


def _converted(picture: Rgba, convert: Converter, cell: int) -> Rgba:
    return np.array(convert(Image.fromarray(picture), cell).convert("RGBA"))
