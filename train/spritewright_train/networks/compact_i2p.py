"""The compact I2PNet. It works at cell resolution, and chooses colours instead of painting them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.grid.samples import SAMPLES
from spritewright_train.networks.blending import RECIPE, Cells, glance, measure, mix
from spritewright_train.networks.colors import to_rgba
from spritewright_train.networks.modulated import ModulatedConv

_CANDIDATES = 2
_SEEN = [4 * SAMPLES, SAMPLES, 4, 2]  # deviations, distances, the mean, and contrast twice


class Candidates(NamedTuple):
    """A few colours for each cell, and how likely each is."""

    colors: Tensor  # (batch, candidates, 4, rows, columns), premultiplied RGBA from 0 to 1
    logits: Tensor  # (batch, candidates, rows, columns)

    def chosen(self) -> Tensor:
        """The likeliest colour. The logits get their gradient straight through the choice."""
        soft = self.logits.softmax(1)
        hard = torch.zeros_like(soft).scatter(1, self.logits.argmax(1, keepdim=True), 1)
        return (self.colors * (hard + soft - soft.detach())[:, :, None]).sum(1)


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = ModulatedConv(width), ModulatedConv(width)
        # Eq. 1 fixes each filter's norm; these give back the freedom to be loud or quiet.
        self.gains = nn.Parameter(torch.tensor([[1.4], [0.4]]).repeat(1, width))

    def forward(self, features: Tensor, codes: Tensor) -> Tensor:
        inner = self.first(features, codes[..., 0, :], self.gains[0]).relu()
        return torch.relu(features + self.second(inner, codes[..., 1, :], self.gains[1]))


class CompactI2PNet(nn.Module):
    """Nothing is normalised over the image, so tiles match and still areas stay still."""

    def __init__(self, width: int = 32, blocks: int = 4) -> None:
        super().__init__()
        self.code_shape = (blocks, 2, width)
        self.code_size = blocks * 2 * width
        self.halo = 2 * blocks
        self.stem = nn.Linear(sum(_SEEN), width)
        self.blocks = nn.ModuleList(_Block(width) for _ in range(blocks))
        self.head = nn.Linear(width, _CANDIDATES * (RECIPE + 1))

    def forward(self, samples: Tensor, code: Tensor) -> Candidates:
        """`samples` is a batch of the core's `Samples`; `code` is one for all, or one for each."""
        listed, shape = samples.reshape(-1, 4 * SAMPLES), samples.shape[:3]
        cells = measure(listed, glance(listed.detach()).is_busy)
        *recipes, logits = self._plans(self._trunk(self._features(cells), shape, code))
        colors = torch.stack([mix(cells, recipe) for recipe in recipes]).unflatten(-1, shape)
        return Candidates(colors.movedim(2, 0), logits.unflatten(-1, shape).movedim(1, 0))

    def draw(self, samples: Tensor, code: Tensor) -> Tensor:
        """The likelier candidate as (batch, rows, columns, 4) bytes. Calm cells cost little."""
        listed, shape = samples.reshape(-1, 4 * SAMPLES), samples.shape[:3]
        seen = glance(listed)
        busy = seen.is_busy.nonzero()[:, 0]
        cells = measure(functional.embedding(busy, listed))
        weights = self.stem.weight.split(_SEEN, 1)[2]
        calm = torch.addmm(self.stem.bias - 2 * weights.sum(1), seen.mean.T, 4 * weights.T)
        features = self._trunk(calm.index_put((busy,), self._features(cells)), shape, code)
        first, second, logits = self._plans(functional.embedding(busy, features))
        takes_first = (logits[:1] >= logits[1:]).float()
        drawn = _to_rgba(mix(cells, second + (first - second) * takes_first))
        return _to_rgba(seen.mean).index_put((busy,), drawn).reshape(*shape, 4)

    def _features(self, cells: Cells) -> Tensor:
        """(cells, width). Each part of what is seen has its own product, as joining is slow."""
        on_deviations, on_distances, *on_rest = self.stem.weight.split(_SEEN, 1)
        rest = torch.cat([4 * cells.mean - 2, 2 * cells.contrast, 2 * cells.contrast.sqrt()])
        features = torch.addmm(self.stem.bias, rest.T, torch.cat(on_rest, 1).T)
        features = torch.addmm(features, cells.distances.T, 2 * on_distances.T)
        return torch.addmm(features, cells.deviations.flatten(0, 1).T, 4 * on_deviations.T)

    def _trunk(self, features: Tensor, shape: torch.Size, code: Tensor) -> Tensor:
        """From and to (cells, width), for a batch of pictures of that `shape`."""
        features = features.unflatten(0, shape).permute(0, 3, 1, 2).relu()
        codes = code.unflatten(-1, self.code_shape)
        for index, block in enumerate(self.blocks):
            features = block(features, codes[..., index, :, :])
        return features.permute(0, 2, 3, 1).flatten(0, 2)

    def _plans(self, features: Tensor) -> list[Tensor]:
        """Each candidate's recipe, and then their logits, with a column for each cell."""
        plans = torch.addmm(self.head.bias[:, None], self.head.weight, features.T).float()
        return list(plans.split([RECIPE, RECIPE, _CANDIDATES]))


def _to_rgba(colors: Tensor) -> Tensor:
    """(4, cells) premultiplied, to (cells, 4) bytes."""
    return to_rgba(colors[None, :, None])[0, 0]
