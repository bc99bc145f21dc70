"""Finds which sprites of an atlas go by a new name."""

from pathlib import Path

from spritewright_pipeline.engines.likeness import hash_frames, pair_alike, pair_equal, read_sprites
from spritewright_pipeline.state.absent import Absent


def renamed_members(before: list[Path], after: list[Path], absent: Absent) -> dict[str, str]:
    """Old names to new ones, between two versions of some pages. Notes in `absent` which left.

    A sprite that left in an earlier build is known only if it comes back unchanged.
    """
    old, new = (
        {name: frames for page in pages for name, frames in read_sprites(page).items()}
        for pages in (before, after)
    )
    gone = {name: frames for name, frames in old.items() if name not in new}
    come = {name: new[name] for name in new if name not in old and name not in absent.pixels}
    away = absent.pixels | {name: hash_frames(frames) for name, frames in gone.items()}
    away = {name: digest for name, digest in away.items() if name not in new}
    renames = pair_equal(away, {name: hash_frames(frames) for name, frames in come.items()})
    taken = set(renames.values())
    renames |= pair_alike(
        {name: frames for name, frames in gone.items() if name not in renames},
        {name: frames for name, frames in come.items() if name not in taken},
    )
    absent.pixels = {name: digest for name, digest in away.items() if name not in renames}
    return renames
