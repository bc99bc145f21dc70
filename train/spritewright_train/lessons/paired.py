"""The compact I2PNet learns to draw from pairs, with one learned code for each cell size."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from spritewright.arrays import Rgba
from spritewright.models.manifest import Manifest
from spritewright.stages.samples import SAMPLES, SIDE
from spritewright_train.data.pair_batches import CELL_SIZES, PairBatches
from spritewright_train.lessons.lesson import Batch, Lesson, Product, Settings, Step
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.colors import to_rgba
from spritewright_train.networks.compact_i2p import CompactI2PNet
from spritewright_train.paired_loss import paired_loss, wrong_cells
from spritewright_train.sheets import contact_sheet


@dataclass(frozen=True, kw_only=True)
class PairedSettings(Settings):
    width: int = 32
    blocks: int = 4
    pairs: int = 16_000
    real_share: float = 0.12
    line_weight: float = 2.0


class PairedLesson(Lesson[PairedSettings]):
    presets: ClassVar[dict[str, Any]] = {"compact": PairedSettings(steps=40_000, rate=4e-3)}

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
        return Step({"paired": loss}, {"wrong cells": wrong_cells(drawn, targets)})

    def sheet(self, batch: Batch) -> Rgba:
        averages = batch["samples"][..., : SIDE**2, :].unflatten(3, (SIDE, SIDE))
        sources = averages.transpose(2, 3).flatten(3, 4).flatten(1, 2)
        drawn = to_rgba(self.i2p.draw(batch["samples"], self.codes[batch["size"]][0]))
        rows = sources, drawn, to_rgba(batch["targets"][:, 0])
        return contact_sheet([list(row.cpu().numpy()) for row in rows])

    def products(self) -> dict[str, Product]:
        return {"pixelize": compact_pixelizer(self.i2p, self.codes)}


class _Pixelizer(nn.Module):
    def __init__(self, i2p: CompactI2PNet) -> None:
        super().__init__()
        self.i2p = i2p

    def forward(self, samples: Tensor, code: Tensor) -> Tensor:
        return to_rgba(self.i2p.draw(samples, code))


def compact_pixelizer(i2p: CompactI2PNet, codes: Tensor) -> Product:
    """`codes` has a row for each of `CELL_SIZES`."""
    manifest = Manifest(
        task="pixelize",
        preset="compact",
        input="samples",
        output="cells",
        alpha=True,
        tileable=True,
        halo=i2p.halo,
        codes=dict(zip(map(str, CELL_SIZES), codes.tolist(), strict=True)),
    )
    example = torch.zeros(2, 9, 11, SAMPLES, 4, dtype=torch.uint8)
    return Product(_Pixelizer(i2p), example, (0, 1, 2), manifest)
