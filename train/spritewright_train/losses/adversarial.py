"""The paper's adversarial and margin losses (Section 5.2)."""

from torch import Tensor
from torch.nn import functional

_MARGIN, _SCALE = 0.4, 30


def discriminator_loss(real: Tensor, made: Tensor) -> Tensor:
    """One discriminator's half of Eq. 2, from its logits."""
    return functional.softplus(-real).mean() + functional.softplus(made).mean()


def generator_loss(made: Tensor) -> Tensor:
    """One discriminator's factor in Eq. 3, from its logits."""
    return functional.softplus(-made).mean()


def margin_loss(cosines: Tensor, sizes: Tensor) -> Tensor:
    """Eq. 8, the large margin cosine loss. `sizes` holds each picture's true class."""
    margins = _MARGIN * functional.one_hot(sizes, cosines.shape[1])
    return functional.cross_entropy(_SCALE * (cosines - margins), sizes)
