"""Finds the cells of pixel art, for `snap`, `depixelize`, `dealias` and `like`."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from spritewright.arrays import Rgba
from spritewright.grid.cell_size import guessed_mesh
from spritewright.grid.crisp import is_continuous, is_crisp
from spritewright.grid.exact import exact_grid, to_cells
from spritewright.grid.mesh import Mesh, blockiness, cell_colors
from spritewright.grid.worn import hinted_mesh, worn_mesh

_OPENING_FRAMES, _TELLING_FRAMES = 120, 8
_JPEG_BLOCK = 8
_FLAT = 0.9  # blockiness: a tile set at one pixel a cell has a grid too, with detail inside it


def find_mesh(frames: Sequence[Rgba], device: str, hint: float | None = None) -> Mesh | None:
    """The cells of a picture, or of `telling_frames`. None if it is not pixel art.

    With a `hint` of the cell size, there always are some.
    """
    if hint is not None:
        return _near(hint, *frames)
    mesh = _any_mesh(device, *frames)
    if mesh is None or mesh.is_exact or max(mesh.steps) > _JPEG_BLOCK + 0.5:
        return mesh
    # A photograph has a fine grid too, once it is enlarged or compressed.
    return None if is_continuous(cell_colors(frames[0], mesh)) else mesh


def find_cells(frames: Sequence[Rgba], device: str) -> Mesh:
    """The cells of a picture that is taken to be pixel art: one a pixel, if it shows no grid."""
    return _any_mesh(device, *frames) or Mesh.of_pixels(frames[0])


def find_cell_size(image: Rgba, device: str) -> int:
    """The pixels along a cell's side: 1 for art at one pixel a cell, and for smooth pictures."""
    return round(find_cells([image], device).steps[0])


def telling_frames(frames: Iterable[Rgba]) -> list[Rgba]:
    """The busiest of an animation's opening frames, and then a few that are spread among them.

    A plain frame on its own does not show that it was enlarged.
    """
    busiest, most, spread, stride = None, -1, list[Rgba](), 1
    for index, frame in enumerate(islice(frames, _OPENING_FRAMES)):
        if (changes := int(np.count_nonzero(frame[1:] != frame[:-1]))) > most:
            busiest, most = frame, changes
        if index % stride == 0:
            spread.append(frame)
        if len(spread) > _TELLING_FRAMES:
            spread, stride = spread[::2], stride * 2
    if busiest is None:
        return []
    return [busiest, *(f for f in spread if f is not busiest and f.shape == busiest.shape)]


def _any_mesh(device: str, image: Rgba, *others: Rgba) -> Mesh | None:
    """Exact repeats are proof. Then come the lines that edges gather on, and last CSEnc."""
    grid = exact_grid(image)
    exact, step = Mesh.of(grid, is_exact=True), grid.x.step
    crisp = is_crisp(to_cells(image, grid) if step > 1 else image)
    if crisp and step > 1:
        return exact
    worn = worn_mesh(image, others) or (worn_mesh(image) if others else None)
    # Worn art may have been enlarged exactly afterwards.
    if worn and min(worn.steps) > 1.5 * step and (not crisp or blockiness(image, worn) > _FLAT):
        return worn.suited_to(image)
    if crisp or step > 1:
        return exact
    guessed = guessed_mesh(image, device)
    return guessed and guessed.suited_to(image)


def _near(hint: float, image: Rgba, *others: Rgba) -> Mesh:
    if hint == 1:
        return Mesh.of_pixels(image)
    grid = exact_grid(image)
    if abs(grid.x.step - hint) < hint / 8:
        return Mesh.of(grid, is_exact=True)
    return hinted_mesh(image, hint, others).suited_to(image)
