"""The perceptual loss of Johnson et al., on the first stages of an ImageNet VGG-16."""

from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from spritewright_train.pretrained import download

_REPOSITORY = "timm/vgg16.tv_in1k"
_STAGES = (0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28)  # as numbered in the file
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class PerceptualLoss:
    """Not a module, so that its frozen weights stay out of every run's files."""

    def __init__(self, stages: int, weights: Path | None = None) -> None:
        cure = "connect, or train with --set perceptual=0"
        weights = weights or download(_REPOSITORY, "The perceptual loss needs", cure)
        with safe_open(weights, "pt") as file:
            self._stages = [
                [
                    [file.get_tensor(f"features.{n}.{part}") for part in ("weight", "bias")]
                    for n in stage
                ]
                for stage in _STAGES[:stages]
            ]

    def __call__(self, made: Tensor, target: Tensor) -> Tensor:
        if self._stages[0][0][0].device != made.device:
            self._stages = [[[t.to(made.device) for t in c] for c in s] for s in self._stages]
        pairs = zip(self.features(made), self.features(target.detach()), strict=True)
        return torch.stack([functional.l1_loss(a, b).float() for a, b in pairs]).mean()

    def features(self, planes: Tensor) -> Iterator[Tensor]:
        """What comes out of each stage."""
        mean, spread = (planes.new_tensor(values)[:, None, None] for values in (_MEAN, _SPREAD))
        features = (planes[:, :3] + (1 - planes[:, 3:]) / 2 - mean) / spread  # over grey
        for index, stage in enumerate(self._stages):
            features = functional.max_pool2d(features, 2) if index else features
            for weight, bias in stage:
                features = functional.conv2d(features, weight, bias, padding=1).relu()
            yield features
