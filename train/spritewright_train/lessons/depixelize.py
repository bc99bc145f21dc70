"""P2INet learns to undo a trained pixelizer. The paper's needs no such start, but may have one."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spritewright.arrays import Rgba
from spritewright.grid.samples import SIDE
from spritewright_train.data.basic import BasicDataset, on_backdrop
from spritewright_train.data.pixelized import PixelizedArt
from spritewright_train.lessons.lesson import PAPER_BETAS, Batch, Lesson, Product, Settings, Step
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.colors import stack_planes, to_pictures
from spritewright_train.networks.compact_p2i import CompactP2INet
from spritewright_train.networks.translator import Translator
from spritewright_train.products import compact_product, paper_product
from spritewright_train.sheets import contact_sheet


@dataclass(frozen=True, kw_only=True)
class DepixelizeSettings(Settings):
    width: int = 40
    blocks: int = 3
    squares: int = 4000
    pixelizer: str = ""  # the model folder to undo; empty for the shipped one
    l1: float = 1.0
    rms: float = 0.5
    detail: float = 0.1
    real_batch: int = 2


class DepixelizeLesson(Lesson[DepixelizeSettings]):
    presets: ClassVar[dict[str, Any]] = {
        "compact": DepixelizeSettings(steps=8000, batch=6, rate=4e-3),
        "paper": DepixelizeSettings(preset="paper", steps=50_000, width=64, blocks=6),
    }

    def __init__(self, settings: DepixelizeSettings) -> None:
        super().__init__(settings)
        self.paper = settings.preset == "paper"
        self.p2i = (Translator if self.paper else CompactP2INet)(settings.width, settings.blocks)

    def needed_art(self) -> set[str]:
        return {"pixel", "smooth"}

    def prepare(self) -> None:
        self.art = BasicDataset(self.settings.pixel_art)
        self.pixelized = PixelizedArt(self.settings, self.settings.squares, self.settings.pixelizer)

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        if self.paper:
            return {
                "smooth": [torch.optim.Adam(self.parameters(), self.settings.rate, PAPER_BETAS)]
            }
        return {"smooth": muon_and_adam(self, self.settings.rate)}

    def batch(self, rng: np.random.Generator) -> Batch:
        """`art` is the pixelized `smooth` pictures, then real pixel art, which has no source."""
        smooth, art = zip(
            *(self.pixelized.pair(rng) for _ in range(self.settings.batch)), strict=True
        )
        real = (self.art.crop(len(art[0]), rng) for _ in range(self.settings.real_batch))
        art += tuple(on_backdrop(crop, rng, clear_share=0.6) for crop in real)
        batch = {"art": stack_planes(art), "smooth": stack_planes(smooth)}
        # The paper's networks take opaque pictures.
        return (
            {k: planes + 1 - planes[:, 3:] for k, planes in batch.items()} if self.paper else batch
        )

    def _smoothed(self, art: Tensor) -> Tensor:
        smooth: Tensor = self.p2i(
            functional.interpolate(art, scale_factor=SIDE) if self.paper else art
        )
        return smooth

    def forward(self, phase: str, batch: Batch, progress: Tensor) -> Step:
        """L1 alone gives crisp edges but drops faint lines; the root mean square keeps them."""
        settings, made = self.settings, self._smoothed(batch["art"])
        errors = made[: settings.batch] - batch["smooth"]
        losses = {"l1": settings.l1 * errors.abs().mean(), "rms": settings.rms * _rms(errors)}
        if settings.real_batch:
            # An artist means every cell, such as an eye: its colour must survive at its centre.
            centres = functional.avg_pool2d(made[settings.batch :, :, 1:, 1:], SIDE - 2, SIDE)
            losses["detail"] = settings.detail * _rms(centres - batch["art"][settings.batch :])
        return Step(losses)

    def sheet(self, batch: Batch) -> Rgba:
        rows = batch["art"], self._smoothed(batch["art"]), batch["smooth"]
        return contact_sheet([to_pictures(row) for row in rows])

    def products(self) -> dict[str, Product]:
        if isinstance(self.p2i, Translator):
            return {"depixelize": paper_product("depixelize", self.p2i)}
        return {"depixelize": compact_product("depixelize", self.p2i, self.p2i.halo, "pixels")}


def _rms(errors: Tensor) -> Tensor:
    return (errors.square().mean((1, 2, 3)) + 1e-6).sqrt().mean()
