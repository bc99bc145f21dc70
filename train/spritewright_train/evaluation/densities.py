"""Whether MDSG's ink, and its bottleneck (Fig. 7), follow the density."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import spritewright
from spritewright.errors import SpritewrightError
from spritewright.sketching.density import DENSEST, SPARSEST
from spritewright_train.data.art import ArtFolders
from spritewright_train.data.basic import busy_crop
from spritewright_train.data.smooth_art import read_smooth
from spritewright_train.lessons.sketch import SketchLesson
from spritewright_train.networks.colors import stack_planes
from spritewright_train.runs import Run
from spritewright_train.sheets import write_plot

SIDE = 256
_SLIDER = np.linspace(0.1, 0.9, 9)
_TRAINED = torch.linspace(
    SPARSEST, DENSEST, 13
)  # twice as fine as Fig. 7, to show steps between the keys


def ink_growth(folders: Sequence[Path], model: Path | None, count: int) -> dict[str, float]:
    """Over densities 0.1 to 0.9, as a user gets them."""
    rising, straight, kept = [], [], []
    for path in ArtFolders(folders).shuffled[:count]:
        picture = read_smooth(path, SIDE)
        sketches = (spritewright.sketch(picture, density=d, model=model) for d in _SLIDER.tolist())
        inks = 255.0 - np.stack([np.asarray(sketch.convert("L")) for sketch in sketches])
        totals = inks.sum((1, 2))
        rising.append((np.diff(totals) > 0).all())
        straight.append(_r_squared(_SLIDER, totals))
        kept.append((np.minimum(inks[:-1], inks[1:]).sum() + 1) / (totals[:-1].sum() + 1))
    return {
        "Pictures whose ink rises at every step": float(np.mean(rising)),
        "Mean R squared of ink against density": float(np.mean(straight)),
        "Ink that is still in place at the next step": float(np.mean(kept)),
    }


def plot_bottlenecks(
    runs: Sequence[Path], folders: Sequence[Path], output: Path, count: int
) -> dict[str, float]:
    """Writes each run's mean curve as a PNG, and returns its mean R squared."""
    figure, fits = Figure(figsize=(6, 4), layout="constrained"), {}
    axes = figure.subplots()
    for run in runs:
        lesson = Run(run).lesson()
        if not isinstance(lesson, SketchLesson):
            raise SpritewrightError(
                f"{run} has no density encoder; name a run of the sketch lesson"
            )
        curves = [_first_component(lesson, path) for path in ArtFolders(folders).shuffled[:count]]
        fits[run.name] = float(np.mean([_r_squared(_TRAINED, curve) for curve in curves]))
        axes.plot(_TRAINED, np.mean(curves, 0), marker=".", label=run.name)
    axes.set(xlabel="Density", ylabel="First principal component of the bottleneck")
    axes.legend()
    write_plot(output, figure)
    return fits


@torch.no_grad()
def _first_component(lesson: SketchLesson, path: Path) -> np.ndarray:
    """Scaled to a deviation of one, and turned to rise."""
    crop = busy_crop(read_smooth(path, SIDE), lesson.settings.side, np.random.default_rng(0))
    ink, bottleneck = lesson.mdsg(stack_planes([crop]), _TRAINED[None])
    features = lesson.density_encoder(ink[0, :, None])[1] if bottleneck is None else bottleneck
    component = np.linalg.svd((features - features.mean(0)).flatten(1).numpy(), False)[0][:, 0]
    return np.asarray(component * np.sign(component[-1] - component[0]) * len(component) ** 0.5)


def _r_squared(x: ArrayLike, y: np.ndarray) -> float:
    return float(np.corrcoef(np.asarray(x), y)[0, 1] ** 2) if np.ptp(y) else 0
