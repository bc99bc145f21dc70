from types import SimpleNamespace

import numpy as np
import pytest

import spritewright
from spritewright.formats.svg import read_svg


@pytest.fixture(scope="session")
def examples(repository):
    """The example drawings, as read-only arrays."""
    sizes = {"lighthouse": (384, 256), "slime": (192, 192), "cobbles": (128, 128)}
    drawn = {n: read_svg(repository / f"examples/{n}.svg").draw(size) for n, size in sizes.items()}
    for pixels in drawn.values():
        pixels.flags.writeable = False
    return SimpleNamespace(**drawn)


@pytest.fixture(scope="session")
def convert():
    """`pixelize`, giving an RGBA array."""
    return lambda image, **options: np.array(
        spritewright.pixelize(image, **options).convert("RGBA")
    )


@pytest.fixture(scope="session")
def colors_of():
    """The set of RGB colours that show in an RGBA array."""
    return lambda pixels: {tuple(rgb) for rgb in pixels[pixels[..., 3] > 0][:, :3].tolist()}
