"""The last merge layer: each pixel takes the reference's colour, its region's, or a line's."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.sketching.planes import MOST_REGIONS
from spritewright_train.networks.compact_mdtn.fields import blurred, resized
from spritewright_train.networks.compact_mdtn.matcher import Residual
from spritewright_train.networks.unet import doubled

_TOLERANCES = 0.2, 0.08, 0.04  # each round of a region's vote heeds a narrower range of colour
_CHOICES = 8


class Painter(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.near = nn.Conv2d(16, width, 3, 1, 1)
        self.middle = nn.Conv2d(width, 2 * width, 2, 2)
        self.far = nn.Sequential(
            *(nn.ReLU(), nn.Conv2d(2 * width, 2 * width, 2, 2)),
            *(Residual(2 * width), Residual(2 * width, 3)),
        )
        self.join = nn.Sequential(nn.ReLU(), nn.Conv2d(2 * width, width, 3, 1, 1))
        self.head = nn.Conv2d(width, _CHOICES + 1, 1)

    def forward(self, sketch: Tensor, regions: Tensor, borrowed: Tensor, trust: Tensor) -> Tensor:
        """`borrowed` is the reference and its ink, laid over the sketch."""
        with torch.no_grad():
            choices, seen = _choices(sketch, regions, borrowed, trust)
        near = self.near(seen.contiguous(memory_format=torch.channels_last))
        middle = self.middle(near.relu())
        around = self.join(middle + doubled(self.far(middle)))
        plan = self.head((near + doubled(around)).relu()).float().contiguous()
        # A softmax, written out: ONNX Runtime's own is slow on any axis but the last.
        odds = (2 * plan[:, :-1]).clamp(-20.0, 20.0).exp()
        mixed = sum(color * odds[:, n : n + 1] for n, color in enumerate(choices))
        colors, alpha = (mixed / odds.sum(1, True)).split([3, 1], 1)
        solid = torch.maximum(alpha, choices[-1][:, 3:])  # inside opaque regions
        colors, alpha = colors * ((solid + 1e-4) / (alpha + 1e-4)), solid
        near_figure = functional.max_pool2d(sketch.amax(1, True), 3, 1, 1) > 0.1
        return torch.cat([colors * (2 * plan[:, -1:] + 4).sigmoid(), alpha], 1) * near_figure


def _choices(
    sketch: Tensor, regions: Tensor, borrowed: Tensor, trust: Tensor
) -> tuple[list[Tensor], Tensor]:
    """The colours that a pixel may take, and what the network is told of them."""
    (ink, inside), (laid, laid_ink) = sketch.split(1, 1), borrowed.split([4, 1], 1)
    paper = (1 - 2 * ink).relu()
    weights = (trust.square() + 0.01) * (paper + 0.02) * (1.1 - laid_ink)
    # In a sealed area, a sample that fell off the reference is more often a miss than a hole.
    missed = (inside > 0.9) * (1 - laid[:, 3:])
    flat, agreement = _vote(laid, weights * (1 - 0.8 * missed), regions)
    # The lines alone say where the figure is: what the reference leaves bare takes the region's.
    figure, strayed = (inside > 0).float(), laid[:, 3:]
    bare = (1 - strayed / flat[:, 3:].clamp(min=0.01)).relu()
    flat = flat * figure
    laid = (laid + bare * flat) * torch.maximum(figure, (8 * ink).clamp(max=1.0))
    apart = (laid - flat).abs().sum(1, True)
    alike = (trust * paper + 0.01) / (1 + (apart / 0.25).square().square())
    shaded = (flat + _spread(laid - flat, alike * figure + 1e-6) * figure).clamp(0.0, 1.0)
    darkest = [_darkest(shaded, 5), _darkest(laid, 3), _darkest(laid, 7)]
    pen, outlined = _line_color(laid, laid_ink, darkest[0])
    # Clear on the silhouette, to soften it. Further in it is black: a line must not be a hole.
    opaque = (5 * torch.maximum(flat[:, 3:], ink) - 4).relu()
    nothing = torch.cat([0 * flat[:, :3], -functional.max_pool2d(-opaque, 5, 1, 2)], 1)
    choices = [laid, flat, shaded, *darkest, pen, nothing]
    told = [_lightness(each) - _lightness(flat) for each in (laid, darkest[0], darkest[2], pen)]
    told.insert(2, ink * outlined)
    told += [ink, inside - 0.5, laid_ink, trust - 0.5, agreement - 0.5, (4 * apart).tanh()]
    told += [_lightness(flat) - 0.5, strayed - 0.5, flat[:, 3:] - 0.5]
    return choices, 2 * torch.cat([*told, _sparseness(ink, laid_ink), _edits(ink, laid_ink)], 1)


def _vote(colors: Tensor, weights: Tensor, regions: Tensor) -> tuple[Tensor, Tensor]:
    """Each region's commonest colour, and the share of its weight that is near that colour."""
    index = regions.long().flatten(2).expand(-1, 5, -1)
    counted = torch.cat([colors, torch.ones_like(weights)], 1)

    def totals(shares: Tensor) -> Tensor:
        empty = shares.new_zeros(shares.shape[0], 5, MOST_REGIONS)
        sums = empty.scatter_add(2, index, (counted * shares).flatten(2))
        return sums.gather(2, index).reshape(counted.shape)

    everyone = sums = totals(weights)
    for tolerance in _TOLERANCES:
        distances = (colors - sums[:, :4] / sums[:, 4:]).square().sum(1, True)
        sums = totals(weights / (1 + distances / tolerance**2).square())
    return sums[:, :4] / sums[:, 4:], sums[:, 4:] / everyone[:, 4:]


