"""The chooser learns which of its picture's colours a crowded cell should take."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spritewright.arrays import Rgba
from spritewright_train.data.crowded import CELLS, CrowdedWindows
from spritewright_train.lessons.lesson import Batch, Lesson, Product, Settings, Step
from spritewright_train.losses.paired import paired_loss
from spritewright_train.losses.perceptual import PerceptualLoss
from spritewright_train.losses.pictures import ink_loss
from spritewright_train.losses.sprites import (
    clogging,
    features_in,
    lost_features,
    tidiness,
    unlike_loss,
)
from spritewright_train.muon import muon_and_adam
from spritewright_train.networks.choices import Choices
from spritewright_train.networks.chooser import Chooser
from spritewright_train.networks.colors import to_planes, to_rgba
from spritewright_train.networks.compact_i2p import Candidates
from spritewright_train.networks.sampling import averages
from spritewright_train.products import chooser_product
from spritewright_train.sheets import contact_sheet

_BOLD = 0.33  # a line this much darker than its surroundings stays whole; a fainter one may go


@dataclass(frozen=True, kw_only=True)
class SimplifySettings(Settings):
    width: int = 32
    blocks: int = 3
    windows: int = 9000
    faces: int = 3000
    faces_batch: int = 3
    pixelizer: str = ""  # the model folder that draws first; empty for the built-in one
    perceptual: float = 1.0
    perceptual_stages: int = 4
    viewed: int = 2  # of a batch's windows are shown to the frozen network, which is slow
    changed: float = 0.5
    undecided: float = 1.0
    borders: float = 0.22
    lone: float = 0.3
    features: float = 6.0
    ink: float = 0.24
    clogged: float = 1.3
    paired: float = 0.15
    anchor: float = 0.0  # the pull toward the choices of the weights that the run began with


class SimplifyLesson(Lesson[SimplifySettings]):
    presets: ClassVar[dict[str, Any]] = {"compact": SimplifySettings(steps=20_000, rate=3e-3)}

    def __init__(self, settings: SimplifySettings) -> None:
        super().__init__(settings)
        self.chooser = Chooser(settings.width, settings.blocks)

    def needed_art(self) -> set[str]:
        return {"smooth"}

    def prepare(self) -> None:
        settings = self.settings
        self.windows = CrowdedWindows(
            settings, settings.windows, settings.faces, settings.pixelizer
        )
        self.viewer = PerceptualLoss(settings.perceptual_stages) if settings.perceptual else None

    def warm_up(self) -> None:
        self.memory = copy.deepcopy(self.chooser.state_dict())

    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        return {"choose": muon_and_adam(self.chooser, self.settings.rate)}

    def batch(self, rng: np.random.Generator) -> Batch:
        paper = 0.4 * rng.random((self.settings.viewed, 3, 1, 1)) + 0.6 * rng.random()
        windows = self.windows.draw(self.settings.batch, self.settings.faces_batch, rng)
        return windows | {"paper": torch.tensor(paper).float()}

    def forward(self, phase: str, batch: Batch, progress: Tensor) -> Step:
        settings, choices = self.settings, tuple(batch[name] for name in Choices._fields)
        logits = self.chooser(*choices)
        odds, cells = logits.softmax(1), batch["drawn"][..., 0].numel()
        with torch.autocast(logits.device.type, enabled=False):
            smooth, drawn = to_planes(averages(batch["all_samples"])), _candidates(batch, logits)
            art = (drawn.colors * drawn.logits.softmax(1)[:, :, None]).sum(1)
            pictures = Candidates(*(each[: settings.batch] for each in drawn))
            faces = Candidates(*(each[settings.batch :] for each in drawn))
            in_faces = batch["targets"][:, :1, 3] > 0  # only they have a target, not the clutter
            listed = batch["slots"] < len(batch["owners"])
            borders, lone = tidiness(odds[listed], batch["links"])
            undecided = (1 - odds.square().sum(1)).sum() / cells
            losses = {
                "changed": settings.changed * (1 - odds[:, 0]).sum() / cells,
                "undecided": settings.undecided * (0.3 + 1.5 * progress) * undecided,
                "borders": settings.borders * borders.sum() / cells,
                "lone": settings.lone * lone.sum() / cells,
                "features": settings.features * lost_features(art, features_in(smooth)),
                "clogged": settings.clogged * clogging(art, smooth),
                "ink": settings.ink * ink_loss(pictures, smooth[: settings.batch], _BOLD),
                "paired": settings.paired * paired_loss(faces, batch["targets"], ~in_faces, 0),
            }
        if self.viewer is not None:
            some = slice(settings.viewed)
            unlike = unlike_loss(self.viewer, art[some], smooth[some], batch["paper"])
            losses["perceptual"] = settings.perceptual * unlike
        if settings.anchor:
            start = {name: weight.to(logits.device) for name, weight in self.memory.items()}
            with torch.no_grad():
                before = torch.func.functional_call(self.chooser, start, choices).softmax(1)
            drift = functional.kl_div(logits.log_softmax(1), before, reduction="none").sum(1)
            taught = functional.pad(in_faces.flatten(), (settings.batch * CELLS**2, 0))
            losses["anchor"] = settings.anchor * drift[~taught[batch["places"]]].sum() / cells
        return Step(losses, {"cells changed": (logits.argmax(1) > 0).sum() / cells})

    def sheet(self, batch: Batch) -> Rgba:
        logits = self.chooser(*(batch[name] for name in Choices._fields))
        rows = (
            averages(batch["all_samples"]),
            batch["drawn"],
            to_rgba(_candidates(batch, logits).chosen()),
        )
        return contact_sheet([list(row.cpu().numpy()) for row in rows])

    def products(self) -> dict[str, Product]:
        return {"simplify": chooser_product(self.chooser)}


def _candidates(batch: Batch, logits: Tensor) -> Candidates:
    """The choices, laid out as whole windows. A cell that is not listed has only its own colour."""
    slots = logits.shape[1]
    inks = functional.pad(batch["colors"][:, :3] / 255, (0, 0, 0, 1))[batch["slots"]]
    colors = to_planes(batch["drawn"]).permute(0, 2, 3, 1).reshape(-1, 1, 4).repeat(1, slots, 1)
    colors[batch["places"], 1:] = functional.pad(inks[:, 1:], (0, 1), value=1)
    only_own = -30.0 * torch.arange(slots, device=logits.device).repeat(len(colors), 1)
    scores = only_own.index_put((batch["places"],), logits)
    planes = (each.unflatten(0, (-1, CELLS, CELLS)) for each in (colors, scores))
    return Candidates(*(each.movedim((1, 2), (-2, -1)).contiguous() for each in planes))
