"""The networks as the core runs them: bytes in, bytes out, and a manifest that says so."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spritewright.grid.samples import SAMPLES
from spritewright.models.manifest import Manifest
from spritewright.sketching.plan import CELLS, MEASURES, MOST_AREAS, SIDE
from spritewright_train.data.pairs.batches import CELL_SIZES
from spritewright_train.lessons.lesson import Product
from spritewright_train.networks.choices import MOST, list_choices
from spritewright_train.networks.chooser import Chooser
from spritewright_train.networks.colors import to_bytes, to_planes, to_rgba
from spritewright_train.networks.compact_i2p import CompactI2PNet
from spritewright_train.networks.mdsg import MDSG, CompactMDSG

PAPER_PIXELS = 1920 * 1088
"""The most that a `paper` network takes: it cannot be tiled, and needs about 2 kB a pixel."""


class _OnCells(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, cells: Tensor) -> Tensor:
        return to_rgba(self.network(to_planes(cells)))


class _OnPixels(nn.Module):
    """The `paper` networks know no alpha: they see clear pixels as white, and alpha goes around."""

    def __init__(self, first: nn.Module, *others: nn.Module) -> None:
        super().__init__()
        self.first, self.others = first, nn.Sequential(*others)

    def forward(self, pixels: Tensor, code: Tensor | None = None) -> Tensor:
        straight = pixels.permute(0, 3, 1, 2).float() / 255
        alpha = straight[:, 3:]
        seen = torch.maximum(straight, (alpha == 0).float())
        drawn = self.others(self.first(seen) if code is None else self.first(seen, code))
        return to_rgba(drawn * alpha)


def compact_product(task: str, network: nn.Module, halo: int, output: str) -> Product:
    """A network from cells to `output`: "cells" again, or "pixels", several to a cell."""
    manifest = Manifest(
        task=task,
        preset="compact",
        input="cells",
        output=output,
        alpha=True,
        tileable=True,
        halo=halo,
    )
    example = torch.zeros(2, 9, 11, 4, dtype=torch.uint8)
    return Product(_OnCells(network), example, (0, 1, 2), manifest)


def paper_product(
    task: str, *networks: nn.Module, codes: dict[str, list[float]] | None = None
) -> Product:
    """`networks` in a row. The first takes the code, if there are any."""
    manifest = Manifest(
        task=task,
        preset="paper",
        input="pixels",
        output="pixels",
        alpha=False,
        tileable=False,
        halo=0,
        max_pixels=PAPER_PIXELS,
        codes=codes or {},
    )
    example = torch.zeros(1, 24, 32, 4, dtype=torch.uint8)
    return Product(_OnPixels(*networks), example, (1, 2), manifest)


class _Pixelizer(nn.Module):
    def __init__(self, i2p: CompactI2PNet) -> None:
        super().__init__()
        self.i2p = i2p

    def forward(self, samples: Tensor, code: Tensor) -> Tensor:
        return self.i2p.draw(samples, code)


def compact_pixelizer(i2p: CompactI2PNet, codes: Tensor) -> Product:
    """`codes` has a row for each of `CELL_SIZES`."""
    manifest = Manifest(
        task="pixelize",
        preset="compact",
        input="samples",
        output="cells",
        alpha=True,
        tileable=True,
        halo=i2p.halo,
        codes=dict(zip(map(str, CELL_SIZES), codes.tolist(), strict=True)),
    )
    example = torch.zeros(2, 9, 11, SAMPLES, 4, dtype=torch.uint8)
    return Product(_Pixelizer(i2p), example, (0, 1, 2), manifest)


class _Simplifier(nn.Module):
    def __init__(self, chooser: Chooser) -> None:
        super().__init__()
        self.chooser = chooser

    def forward(
        self,
        members: Tensor,
        samples: Tensor,
        labels: Tensor,
        free: Tensor,
        palette: Tensor,
        reluctance: Tensor,
    ) -> Tensor:
        """From the core's `CrowdInputs` to each changed cell's place in `members`, and its ink."""
        choices, places, inks = list_choices(members, samples, labels, free, palette)
        best = (self.chooser(*choices) + functional.pad(reluctance, (0, MOST - 1))).argmax(1)
        changed = best.nonzero()[:, 0]
        chosen = inks.gather(1, best[:, None])[:, 0]
        return torch.stack([places.gather(0, changed), chosen.gather(0, changed)])


def chooser_product(chooser: Chooser) -> Product:
    manifest = Manifest(
        task="simplify",
        preset="compact",
        input="crowd",
        output="changes",
        alpha=True,
        tileable=True,
        halo=chooser.halo,
    )
    cells = torch.arange(6)
    example = {
        "members": functional.pad(cells.int().view(2, 3), (1, 1, 1, 1), value=-1),
        "samples": torch.zeros(6, SAMPLES, 4, dtype=torch.uint8),
        "labels": cells % 3,
        "free": cells > 0,
        "palette": torch.eye(7, 3, dtype=torch.uint8),
        "reluctance": torch.zeros(1),
    }
    free_axes = dict.fromkeys(example, (0,)) | {"members": (0, 1), "reluctance": ()}
    return Product(_Simplifier(chooser), example, free_axes, manifest)


class _Onsets(nn.Module):
    def __init__(self, mdsg: CompactMDSG) -> None:
        super().__init__()
        self.mdsg = mdsg

    def forward(self, premultiplied: Tensor) -> Tensor:
        return to_bytes(self.mdsg.lines(premultiplied.permute(0, 3, 1, 2).float() / 255))


class _Ink(nn.Module):
    def __init__(self, mdsg: MDSG) -> None:
        super().__init__()
        self.mdsg = mdsg

    def forward(self, masked: Tensor) -> Tensor:
        return to_bytes(self.mdsg.draw(masked.permute(0, 3, 1, 2).float() / 255)[0])


def sketch_product(mdsg: MDSG | CompactMDSG) -> Product:
    compact = isinstance(mdsg, CompactMDSG)
    manifest = Manifest(
        task="sketch",
        preset="compact" if compact else "paper",
        input="premultiplied" if compact else "premultiplied and density",
        output="ink and onsets" if compact else "ink",
        alpha=True,
        tileable=False,
        halo=0,
    )
    example = torch.zeros(1, 48, 64, 4 if compact else 5, dtype=torch.uint8)
    network = _Onsets(mdsg) if isinstance(mdsg, CompactMDSG) else _Ink(mdsg)
    return Product(network, example, (1, 2), manifest)


def colorize_product(mdtn: nn.Module, preset: str) -> Product:
    manifest = Manifest(
        task="colorize",
        preset=preset,
        input="sketch and reference",
        output="planes and fit" if preset == "compact" else "planes",
        alpha=True,
        tileable=False,
        halo=0,
    )
    return Product(mdtn, torch.zeros(1, 8, 160, 192), (2, 3), manifest)


def matcher_product(matcher: nn.Module) -> Product:
    manifest = Manifest(
        task="colorize",
        preset="compact",
        input="plans",
        output="matches",
        alpha=True,
        tileable=False,
        halo=0,
    )
    columns = MEASURES + 2 * MOST_AREAS + CELLS**2
    shapes = {"planes": (2, 4, SIDE, SIDE), "sketch": (7, columns), "reference": (9, columns)}
    example = {name: torch.ones(shape) for name, shape in (shapes | {"tones": (9, 4)}).items()}
    return Product(matcher, example, (0,), manifest)
