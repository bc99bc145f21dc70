"""The merge layer that nudges a flow until the reference's lines lie on the sketch's."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright_train.networks.compact_mdtn.fields import blurred, resized, warped
from spritewright_train.networks.compact_mdtn.matcher import Residual


class Aligner(nn.Module):
    """It thinks in pixels and only locally, so one set of weights serves every size."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.stem, self.hints = nn.Conv2d(4, width, 8, 4, 2), nn.Conv2d(16, width, 1)
        self.body = nn.Sequential(Residual(width), Residual(width, 3), nn.ReLU())
        self.head = nn.Conv2d(width, 5, 1)

    def forward(
        self, sketch: Tensor, reference: Tensor, flow: Tensor, sureness: Tensor
    ) -> tuple[Tensor, Tensor]:
        """A better flow, and the logit that the colour which it fetches is right."""
        laid = warped(torch.cat([reference[:, 4:], reference[:, 3:4]], 1), flow)
        seen = self.stem(torch.cat([sketch + laid, 2 * (sketch - laid)], 1))
        flow, sureness = resized(flow, seen), resized(sureness, seen)
        per_pixel = 2 / sketch.shape[2]
        creases = [(blurred(flow, size) - flow) / per_pixel for size in (3, 7)]
        wanted, found = (blurred(functional.avg_pool2d(each, 2), 3) for each in (sketch, laid))
        hints = (
            _estimate_shift(blurred(sketch[:, :1], 3), blurred(laid[:, :1], 3), 4),
            _estimate_shift(wanted, found, 2),
        )
        told = [*hints, *((crease / 3).tanh() * 2 for crease in creases), sureness, 1 - sureness]
        plan = self.head(self.body(seen + self.hints(torch.cat(told, 1)))).float()
        nudge, smooth, smoother, trust = plan.split([2, 1, 1, 1], 1)
        eased = smooth.sigmoid() * creases[0] + (smoother - 2).sigmoid() * creases[1]
        return flow + (2 * nudge + eased) * per_pixel, trust


def _estimate_shift(wanted: Tensor, laid: Tensor, stride: int) -> Tensor:
    """Lucas and Kanade's estimate of the shift between two pictures, and how well they fix it."""
    middle = functional.pad(wanted + laid, (1, 1, 1, 1), "replicate") / 4
    x = middle[..., 1:-1, 2:] - middle[..., 1:-1, :-2]
    y = middle[..., 2:, 1:-1] - middle[..., :-2, 1:-1]
    error = wanted - laid
    terms = [(a * b).sum(1) for a, b in ((x, x), (y, y), (x, y), (x, error), (y, error))]
    sums = 100 * blurred(functional.avg_pool2d(torch.stack(terms, 1), stride), 3)
    xx, yy, xy, xe, ye = sums.unbind(1)
    firm_x, firm_y = xx + 0.05, yy + 0.05
    shift = torch.stack([firm_y * xe - xy * ye, firm_x * ye - xy * xe], 1)
    shift = shift / (firm_x * firm_y - xy * xy)[:, None]
    return torch.cat([2 * (shift / 2).tanh(), sums[:, :3].tanh()], 1)
