"""Other converters, called as their own docs advise, from a picture to one pixel a cell."""

import logging
from collections.abc import Callable
from importlib.util import find_spec
from typing import TypeAlias

import numpy as np
from PIL import Image

Converter: TypeAlias = Callable[[Image.Image, int], Image.Image]


def nearest(image: Image.Image, cell: int) -> Image.Image:
    return image.resize((image.width // cell, image.height // cell), Image.Resampling.NEAREST)


def unfake(image: Image.Image, cell: int, colors: int | None = None) -> Image.Image:
    from unfake import process_image_sync

    logging.getLogger("unfake.py").setLevel(logging.ERROR)
    result = process_image_sync(image, manual_scale=cell, snap_grid=False, max_colors=colors)
    cells: Image.Image = result["image"]
    return cells


def pixeloe(image: Image.Image, cell: int, backend: str = "torch") -> Image.Image:
    """It has no alpha."""
    import torch
    from pixeloe.torch.pixelize import pixelize

    planes = torch.from_numpy(np.array(image.convert("RGB"))).permute(2, 0, 1)[None] / 255
    with torch.no_grad():
        cells = pixelize(planes, cell, 3, no_post_upscale=True, backend=backend)
    return Image.fromarray((cells[0].permute(1, 2, 0).clamp(0, 1) * 255).round().byte().numpy())


def installed_peers() -> dict[str, Converter]:
    """Nearest neighbour, and whichever of PixelOE and unfake are installed."""
    packages: dict[str, Converter] = {"PixelOE": pixeloe, "unfake": unfake}
    found = {name: peer for name, peer in packages.items() if find_spec(name.lower())}
    return {**found, "Nearest neighbour": nearest}
