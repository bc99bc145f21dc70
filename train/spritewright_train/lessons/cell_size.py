"""CSEnc's structure extractor learns to name cell sizes (Section 5.1)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from spritewright.arrays import Rgba
from spritewright.models.manifest import Manifest
from spritewright_train.data.basic import BasicDataset, busy_crop, on_backdrop, resized
from spritewright_train.data.multi_cell import found_multi_cell, multi_cell, worn
from spritewright_train.data.smooth_art import SmoothArt
from spritewright_train.lessons.lesson import Batch, Lesson, Product, Settings, Step
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.colors import stack_planes, to_pictures, to_planes
from spritewright_train.networks.csenc import (
    CompactExtractor,
    StructureExtractor,
    VggExtractor,
    to_grey,
)
from spritewright_train.sheets import contact_sheet

SIZES = {"paper": range(2, 9), "compact": range(1, 17)}
"""The cell sizes that each preset's extractor can name."""


@dataclass(frozen=True, kw_only=True)
class CellSizeSettings(Settings):
    width: int = 8
    side: int = 72
    squares: int = 4000  # of smooth art, which the compact extractor learns to call size 1


def structure_extractor(preset: str, width: int) -> StructureExtractor:
    kind = VggExtractor if preset == "paper" else CompactExtractor
    return kind(width, len(SIZES[preset]))


class CellSizeLesson(Lesson[CellSizeSettings]):
    presets: ClassVar[dict[str, Any]] = {
        "compact": CellSizeSettings(steps=5000, batch=32, rate=4e-3),
        "paper": CellSizeSettings(
            preset="paper", steps=20_000, batch=32, rate=0.01, width=64, side=256
        ),
    }

    def __init__(self, settings: CellSizeSettings) -> None:
        super().__init__(settings)
        self.sizes = SIZES[settings.preset]
        self.extractor = structure_extractor(settings.preset, settings.width)

    def needed_art(self) -> set[str]:
        return {"pixel", "smooth"} if self.settings.preset == "compact" else {"pixel"}

    def prepare(self) -> None:
        self.art = BasicDataset(self.settings.pixel_art)
        if self.settings.preset == "compact":
            self.smooth = SmoothArt(self.settings, self.settings.squares)

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        if self.settings.preset == "paper":
            return {"name": [torch.optim.SGD(self.parameters(), self.settings.rate, 0.9)]}
        return {"name": muon_and_adam(self, self.settings.rate)}

    def batch(self, rng: np.random.Generator) -> Batch:
        odds = np.array([4 if size == 1 else 2 if size <= 8 else 1 for size in self.sizes])
        classes = rng.choice(len(odds), self.settings.batch, p=odds / odds.sum())
        art = stack_planes(self._example(self.sizes[index], rng) for index in classes)
        return {"art": art, "size": torch.from_numpy(classes)}

    def _example(self, cell: int, rng: np.random.Generator) -> Rgba:
        side = self.settings.side
        if self.settings.preset == "paper":
            return multi_cell(self.art, cell, side, rng)
        if cell > 1 or rng.random() < 0.6:
            return found_multi_cell(self.art, cell, side, rng)
        smooth = resized(
            self.smooth.choose(rng), int(rng.integers(24, 200)), Image.Resampling.BICUBIC
        )
        return worn(on_backdrop(busy_crop(smooth, side, rng), rng, clear_share=0.7), rng)

    def forward(self, phase: str, batch: Batch, progress: Tensor) -> Step:
        scores = self.extractor(to_grey(batch["art"])).float()
        right = scores.argmax(1) == batch["size"]
        loss = functional.cross_entropy(scores, batch["size"])
        return Step({"cross entropy": loss}, {"accuracy": right.float().mean()})

    def sheet(self, batch: Batch) -> Rgba:
        """The art that it gets wrong comes first."""
        right = self.extractor(to_grey(batch["art"])).argmax(1) == batch["size"]
        return contact_sheet([to_pictures(batch["art"][right.int().argsort()[:8]])])

    def products(self) -> dict[str, Product]:
        manifest = Manifest(
            task="cell-size",
            preset=self.settings.preset,
            input="pixels",
            output="sizes",
            alpha=True,
            tileable=False,
            halo=0,
        )
        example = torch.zeros(2, 72, 80, 4, dtype=torch.uint8)
        namer = _SizeClassifier(self.extractor, self.sizes[0])
        return {"cell-size": Product(namer, example, (0, 1, 2), manifest)}


class _SizeClassifier(nn.Module):
    """From squares of art to the log probability of each cell size, counted from 1."""

    def __init__(self, extractor: StructureExtractor, smallest: int) -> None:
        super().__init__()
        self.extractor, self.smallest = extractor, smallest

    def forward(self, art: Tensor) -> Tensor:
        scores = self.extractor(to_grey(to_planes(art))).log_softmax(1)
        return functional.pad(scores, (self.smallest - 1, 0), value=-100.0)
