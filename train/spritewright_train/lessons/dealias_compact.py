"""The compact AliasNet's pre-training, at one pixel a cell.

Beside the Aliasing Dataset it sees reduced drawings and illustrations, which people bring to
`dealias`, and crisp art, which it must leave alone.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from spritewright_train.data.aliasing import cell_aliasing_pair, reduction
from spritewright_train.data.basic import resized
from spritewright_train.data.pairs.batches import PairBatches
from spritewright_train.data.pairs.drawing import CELLS
from spritewright_train.data.pixelized import PixelizedArt
from spritewright_train.lessons.dealias import DealiasLesson, DealiasSettings
from spritewright_train.lessons.lesson import Batch, Product
from spritewright_train.lessons.paired import PairedSettings
from spritewright_train.losses.paired import paired_loss
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.colors import stack_planes
from spritewright_train.networks.compact_alias import CompactAliasNet
from spritewright_train.networks.critics import PatchGAN
from spritewright_train.networks.sampling import averages
from spritewright_train.products import compact_product

_CRISP_SHARE = 0.15


@dataclass(frozen=True, kw_only=True)
class CompactDealiasSettings(DealiasSettings, PairedSettings):
    squares: int = 4000
    pixelizer: str = ""  # the model folder that draws the illustrations; empty for the shipped one


class CompactDealias(DealiasLesson[CompactDealiasSettings]):
    alias: CompactAliasNet
    presets: ClassVar[dict[str, Any]] = {
        "compact": CompactDealiasSettings(
            steps=8000,
            rate=5e-3,
            width=24,
            blocks=2,
            critic_width=8,
            side=CELLS,
            l1=1.0,
            adversarial=0.01,
            perceptual=0.02,
            perceptual_stages=2,
            judged=1,
            line_weight=1.5,
        )
    }

    def __init__(self, settings: CompactDealiasSettings) -> None:
        super().__init__(settings)
        self.alias = CompactAliasNet(settings.width, settings.blocks)
        self.alias_critic = PatchGAN(8, settings.critic_width, halvings=2)

    def needed_art(self) -> set[str]:
        return {"pixel", "smooth"}

    def prepare(self) -> None:
        super().prepare()
        settings = self.settings
        self.pixelized = PixelizedArt(settings, settings.squares, settings.pixelizer)
        self.pairs = PairBatches(settings, settings.pairs, settings.real_share)

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        return self.with_critic(muon_and_adam(self.alias, self.settings.rate))

    def batch(self, rng: np.random.Generator) -> Batch:
        """Real pixel art first, for the critic; then illustrations and drawings."""
        count = max(1, self.settings.batch // 4)
        pairs = [cell_aliasing_pair(self.art, CELLS, rng) for _ in range(count)]
        pairs += [self.pixelized.pair(rng) for _ in range(max(1, 3 * self.settings.batch // 8))]
        drawn = self.pairs.draw(max(1, self.settings.batch - len(pairs)), rng)
        sources = [source for source, _ in pairs] + list(averages(drawn["samples"]).numpy())
        blurry = stack_planes(resized(source, CELLS, reduction(rng)) for source in sources)
        single = stack_planes(art for _, art in pairs)[:, None]
        targets = torch.cat([single.expand(-1, *drawn["targets"].shape[1:]), drawn["targets"]])
        lines = torch.zeros(len(pairs), *drawn["lines"].shape[1:], dtype=drawn["lines"].dtype)
        crisp = torch.from_numpy(rng.random(len(targets)) < _CRISP_SHARE)
        targets[crisp] = targets[crisp, :1]
        blurry[crisp] = targets[crisp, 0]
        return {
            "blurry": blurry,
            "crisp": targets[:, 0],
            "targets": targets,
            "lines": torch.cat([lines, drawn["lines"]]),
        }

    def sharpen(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        drawn = self.alias.candidates(batch["blurry"])
        loss = paired_loss(drawn, batch["targets"], batch["lines"], self.settings.line_weight)
        return drawn.chosen(), {"paired": loss}

    def products(self) -> dict[str, Product]:
        return {"dealias": compact_product("dealias", self.alias, self.alias.halo, "cells")}
