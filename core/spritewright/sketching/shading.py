"""Copies a reference's shading into the patches that it fits, and leaves the others flat."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import ndimage

from spritewright.arrays import Rgba
from spritewright.color.codes import distinct, packed, unpacked
from spritewright.color.distances import distance, nearest
from spritewright.sketching.areas import Areas
from spritewright.sketching.likeness import tones
from spritewright.sketching.matching import Match
from spritewright.sketching.views import View, at

_SURE = 0.7
_LEAST_SHARE = 0.004  # of the figure
_INSIDE, _ON_LINES = 0.9, 0.6  # of a patch must fall on its own colour, and of its rim on lines
_CROSSED = 0.15  # of its bare paper may fall on the reference's lines
_SHADE = np.array([16, 11, 11, 1])  # how far a shade of a colour lies from it, in `tones`
_TEXTURE = 26  # CIE76 steps

Placing = tuple[complex, complex]
"""The sketch's pixel z lies at `turn z + shift` in a view."""


def shade(areas: Areas, match: Match, views: Sequence[View]) -> Rgba:
    picture, patches = areas.filled(match.colors), areas.patches(match.colors)
    sizes = np.bincount(patches, areas.paper * (match.sureness > 0))
    by_pixel = patches[areas.regions]
    boxes = ndimage.find_objects(by_pixel + 1)
    for patch in np.flatnonzero(sizes > _LEAST_SHARE * sizes.sum()):
        area, box = int(np.argmax(patches == patch)), boxes[patch]  # Its largest comes first.
        if match.sureness[area] > _SURE:
            own, view = by_pixel[box] == patch, views[match.views[area]]
            rows, columns = np.nonzero(own)
            places = (columns + box[1].start + 1j * (rows + box[0].start)).astype(np.complex64)
            rim = (ndimage.minimum_filter(own, 3, mode="constant") < own)[own]
            placings = _placings(areas, match, view, area)
            shaded = _copied(
                view, match.colors[area], places, (rim, ~areas.lines[box][own]), placings
            )
            packed(picture)[box][own] = shaded
    return picture


def _placings(areas: Areas, match: Match, view: View, area: int) -> Iterator[Placing]:
    """Where its own match puts it, and where its neighbours' do; turned as they are, or not."""
    known = np.flatnonzero((match.views == match.views[area]) & (match.sureness > _SURE))
    here, there = areas.middles[known], view.areas.middles[match.sources[known]]
    zooms = view.areas.radii[match.sources[known]] / areas.radii[known]
    zoom, own = float(np.median(zooms)), int(np.searchsorted(known, area))
    weights = np.exp(-np.square(np.log(zooms / zoom) / 0.15)) + 1e-9
    near = weights * (areas.plan.borders[area, known, 0] > 0)
    ways = (there - there[own]) * np.conj(here - here[own])
    for heading in (np.sum(near * ways / (np.abs(ways) + 1e-6)) + 1e-12, 1):
        turn = heading / abs(heading)
        yield turn * zooms[own], there[own] - turn * zooms[own] * here[own]
        if near.any():
            yield turn * zoom, np.average(there - turn * zoom * here, weights=near)


def _copied(view: View, color: Rgba, places: Any, masks: Any, placings: Iterator[Placing]) -> Any:
    """The codes of a patch's pixels, by the placing that fits best, or else of its flat colour.

    `masks` say which of its `places` are its rim, and which are bare paper.
    """
    tone, flat = tones(color[None]), packed(color[None])
    is_shade = (np.abs(view.tones - tone) <= _SHADE).all(1)
    some, edge, bare = (
        each[:: len(each) // 300 + 1] for each in (places, *(places[m] for m in masks))
    )
    fits = []
    for turn, shift in placings:
        inside = is_shade[at(view.areas.regions, turn * some + shift)].mean()
        on_lines = at(view.areas.near_borders, turn * edge + shift).mean()
        crossed = at(view.areas.lines, turn * bare + shift).mean()
        if inside >= _INSIDE and on_lines >= _ON_LINES and crossed <= _CROSSED:
            fits.append((inside + on_lines, turn, shift))
    if not fits:
        return flat
    _, turn, shift = max(fits, key=lambda fit: fit[0])
    there, is_enlarged = turn * places + shift, abs(turn) < 0.8
    codes, which = distinct(view.sampled(there, is_enlarged))
    palette = np.vstack([color, view.palette])
    entries = tones(palette)
    chosen = nearest(tones(unpacked(codes))[:, :3], entries[:, :3])
    chosen *= distance(entries, tone)[chosen] < _TEXTURE
    return packed(palette)[chosen[which] * is_shade[at(view.areas.regions, there)]]
