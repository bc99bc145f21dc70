"""What the trainer and the exporter need of anything that they teach or export."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from spritewright.arrays import Rgba
from spritewright.models.manifest import Manifest
from spritewright_train.muon import muon_and_adam

Batch: TypeAlias = dict[str, Tensor]

PAPER_BETAS = 0.5, 0.999
PAPER_GRADIENT = 1000.0  # the papers do not clip; this only catches what flat pictures cause


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A run's whole recipe, which is saved with it. A lesson adds its own fields."""

    preset: str = "compact"
    steps: int = 1000
    batch: int = 8
    rate: float = 2e-4
    seed: int = 0
    pixel_art: tuple[str, ...] = ()
    smooth_art: tuple[str, ...] = ()
    cache: str = "runs/cache"
    mixed_precision: str = "auto"  # or "bf16", "fp16" or "no"; auto is for CUDA only
    compile: bool = False  # needs a C++ compiler

    def recipe(self) -> dict[str, Any]:
        """The settings without their paths, which mean nothing on another machine."""
        paths = {"pixel_art", "smooth_art", "cache", "pixelizer"}
        return {name: value for name, value in asdict(self).items() if name not in paths}


@dataclass(frozen=True)
class Step:
    """The weighted losses to minimise, and figures that are only reported."""

    losses: dict[str, Tensor]
    figures: dict[str, Tensor] = field(default_factory=dict)


@dataclass(frozen=True)
class Product:
    """A network as the core will run it.

    `network` takes `example`, whose `free_axes` may vary, and then one code if `manifest` has any.
    A network with several inputs has an example of each by name, and may have axes for each.
    """

    network: nn.Module
    example: Tensor | dict[str, Tensor]
    free_axes: tuple[int, ...] | Mapping[str, tuple[int, ...]]
    manifest: Manifest


SettingsT = TypeVar("SettingsT", bound=Settings)


class Lesson(nn.Module, ABC, Generic[SettingsT]):
    """Networks, with the data and the losses that train them."""

    presets: ClassVar[dict[str, Any]]
    largest_gradient = 1.0

    def __init__(self, settings: SettingsT) -> None:
        """Builds the networks only, so that exporting needs no data."""
        super().__init__()
        self.settings = settings
        self.memory: dict[str, Tensor] = {}
        """What resuming needs beside the weights, and a finished run does not."""

    def pretrained(self) -> dict[str, str]:
        """The networks that must come `--from` other runs, and the lesson that trains each."""
        return {}

    def needed_art(self) -> set[str]:
        """Which of "pixel" and "smooth" art `prepare` cannot do without."""
        return set()

    def warm_up(self) -> None:
        """Called once in a run's life, after `prepare` and before the first step."""

    @abstractmethod
    def prepare(self) -> None:
        """Make or load the data. One process does so before the others."""

    @abstractmethod
    def optimizers(self) -> dict[str, list[torch.optim.Optimizer]]:
        """Those of each phase of a step, in order: say, generators and then discriminators."""

    @abstractmethod
    def batch(self, rng: np.random.Generator) -> Batch:
        """A step's examples, drawn with `rng` alone, so that a resumed run sees the same ones."""

    @abstractmethod
    def forward(self, phase: str, batch: Batch, progress: Tensor) -> Step:
        """`progress` runs from 0 to 1 over the run."""

    @abstractmethod
    def sheet(self, batch: Batch) -> Rgba:
        """A picture of what the networks make of `batch` now."""

    @abstractmethod
    def products(self) -> dict[str, Product]:
        """What can be exported, by task."""

    def rate_factor(self, progress: float) -> float:
        """A short warm-up, then a straight line down to zero."""
        return min(0.02 + progress / 0.02, 1.0) * (1 - progress)


def adam_or_muon(network: nn.Module, rate: float, muon: bool) -> list[torch.optim.Optimizer]:
    """The papers' Adam, or else Muon."""
    if muon:
        return muon_and_adam(network, rate)
    return [torch.optim.Adam(network.parameters(), rate, PAPER_BETAS)]
