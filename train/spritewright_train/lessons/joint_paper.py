"""Joint training as published: at the input's resolution, where cells have to be learned."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, l1_loss

from spritewright_train.data.basic import BasicDataset, flattened
from spritewright_train.data.multi_cell import multi_cell
from spritewright_train.data.pairs.batches import CELL_SIZES
from spritewright_train.data.smooth_art import SmoothArt
from spritewright_train.lessons.joint import JointLesson, JointSettings
from spritewright_train.lessons.lesson import PAPER_BETAS, PAPER_GRADIENT, Batch, Product, Step
from spritewright_train.losses.adversarial import margin_loss
from spritewright_train.networks.colors import stack_planes
from spritewright_train.networks.critics import NumEnc, PatchGAN
from spritewright_train.networks.translator import I2PNet, Translator
from spritewright_train.products import paper_product


@dataclass(frozen=True, kw_only=True)
class PaperJointSettings(JointSettings):
    margin: float = 1.0
    softmax: bool = False  # plain cross entropy in place of the margin loss (Fig. 20)
    width: int = 64
    side: int = 512
    squares: int = 4235


class PaperJoint(JointLesson[PaperJointSettings]):
    numenc: NumEnc
    largest_gradient = PAPER_GRADIENT
    presets: ClassVar[dict[str, Any]] = {
        # 160 epochs of 7,000 pairs
        "paper": PaperJointSettings(preset="paper", steps=160 * 3500, batch=2)
    }

    def __init__(self, settings: PaperJointSettings) -> None:
        super().__init__(settings)
        self.i2p = I2PNet(settings.width)
        self.alias = Translator(settings.width).requires_grad_(False)
        self.p2i = Translator(settings.width)
        self.numenc = NumEnc(settings.critic_width, len(CELL_SIZES))
        self.smooth_critic = PatchGAN(3, settings.critic_width)
        self.add_csenc(self.i2p.code_size)

    def needed_art(self) -> set[str]:
        return {"pixel", "smooth"}

    def prepare(self) -> None:
        self.art = BasicDataset(self.settings.pixel_art)
        self.smooth = SmoothArt(
            self.settings, self.settings.squares, self.settings.side, zoom=1, backdrops=False
        )

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        generators = [w for net in (self.i2p, self.p2i, self.coder) for w in net.parameters()]
        phases = {"generate": generators}
        if self.settings.adversarial or self.settings.margin:
            phases["judge"] = self.critic_weights()
        rate = self.settings.rate
        return {name: [torch.optim.Adam(each, rate, PAPER_BETAS)] for name, each in phases.items()}

    def rate_factor(self, progress: float) -> float:
        return 1

    def batch(self, rng: np.random.Generator) -> Batch:
        sizes = rng.integers(len(CELL_SIZES), size=self.settings.batch)
        side = self.settings.reference_side
        art = stack_planes(multi_cell(self.art, CELL_SIZES[size], side, rng) for size in sizes)
        smooth = stack_planes(flattened(self.smooth.choose(rng)) for _ in sizes)
        return {"smooth": smooth, "art": art, "reference": art, "size": torch.from_numpy(sizes)}

    def pixelize(self, smooth: Tensor, codes: Tensor) -> Tensor:
        drawn: Tensor = self.i2p(smooth, codes)
        return self.alias(drawn) if self.settings.aliasnet else drawn

    def distance(self, first: Tensor, second: Tensor) -> Tensor:
        """The published weights are for three channels, from -1 to 1."""
        return 2 * l1_loss(first[:, :3], second[:, :3])

    def color_loss(self, made_art: Tensor, smooth: Tensor) -> Tensor:
        return self.distance(made_art, smooth)

    def identity_loss(self, batch: Batch, codes: Tensor) -> Tensor:
        smooth, art = batch["smooth"], batch["art"]
        return self.distance(self.p2i(smooth), smooth) + self.distance(
            self.pixelize(art, codes), art
        )

    def own_terms(self, phase: str, batch: Batch, codes: Tensor, made_art: Tensor) -> Step:
        """Eq. 7. NumEnc learns sizes from real art alone, and the generators must satisfy it."""
        settings = self.settings
        if not settings.margin:
            return Step({})
        kind, art = ("made", made_art) if phase == "generate" else ("real", batch["art"])
        scores = self.numenc.size_scores(art, cosines=not settings.softmax)
        loss = (cross_entropy if settings.softmax else margin_loss)(scores, batch["size"])
        accuracy = (scores.argmax(1) == batch["size"]).float().mean()
        return Step({f"{kind} size": settings.margin * loss}, {f"{kind} accuracy": accuracy})

    def products(self) -> dict[str, Product]:
        codes = dict(zip(map(str, CELL_SIZES), self.codes.tolist(), strict=True))
        stages = (self.i2p, self.alias) if self.settings.aliasnet else (self.i2p,)
        products = {
            "pixelize": paper_product("pixelize", *stages, codes=codes),
            "depixelize": paper_product("depixelize", self.p2i),
        }
        if self.settings.aliasnet:
            products["dealias"] = paper_product("dealias", self.alias)
        return products
