"""Joint training of the compact networks, whose art has one pixel a cell, with a paired anchor.

Cells are exact by construction here, so there is no margin loss, and NumEnc only judges the art.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.arrays import Rgba
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.samples import SIDE, sample_cells
from spritewright_train.data.basic import BasicDataset, busy_crop, on_backdrop
from spritewright_train.data.multi_cell import multi_cell
from spritewright_train.data.pairs.batches import CELL_SIZES, PairBatches
from spritewright_train.data.smooth_art import SmoothArt
from spritewright_train.lessons.joint import JointLesson, JointSettings
from spritewright_train.lessons.lesson import PAPER_BETAS, Batch, Product, Step
from spritewright_train.lessons.paired import PairedSettings
from spritewright_train.losses.paired import paired_loss, wrong_cells
from spritewright_train.losses.pictures import fray_loss, ink_loss, speckle_loss, tone_loss
from spritewright_train.losses.sprites import features_in, lost_features
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.colors import stack_planes, to_planes, to_rgba
from spritewright_train.networks.compact_alias import CompactAliasNet
from spritewright_train.networks.compact_i2p import Candidates, CompactI2PNet
from spritewright_train.networks.compact_p2i import CompactP2INet
from spritewright_train.networks.critics import PatchGAN
from spritewright_train.networks.sampling import averages, line_cells, to_samples
from spritewright_train.products import compact_pixelizer, compact_product

_CELLS = 16  # along the side of an unpaired crop
_CRITIC_RATE = 4e-4
_GENTLE = 0.1  # of the rate, for what only has to keep up: P2INet and the codes
_MARGIN_SHARE = 0.3  # of the crops get a page's margin, whose edge halves a row of cells
_REFERENCES = 150  # of each cell size, to fit CSEnc on


@dataclass(frozen=True, kw_only=True)
class CompactJointSettings(JointSettings, PairedSettings):
    paired: float = 1.0
    tone: float = 2.0
    ink: float = 1.2
    speckle: float = 14.0
    features: float = 0.0
    unpaired_batch: int = 5
    squares: int = 4000
    alias_width: int = 24
    alias_blocks: int = 2
    p2i_width: int = 40
    p2i_blocks: int = 3
    fitting_steps: int = 1500  # in which CSEnc learns the codes that I2PNet already knows


class CompactJoint(JointLesson[CompactJointSettings]):
    alias: CompactAliasNet
    p2i: CompactP2INet
    presets: ClassVar[dict[str, Any]] = {
        "compact": CompactJointSettings(
            steps=2400,
            batch=8,
            rate=5e-4,
            line_weight=4.5,
            features=15.0,
            aliasnet=False,  # the pixelizer's card shows why
            adversarial=0.02,
            cycle=0.5,
            identity=1.0,
            l1=0.4,
            extractor_width=8,
            code_width=64,
            critic_width=16,
            reference_side=64,
        )
    }

    def __init__(self, settings: CompactJointSettings) -> None:
        super().__init__(settings)
        self.i2p = CompactI2PNet(settings.width, settings.blocks)
        self.alias = CompactAliasNet(settings.alias_width, settings.alias_blocks)
        self.p2i = CompactP2INet(settings.p2i_width, settings.p2i_blocks)
        self.numenc = PatchGAN(4, settings.critic_width, halvings=1)
        self.smooth_critic = PatchGAN(4, settings.critic_width // 2)
        self.add_csenc(self.i2p.code_size)

    def pretrained(self) -> dict[str, str]:
        return {"i2p": "paired", "p2i": "depixelize", **super().pretrained()}

    def prepare(self) -> None:
        settings = self.settings
        self.art = BasicDataset(settings.pixel_art)
        self.smooth = SmoothArt(settings, settings.squares) if settings.smooth_art else None
        self.pairs = PairBatches(settings, settings.pairs, settings.real_share)

    def warm_up(self) -> None:
        """Fit the coder to the codes that came with I2PNet, so that nothing learned is lost."""
        rng, steps = np.random.default_rng(self.settings.seed), self.settings.fitting_steps
        sizes = torch.arange(len(CELL_SIZES)).repeat(min(_REFERENCES, steps + 1))
        with torch.no_grad():
            parts = [self.describe(self._references(part, rng), part) for part in sizes.split(64)]
        descriptions, perceptron = torch.cat(parts), self.coder.perceptron
        optimizer = torch.optim.Adam(perceptron.parameters())
        for step in range(steps):
            optimizer.param_groups[0]["lr"] = 2e-3 * self.rate_factor(step / steps)
            some = torch.from_numpy(rng.integers(len(sizes), size=128))
            functional.l1_loss(perceptron(descriptions[some]), self.codes[sizes[some]]).backward()
            optimizer.step()
            optimizer.zero_grad()

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        rate = self.settings.rate
        generators = [
            *muon_and_adam(self.i2p, rate),
            *muon_and_adam(self.alias, rate),
            torch.optim.Adam([*self.p2i.parameters(), *self.coder.parameters()], rate * _GENTLE),
        ]
        critics = torch.optim.Adam(self.critic_weights(), _CRITIC_RATE, PAPER_BETAS)
        return {"generate": generators} | (
            {"judge": [critics]} if self.settings.adversarial else {}
        )

    def batch(self, rng: np.random.Generator) -> Batch:
        """The pairs and the unpaired crops share a cell size, so that one code serves them all."""
        pairs, count = self.pairs.draw(self.settings.batch, rng), self.settings.unpaired_batch
        if self.smooth is None:  # the pairs' smooth sides stand in for illustrations
            inputs = pairs["samples"][torch.arange(count) % self.settings.batch, :_CELLS, :_CELLS]
        else:
            cell = CELL_SIZES[int(pairs["size"])]
            crops = [_sampled(self.smooth.choose(rng), cell, rng) for _ in range(count)]
            inputs = torch.from_numpy(np.stack(crops))
        art = (on_backdrop(self.art.crop(_CELLS, rng), rng, clear_share=0.4) for _ in range(count))
        return pairs | {
            "inputs": inputs,
            "smooth": to_planes(averages(inputs)),
            "art": stack_planes(art),
            "reference": self._references(pairs["size"], rng),
        }

    def _references(self, sizes: Tensor, rng: np.random.Generator) -> Tensor:
        side = self.settings.reference_side
        return stack_planes(multi_cell(self.art, CELL_SIZES[s], side, rng) for s in sizes.tolist())

    def pixelize(self, smooth: Tensor, codes: Tensor) -> Tensor:
        return self._sharpened(self.i2p(to_samples(smooth), codes[0]).chosen())

    def pixelize_input(self, batch: Batch, codes: Tensor) -> Tensor:
        self._drawn: Candidates = self.i2p(batch["inputs"], codes[0])
        return self._sharpened(self._drawn.chosen())

    def _sharpened(self, cells: Tensor) -> Tensor:
        return self.alias.candidates(cells).chosen() if self.settings.aliasnet else cells

    def color_loss(self, made_art: Tensor, smooth: Tensor) -> Tensor:
        """Not on lines, where it would punish widening a thin one to a whole cell."""
        errors = (functional.interpolate(made_art, scale_factor=SIDE) - smooth).abs()
        return (functional.avg_pool2d(errors, SIDE) * ~line_cells(smooth)).mean()

    def identity_loss(self, batch: Batch, codes: Tensor) -> Tensor:
        """I2PNet cannot change a flat cell. P2INet sees a smooth picture as its cells' means."""
        smooth, art = batch["smooth"], batch["art"]
        unchanged = functional.l1_loss(self.p2i(functional.avg_pool2d(smooth, SIDE)), smooth)
        return unchanged + functional.l1_loss(self._sharpened(art), art)

    def own_terms(self, phase: str, batch: Batch, codes: Tensor, made_art: Tensor) -> Step:
        if phase != "generate":
            return Step({})
        settings, smooth = self.settings, batch["smooth"]
        anchor = self._anchor(batch, codes) if settings.paired else Step({})
        losses = {
            "tone": settings.tone * tone_loss(self._drawn, smooth),
            "ink": settings.ink * ink_loss(self._drawn, smooth),
            "speckle": settings.speckle * speckle_loss(self._drawn),
            "fray": settings.fray * fray_loss(self._drawn, smooth),
            "features": settings.features
            * lost_features(self._drawn.chosen(), features_in(smooth)),
        }
        return Step(losses | anchor.losses, anchor.figures)

    def _anchor(self, batch: Batch, codes: Tensor) -> Step:
        """I2PNet's paired loss, and AliasNet's on what I2PNet drew."""
        settings, targets = self.settings, batch["targets"]
        stages = {"paired": self.i2p(batch["samples"], codes[0])}
        if settings.aliasnet:
            stages["paired, dealiased"] = self.alias.candidates(stages["paired"].chosen().detach())
        losses, figures = {}, {}
        for name, drawn in stages.items():
            loss = paired_loss(drawn, targets, batch["lines"], settings.line_weight)
            losses[name] = settings.paired * loss
            figures[f"wrong cells, {name}"] = wrong_cells(drawn, targets)
        return Step(losses, figures)

    def products(self) -> dict[str, Product]:
        pixelizer = compact_pixelizer(self.i2p, self.codes)
        others = {"depixelize": compact_product("depixelize", self.p2i, self.p2i.halo, "pixels")}
        if self.settings.aliasnet:
            manifest = replace(pixelizer.manifest, halo=self.i2p.halo + self.alias.halo)
            pixelizer = replace(pixelizer, network=_Both(self.i2p, self.alias), manifest=manifest)
            others["dealias"] = compact_product("dealias", self.alias, self.alias.halo, "cells")
        return {"pixelize": pixelizer, **others}


class _Both(nn.Module):
    def __init__(self, i2p: CompactI2PNet, alias: CompactAliasNet) -> None:
        super().__init__()
        self.i2p, self.alias = i2p, alias

    def forward(self, samples: Tensor, code: Tensor) -> Tensor:
        return to_rgba(self.alias(to_planes(self.i2p.draw(samples, code))))


def _sampled(square: Rgba, cell: int, rng: np.random.Generator) -> Rgba:
    axis = Axis(_CELLS, cell)
    crop = busy_crop(square, _CELLS * cell, rng)
    if rng.random() < _MARGIN_SHARE:
        margin = int(rng.integers(4)) * cell + cell // 2
        np.rot90(crop, int(rng.integers(4)))[:margin] = *[rng.choice([0, 255, 255, 200])] * 3, 255
    return sample_cells(crop, Grid(axis, axis))
