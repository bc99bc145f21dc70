"""The compact I2PNet learns to draw from pairs, with one learned code for each cell size."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from spritewright.arrays import Rgba
from spritewright_train.data.pairs.batches import CELL_SIZES, PairBatches
from spritewright_train.lessons.lesson import Batch, Lesson, Product, Settings, Step
from spritewright_train.losses.paired import paired_loss, wrong_cells
from spritewright_train.losses.pictures import fray_loss
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.colors import to_planes, to_rgba
from spritewright_train.networks.compact_i2p import CompactI2PNet
from spritewright_train.networks.sampling import averages
from spritewright_train.products import compact_pixelizer
from spritewright_train.sheets import contact_sheet


@dataclass(frozen=True, kw_only=True)
class PairedSettings(Settings):
    width: int = 32
    blocks: int = 4
    pairs: int = 16_000
    real_share: float = 0.12
    line_weight: float = 3.0
    fray: float = 2.0


class PairedLesson(Lesson[PairedSettings]):
    presets: ClassVar[dict[str, Any]] = {"compact": PairedSettings(steps=100_000, rate=4e-3)}

    def __init__(self, settings: PairedSettings) -> None:
        super().__init__(settings)
        self.i2p = CompactI2PNet(settings.width, settings.blocks)
        self.codes = nn.Parameter(torch.ones(len(CELL_SIZES), self.i2p.code_size))

    def prepare(self) -> None:
        self.pairs = PairBatches(self.settings, self.settings.pairs, self.settings.real_share)

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        rate = self.settings.rate
        return {"draw": [*muon_and_adam(self.i2p, rate), torch.optim.Adam([self.codes], rate / 4)]}

    def batch(self, rng: np.random.Generator) -> Batch:
        return self.pairs.draw(self.settings.batch, rng)

    def forward(self, phase: str, batch: Batch, progress: Tensor) -> Step:
        drawn = self.i2p(batch["samples"], self.codes[batch["size"]][0])
        targets, lines = batch["targets"], batch["lines"]
        loss = paired_loss(drawn, targets, lines, self.settings.line_weight)
        fray = self.settings.fray * fray_loss(drawn, to_planes(averages(batch["samples"])))
        return Step({"paired": loss, "fray": fray}, {"wrong cells": wrong_cells(drawn, targets)})

    def sheet(self, batch: Batch) -> Rgba:
        drawn = self.i2p.draw(batch["samples"], self.codes[batch["size"]][0])
        rows = averages(batch["samples"]), drawn, to_rgba(batch["targets"][:, 0])
        return contact_sheet([list(row.cpu().numpy()) for row in rows])

    def products(self) -> dict[str, Product]:
        return {"pixelize": compact_pixelizer(self.i2p, self.codes)}
