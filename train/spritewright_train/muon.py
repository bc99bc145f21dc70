"""Muon for a compact network's hidden layers, which learn much sooner under it than under Adam."""

import torch
from torch import Tensor, nn


class ConvMuon(torch.optim.Muon):
    """PyTorch's Muon takes only matrices. This one sees a convolution as a row for each filter."""

    def __init__(self, weights: list[Tensor], rate: float) -> None:
        super().__init__([torch.empty(1, 1)], rate, 0.02, adjust_lr_fn="match_rms_adamw")
        self.param_groups[0]["params"] = weights

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        weights = [weight for weight in self.param_groups[0]["params"] if weight.grad is not None]
        shapes = [weight.shape for weight in weights]
        _reshape(weights, [(len(weight), -1) for weight in weights])
        super().step()  # type: ignore[no-untyped-call]
        _reshape(weights, [tuple(shape) for shape in shapes])


def _reshape(weights: list[Tensor], shapes: list[tuple[int, ...]]) -> None:
    for weight, shape in zip(weights, shapes, strict=True):
        gradient, weight.grad = weight.grad, None
        assert gradient is not None
        weight.data = weight.data.view(shape)
        weight.grad = gradient.reshape(shape)


def muon_and_adam(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for hidden matrices and for convolutions wider than 1x1, and AdamW for all else."""
    hidden: list[Tensor] = []
    others: list[Tensor] = []
    for name, weight in network.named_parameters():
        matrix = weight.ndim == 2 and min(weight.shape) > 2 and "head" not in name
        (hidden if matrix or weight.shape[3:] > (1,) else others).append(weight)
    adam = torch.optim.AdamW(others, rate, (0.9, 0.99), weight_decay=0, fused=True)
    return [ConvMuon(hidden, rate), adam]