def _line_color(laid: Tensor, laid_ink: Tensor, beside: Tensor) -> tuple[Tensor, Tensor]:
    """The colour of the reference's own lines, the nearest first, and how much it is outlined."""
    lines = laid_ink * laid[:, 3:]
    depth = (_lightness(beside) - _lightness(laid)).relu()
    # Scaled up, since the exporter drops any added constant under 1e-8.
    weights = (1000 * lines * (depth + 0.02)).square()
    sums = blurred(functional.avg_pool2d(laid * weights, 4), 3)
    sums = sums + 0.2 * sums.mean((2, 3), True)
    share = (lines * (depth > 0.08)).sum((2, 3), True) / (lines.sum((2, 3), True) + 1)
    return resized((sums + 1e-6) / (sums[:, 3:] + 1e-6), laid), 3 * share


def _spread(values: Tensor, weights: Tensor) -> Tensor:
    """A weighted mean over about 12 pixels."""
    sums = functional.avg_pool2d(torch.cat([values * weights, weights], 1), 4)
    sums = blurred(sums, 3)
    return resized(sums[:, :-1] / sums[:, -1:], values)


def _darkest(colors: Tensor, size: int) -> Tensor:
    """Lines lie on the darker side of an edge, so this is the colour most often under one."""
    weights = (-16 * _lightness(colors)).exp()
    sums = torch.cat([colors * weights, weights], 1)
    for window in (size, 1), (1, size):
        sums = functional.avg_pool2d(sums, window, 1, (window[0] // 2, window[1] // 2))
    return sums[:, :4] / sums[:, 4:]


def _lightness(colors: Tensor) -> Tensor:
    red, green, blue, alpha = colors.split(1, 1)
    return torch.as_tensor(0.3 * red + 0.59 * green + 0.11 * blue + 1 - alpha)


def _edits(ink: Tensor, laid_ink: Tensor) -> Tensor:
    """Positive on a line that the reference has nothing near, and negative on one that is gone."""
    near, laid_near = (functional.max_pool2d(each, 5, 1, 2) for each in (ink, laid_ink))
    return 2 * (ink * (1 - 2 * laid_near).relu() - laid_ink * (1 - 2 * near).relu())


def _sparseness(ink: Tensor, laid_ink: Tensor) -> Tensor:
    """A rough sketch leaves detail to the reference; a full one says that what it lacks is gone."""
    drawn, known = (each.mean((2, 3), True) + 1e-3 for each in (ink, laid_ink))
    return (known / drawn).log().tanh().expand_as(ink)
