"""Matches a source's colours to a palette that the user gave, as an artist would recolour it."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from spritewright.arrays import Colors, Floats, Rgba
from spritewright.color.codes import RGB, packed, to_codes
from spritewright.color.oklab import distance, nearest, to_oklab
from spritewright.grid.neighbours import Wraps, bands
from spritewright.options.kinds import MAX_COLORS
from spritewright.palette.census import Census
from spritewright.palette.fit import fit_colors
from spritewright.palette.flats import without_ramps
from spritewright.palette.mapping import Palette

_GREYISH = 0.04
"""The chroma at which a colour begins to have a hue worth keeping."""
_TOLD_APART = 0.05
"""Regions this far apart in OKLab were meant to differ."""
_FURTHEST_MOVE = 0.2
_ALREADY_THERE = 0.015


def match_palette(colors: Colors, census: Census, frames: Sequence[tuple[Rgba, Wraps]]) -> Palette:
    """`census` is of `frames`, which tell which regions are neighbours."""
    plain = Palette(colors, _space_for(colors))
    limit = MAX_COLORS if census.is_pixel_art(MAX_COLORS) else min(MAX_COLORS, 32 + 3 * len(colors))
    inks = fit_colors(census, limit, may_drop_flats=False)
    if not len(inks):
        return plain
    stand_ins = plain.choose(to_codes(inks))
    regions = np.flatnonzero(without_ramps(census.even.most(1024)).count(to_codes(inks)))
    if len(regions) > 1:
        borders = sum((_borders(inks, *frame) for frame in frames), np.zeros((len(inks),) * 2))
        _keep_apart(plain, inks, stand_ins, regions, borders)
    return Palette(colors, plain.space, inks, stand_ins)


def _space_for(colors: Colors) -> Callable[[Colors], Floats]:
    """A single ramp, like the Game Boy's, has no hues to choose among."""
    lab = to_oklab(colors)
    ramp = np.column_stack([np.ones(len(lab)), lab[:, 0]])
    strays = np.abs(ramp @ np.linalg.lstsq(ramp, lab[:, 1:])[0] - lab[:, 1:]).max()
    ranges = np.ptp(lab, axis=0)
    return _by_lightness if strays < 0.03 and ranges[0] > ranges[1:].max() else _by_hue


def _by_lightness(colors: Colors) -> Floats:
    return to_oklab(colors) * np.array([1, 0.1, 0.1], np.float32)


def _by_hue(colors: Colors) -> Floats:
    """OKLab with muted colours pushed out toward vivid ones, and so away from the greys."""
    lab = to_oklab(colors)
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    lab[:, 1:] *= (0.75 + 0.14 * chroma / (chroma**2 + _GREYISH**2))[:, None]
    return lab


def _borders(inks: Colors, pixels: Rgba, wraps: Wraps) -> NDArray[np.float64]:
    """How many cell sides each ink shares with each other."""
    codes, clear = packed(pixels), len(inks)
    labels = np.empty(codes.shape, np.uint16)
    for rows in bands(*codes.shape):
        found = Palette(inks).choose(codes[rows].ravel()).reshape(codes[rows].shape)
        labels[rows] = np.where(codes[rows] > RGB, found, clear)
    counts = np.zeros((clear + 1) ** 2)
    for lines, wrap in zip((labels, labels.T), wraps, strict=True):
        first, second = (lines, np.roll(lines, 1, axis=0)) if wrap else (lines[1:], lines[:-1])
        differ = first != second
        pairs = first[differ].astype(np.uint32) * (clear + 1) + second[differ]
        counts += np.bincount(pairs, minlength=len(counts))
    one_way = counts.reshape(clear + 1, -1)[:clear, :clear]
    return one_way + one_way.T


def _keep_apart(
    palette: Palette,
    inks: Colors,
    stand_ins: NDArray[np.intp],
    regions: NDArray[np.intp],
    borders: NDArray[np.float64],
) -> None:
    """Where two neighbouring `regions` have one stand-in, gives either its next best."""
    lab, palette_lab = to_oklab(inks), to_oklab(palette.colors)
    costs = distance(palette.space(inks)[:, None], palette.space(palette.colors))
    # Keeping two greys apart is no reason to paint one blue.
    chroma, palette_chroma = (np.hypot(*colors[:, 1:].T) for colors in (lab, palette_lab))
    garish = palette_chroma > 2 * chroma[:, None] + _GREYISH / 4
    unfit = garish | (np.abs(lab[:, :1] - palette_lab[:, 0]) > _FURTHEST_MOVE)
    perimeters = borders.sum(axis=1)
    rivals = np.zeros(borders.shape, bool)
    rivals[np.ix_(regions, regions)] = True
    rivals &= borders >= np.maximum(3, np.minimum.outer(perimeters, perimeters) / 4)
    rivals &= distance(lab[:, None], lab) >= _TOLD_APART

    closest_region = regions[nearest(lab, lab[regions])]
    closest_region[regions] = regions

    def next_best(ink: int, other: int) -> tuple[float, int, int]:
        shared = stand_ins[ink]
        extra = costs[ink] - costs[ink, shared]
        # The darker of the two stays the darker, and no other border is lost.
        lighter = lab[ink, 0] - lab[other, 0]
        if abs(lighter) > _TOLD_APART / 2:
            extra[(palette_lab[:, 0] - palette_lab[shared, 0]) * lighter < 0] = np.inf
        extra[stand_ins[rivals[ink]]] = extra[unfit[ink]] = np.inf
        if distance(lab[ink], palette_lab[shared]) < _ALREADY_THERE:
            extra[:] = np.inf
        return float(extra.min()), ink, int(extra.argmin())

    pairs = np.argwhere(np.triu(rivals))
    for first, second in pairs[np.argsort(-borders[tuple(pairs.T)], kind="stable")]:
        if stand_ins[first] == stand_ins[second]:
            extra, ink, color = min(next_best(first, second), next_best(second, first))
            if extra <= min(_FURTHEST_MOVE, 2 * float(distance(lab[first], lab[second]))):
                # The region's own stray tints go with it, or they would be left as a halo.
                followers = (closest_region == ink) & (stand_ins == stand_ins[ink])
                stand_ins[followers] = color
