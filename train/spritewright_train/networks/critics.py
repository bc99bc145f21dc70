"""The discriminators: PatchGAN, and NumEnc, which also tells cell sizes apart (Section 5.1)."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm


class PatchGAN(nn.Module):
    """A logit for each patch, high where it looks real."""

    def __init__(self, channels: int, width: int = 64, halvings: int = 3) -> None:
        super().__init__()
        sizes = [channels, *(width << level for level in range(halvings + 1))]
        self.body = nn.Sequential()
        for level, (before, after) in enumerate(pairwise(sizes)):
            stride = 2 if level < halvings else 1
            self.body.extend(
                [spectral_norm(nn.Conv2d(before, after, 4, stride, 1)), nn.LeakyReLU(0.2)]
            )
        self.verdict = spectral_norm(nn.Conv2d(sizes[-1], 1, 4, 1, 1))
        self.channels, self.features = channels, sizes[-1]

    def forward(self, planes: Tensor) -> Tensor:
        logits: Tensor = self.verdict(self.feature_maps(planes))
        return logits.float()

    def feature_maps(self, planes: Tensor) -> Tensor:
        """A discriminator of three channels leaves alpha out."""
        features: Tensor = self.body(2 * planes[:, : self.channels] - 1)
        return features


class NumEnc(PatchGAN):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__(3, width)
        self.cell_feature = nn.Conv2d(self.features, self.features // 2, 1)
        self.sizes = nn.Parameter(torch.randn(classes, self.features // 2) / self.features**0.5)

    def size_scores(self, planes: Tensor, cosines: bool) -> Tensor:
        """Each cell size's cosine (Eq. 9), or else its plain logit."""
        feature = self.cell_feature(self.feature_maps(planes).mean((2, 3), True)).flatten(1).float()
        sizes: Tensor = self.sizes
        if cosines:
            feature, sizes = functional.normalize(feature), functional.normalize(sizes)
        return torch.sum(feature[:, None] * sizes, -1)
