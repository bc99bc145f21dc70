"""Folders of art, drawn from evenly, so that one prolific source does not drown the others."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from spritewright.errors import SpritewrightError
from spritewright.formats.kinds import PICTURE_SUFFIXES


class ArtFolders:
    """Each folder's loose files are one source, and each of its subfolders is another."""

    def __init__(self, folders: Sequence[Path]) -> None:
        sources: dict[Path, list[Path]] = {}
        for folder in folders:
            files = [path for path in sorted(folder.rglob("[!.]*")) if _is_picture(path)]
            if not files:
                raise SpritewrightError(f"{folder}: no pictures here; name a folder of art")
            for path in files:
                sources.setdefault(
                    folder.joinpath(*path.relative_to(folder).parts[:-1][:1]), []
                ).append(path)
        self.sources = list(sources.values())

    @property
    def files(self) -> list[Path]:
        return [path for source in self.sources for path in source]

    @property
    def shuffled(self) -> list[Path]:
        """All the files, always in the same random order."""
        files = self.files
        return [files[index] for index in np.random.default_rng(0).permutation(len(files))]

    @property
    def fingerprint(self) -> list[tuple[str, int]]:
        """Changes with the art, but not with where it lies."""
        return [(path.name, path.stat().st_size) for path in self.files]

    def choose(self, rng: np.random.Generator) -> Path:
        """A random source, then a random file of it."""
        source = self.sources[rng.integers(len(self.sources))]
        return source[int(rng.integers(len(source)))]


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and path.is_file()
