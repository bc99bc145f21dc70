"""Discriminators learn from a history of generated pictures (Shrivastava et al., Section 6)."""

import torch
from torch import Tensor


def swap_with_history(held: Tensor | None, made: Tensor, capacity: int) -> tuple[Tensor, Tensor]:
    """(the buffer now, what to show). Once it is full, half the new pictures swap with old ones."""
    held = made[:0] if held is None else held.to(made.device)
    shown = made.clone()
    for index, picture in enumerate(made):
        if len(held) < capacity:
            held = torch.cat([held, picture[None]])
        elif capacity and torch.rand(()) < 0.5:
            place = int(torch.randint(capacity, ()))
            shown[index] = held[place]
            held[place] = picture
    return held, shown
