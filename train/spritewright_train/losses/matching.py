"""What the compact MDTN's merge layers learn from knowing where each pixel came from.

The paper has no such losses. Rebuilding alone teaches attention too slowly for a CPU.
"""

import torch
from torch import Tensor
from torch.nn import functional

from spritewright_train.lessons.lesson import Batch
from spritewright_train.networks.compact_mdtn import Translation
from spritewright_train.networks.compact_mdtn.fields import places, shrunk
from spritewright_train.networks.compact_mdtn.matcher import SIDE, TOKENS, Match

_SAME_COLOR = 0.1


def matching_losses(result: Translation, batch: Batch) -> dict[str, Tensor]:
    matched, target = shrunk(batch["matched"].float(), TOKENS), batch["target"]
    # A token that straddles two parts gets a place between them; its small weight excuses that.
    true = shrunk(batch["places"] * batch["matched"], TOKENS) / (matched + 1e-6)
    misses = [(flow + places(flow) - true).abs().sum(1, True) * SIDE / 2 for flow in result.flows]
    right = (-((result.borrowed - target).abs().sum(1, True) / 0.2).square()).exp()
    doubt = functional.binary_cross_entropy_with_logits(result.trust, right, reduction="none")
    return {
        **_attention_losses(result.match, batch, true, matched),
        "first flow": 0.5 * _mean(misses[0].log1p(), matched),
        "middle flow": 0.5 * _mean(misses[1].log1p(), matched),
        "last flow": _mean(misses[-1].log1p(), matched),
        "trust": _mean(doubt, batch["planes"][:, 1:2] + 0.02),
        "lost lines": 30 * _lost_lines(result.picture, target, batch["planes"][:, :1]),
    }


def _lost_lines(made: Tensor, target: Tensor, ink: Tensor) -> Tensor:
    """The contrast missing along the sketch's lines. In doubt, L1 alone would rub a line out."""

    def contrast(planes: Tensor) -> Tensor:
        across = planes[..., 1:, 1:] - planes[..., 1:, :-1]
        down = planes[..., 1:, 1:] - planes[..., :-1, 1:]
        return (across.abs() + down.abs()).mean(1, True)

    lost = functional.avg_pool2d(contrast(target) - contrast(made), 3, 2).relu()
    return torch.mean(lost * functional.max_pool2d(ink[..., 1:, 1:], 3, 2))


def _attention_losses(
    match: Match, batch: Batch, true: Tensor, matched: Tensor
) -> dict[str, Tensor]:
    """Attention should fall on the true place, or at least on the true colour."""

    def some(planes: Tensor) -> Tensor:
        return planes.flatten(2)[..., ::3].mT  # a third of the tokens teach nearly as much as all

    with torch.autocast(true.device.type, enabled=False):
        odds = (match.queries[:, ::3] @ match.keys.mT).softmax(2)
        wanted = some(shrunk(batch["target"], TOKENS))
        offered = shrunk(batch["planes"][:, 3:7], TOKENS).flatten(2)
        squares = wanted.square().sum(2, True) + offered.square().sum(1, True)
        alike = ((2 * wanted @ offered - squares) / _SAME_COLOR**2).exp()
    maps, spots = odds.reshape(-1, 1, TOKENS, TOKENS), some(true).reshape(-1, 1, 1, 2)
    hit = functional.grid_sample((maps + 1e-7).log(), spots, "bilinear", "border", False)
    return {
        "place": 0.5 * _mean(-hit.reshape(wanted[..., :1].shape), some(matched)),
        "hue": _mean(-((odds * alike).sum(2, True) + 0.01).log(), wanted[..., 3:]),
    }


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)
