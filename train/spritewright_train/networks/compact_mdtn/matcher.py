"""The content and appearance encoders, and the merge layers that attend to all the reference."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright_train.networks.compact_mdtn.fields import blurred, places
from spritewright_train.networks.unet import doubled

SIDE = 128
TOKENS = SIDE // 4
_HEAD = 48
_REACHES = 3, 7, 15  # in tokens: the squares over which a doubtful match may be outvoted


class Match(NamedTuple):
    queries: Tensor  # (batch, tokens squared, channels); their products with the keys are logits
    keys: Tensor
    flow: Tensor
    sureness: Tensor  # (batch, 1, tokens, tokens): the attention that fell on the match


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.first = nn.Conv2d(width, width, 3, 1, dilation, dilation)
        self.second = nn.Conv2d(width, width, 3, 1, 1)

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = features + self.second(self.first(features.relu()).relu())
        return result


class _Attention(nn.Module):
    """A transformer layer over the sketch's tokens and the reference's together."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = max(1, width // _HEAD)
        self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.answer = nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        parts = self.ask(tokens).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = parts.unbind()
        # Written out, since the fused kernel is the slower on a CPU.
        heard = ((queries * _HEAD**-0.5 @ keys.mT).softmax(3) @ values).transpose(1, 2)
        tokens = tokens + self.answer(heard.flatten(2))
        result: Tensor = tokens + self.think(tokens)
        return result


class Matcher(nn.Module):
    """Both figures are drawn in lines, so past their stems the two encoders share weights."""

    def __init__(self, width: int, skips: bool, styles: bool) -> None:
        super().__init__()
        self.skips, self.styles = skips, styles
        self.content, self.appearance = nn.Conv2d(2, width, 8, 4, 2), nn.Conv2d(3, width, 4, 4)
        self.fine = Residual(width)
        self.coarse = nn.Sequential(nn.Conv2d(width, 2 * width, 2, 2), Residual(2 * width))
        self.position = nn.Linear(16, 2 * width)
        self.is_reference = nn.Parameter(torch.randn(2 * width) * 0.1)
        self.attention = nn.Sequential(*(_Attention(2 * width) for _ in range(3)))
        self.up = nn.Sequential(nn.LayerNorm(2 * width), nn.Linear(2 * width, width))
        self.merge = Residual(width)
        self.sharpness = nn.Parameter(torch.tensor([2.8, 1.0]))  # of likeness, and of nearness
        self.vote = nn.Sequential(
            nn.Conv2d(4 + len(_REACHES), 16, 3, 1, 1), nn.ReLU(), nn.Conv2d(16, 5, 3, 1, 1)
        )

    def forward(self, sketch: Tensor, reference: Tensor) -> Match:
        queries, keys = self._describe(sketch, reference)
        with torch.no_grad(), torch.autocast(sketch.device.type, enabled=False):
            flow, sureness = _best_matches(queries @ keys.mT)
        seen = functional.avg_pool2d(sketch, 4)
        return Match(queries, keys, self._smooth_matches(flow, sureness, seen), sureness)

    def _describe(self, sketch: Tensor, reference: Tensor) -> tuple[Tensor, Tensor]:
        colors, alpha, ink = reference.split([3, 1, 1], 1)
        stems = self.content(sketch), self.content(torch.cat([ink, alpha], 1))
        fine = self.fine(2 * torch.cat([stems[0], stems[1] + 0.3 * self.appearance(colors)]))
        coarse = self.coarse(fine)
        waves = torch.cat([places(coarse) * 1.5 * 2**octave for octave in range(4)], 1)
        position = self.position(_tokens(torch.cat([waves.sin(), waves.cos()], 1)))
        content, style = (_tokens(coarse) + position).chunk(2)
        both = self.up(self.attention(torch.cat([content, style + self.is_reference], 1)))
        coarse = torch.cat(both.chunk(2, 1)).mT.unflatten(2, coarse.shape[2:])
        content, style = fine.chunk(2)
        skipped = torch.cat([content * self.skips, style * self.styles])
        merged = functional.normalize(_tokens(self.merge(skipped + doubled(coarse))).float(), dim=2)
        queries, keys = merged.chunk(2)
        # With these three channels more, a product also loses the squared distance between places.
        likeness, nearness = self.sharpness.exp()
        at = _tokens(places(fine)).expand(len(keys), -1, -1)
        length = at.square().sum(2, True)
        queries = torch.cat([likeness * queries, 2 * nearness * at, -nearness + 0 * length], 2)
        return queries, torch.cat([keys, at, length], 2)

    def _smooth_matches(self, flow: Tensor, sureness: Tensor, sketch: Tensor) -> Tensor:
        """Each token keeps its own match, or takes a mean of its surer neighbours'."""
        weights = sureness.square() + 1e-4
        strays = [(flow - _mean(flow, weights, n)).abs().sum(1, True) for n in _REACHES]
        seen = [sketch, 2 * sureness, 0.5 * weights.log(), *((8 * s + 0.1).log() for s in strays)]
        trust, shares = self.vote(torch.cat(seen, 1)).float().split([1, 4], 1)
        weights = weights * (4 * (trust / 4).tanh()).exp()
        flows = torch.stack([flow, *(_mean(flow, weights, n) for n in _REACHES)], 1)
        return torch.sum(flows * shares.softmax(1)[:, :, None], 1)


def _tokens(planes: Tensor) -> Tensor:
    return planes.flatten(2).mT


def _mean(flow: Tensor, weights: Tensor, reach: int) -> Tensor:
    sums = blurred(torch.cat([flow * weights, weights], 1), reach)
    return sums[:, :2] / sums[:, 2:]


def _best_matches(logits: Tensor) -> tuple[Tensor, Tensor]:
    """The flow to the middle of each row's highest peak, and the share of attention in it."""
    odds, steps = logits.softmax(2), torch.arange(-1, 2, device=logits.device)
    best = logits.argmax(2, True)
    x = best % TOKENS + steps.repeat(3)
    y = best // TOKENS + steps[:, None].expand(3, 3).flatten()
    real = (x >= 0) & (x < TOKENS) & (y >= 0) & (y < TOKENS)
    shares = odds.gather(2, (y * TOKENS + x) * real) * real
    sureness = shares.sum(2, True)
    middle = torch.stack([(shares * axis).sum(2) for axis in (x, y)], 1) / sureness.mT
    found = ((2 * middle + 1) / TOKENS - 1).unflatten(2, (TOKENS, TOKENS))
    return found - places(found), sureness.mT.unflatten(2, (TOKENS, TOKENS))
