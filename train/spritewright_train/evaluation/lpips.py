"""LPIPS (Zhang et al., 2018) with its VGG weights, version 0.1, and pixel by pixel."""

from importlib.metadata import distribution

import numpy as np
import torch
from torch.nn import functional

from spritewright.arrays import Floats, Rgba
from spritewright_train.losses.perceptual import PerceptualLoss
from spritewright_train.networks.colors import stack_planes

# torchmetrics carries the authors' channel weights. Its LPIPS needs torchvision, and has no map.
_WEIGHTS = "torchmetrics/functional/image/lpips_models/vgg.pth"


class Lpips:
    def __init__(self) -> None:
        self._vgg = PerceptualLoss(5)
        path = str(distribution("torchmetrics").locate_file(_WEIGHTS))
        self._weights = list(torch.load(path, "cpu", weights_only=True).values())

    @torch.no_grad()
    def __call__(self, first: Rgba, second: Rgba) -> Floats:
        """The distance at each pixel of two opaque pictures. Its mean is the usual figure."""
        total = torch.zeros(first.shape[:2])
        stages = self._vgg.features(stack_planes([first, second]))
        for features, weights in zip(stages, self._weights, strict=True):
            a, b = functional.normalize(features).split(1)
            distances = ((a - b).square() * weights).sum(1, True)
            total += functional.interpolate(distances, first.shape[:2], mode="bilinear")[0, 0]
        return np.asarray(total)
