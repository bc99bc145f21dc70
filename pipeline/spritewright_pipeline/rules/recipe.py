"""Settings with the files that they name read in, and one hash of all that shapes the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spritewright.errors import OptionError
from spritewright.models.manifest import MANIFEST, SHIPPED, Manifest
from spritewright.options import ColorizeOptions, PixelizeOptions
from spritewright.options.kinds import MAX_COLORS
from spritewright_pipeline.names import name_of
from spritewright_pipeline.rules.settings import Settings
from spritewright_pipeline.state.fingerprints import Fingerprints, digest_of

_REVISION = 6
"""Raise this when a release should rebuild every output although its model is the same."""

# Another model is no change of mind, the rest shape no picture, and files count by their content.
_NO_CHOICES = {"model", "colorize_model", "device", "engine", "format", "pixels_per_unit"}
_NO_CHOICES |= {"palette", "like", "reference"}


class Coloring(NamedTuple):
    """How sketches are coloured first. `finished` are frames among them that need no colouring."""

    options: ColorizeOptions
    digest: str
    finished: tuple[Path, ...] = ()


@dataclass(frozen=True, eq=False)
class Recipe:
    """A digest is the same on every computer: it holds no path and no device.

    There is a plain digest for each size that the project's palette has grown through, the present
    one last. `choices` is the hash of the user's part alone, which no upgrade changes. `company` is
    that of the sprites that this one is drawn together with.
    """

    settings: Settings
    options: PixelizeOptions
    plain_digests: tuple[str, ...]
    choices: str
    coloring: Coloring | None
    company: str = ""

    @property
    def digests(self) -> tuple[str, ...]:
        """A sprite that was made by any of these is up to date, so growth recolours none."""
        if self.coloring is None and not self.company:
            return self.plain_digests
        more = [part for part in (self.coloring and self.coloring.digest, self.company) if part]
        return tuple(digest_of([plain, *more]) for plain in self.plain_digests)

    @property
    def digest(self) -> str:
        return self.digests[-1]

    @property
    def anchor(self) -> tuple[float, float] | None:
        """The pivot, unless it is the centre. A whole sheet has none."""
        pivot = self.options.pivot
        return None if pivot == (0.5, 0.5) or self.options.sheet else pivot


class RecipeReader:
    """Reads each file once, so that a later edit, sound or broken, changes no recipe."""

    def __init__(self, files: Fingerprints) -> None:
        self.files = files
        self.references: dict[Path, str] = {}
        self.finished_art: set[str] = set()
        """The hashes of the pictures that sketches are coloured like."""
        self._colors: dict[Path, list[list[int]]] = {}
        self._models: set[Path] = set()

    def recipe(self, settings: Settings, shared: Path | None, sizes: Sequence[int]) -> Recipe:
        """`sizes` are those that the `shared` palette has grown through, if it is still ours."""
        options, uses_shared = settings.options, shared and not settings.chooses_colors
        if uses_shared:
            options = options.updated({"palette": shared})
        parts: dict[str, Any] = options.as_json() | {"device": None, "model": None}
        palettes = [parts.get("palette")]
        like = self._art("like", options.like) if isinstance(options.like, Path) else None
        if isinstance(options.palette, Path):
            colors = self.colors(options.palette)
            palettes = [colors[:size] for size in sizes] if uses_shared and sizes else [colors]
            if len(colors) <= MAX_COLORS:  # The option holds no more; a file may.
                options = options.updated({"palette": colors, "colors": options.colors})
        if like:
            parts["like"] = [like, self._model(SHIPPED / "cell-size")]
        if settings.snapping.snap:
            parts["snap"] = self._model(SHIPPED / "cell-size")
        elif options.cell != 1:
            parts["model"] = self._model(options.model_folder or SHIPPED / "pixelize")
            parts["built_in"] = [self._model(SHIPPED / task) for task in ("pixelize", "simplify")]
        if settings.cuts_tiles:
            parts["tiles"] = True
        timing = settings.game.fps if options.sequence else None, settings.game.loop
        digests = [digest_of([_REVISION, parts | {"palette": one}, timing]) for one in palettes]
        coloring, reference = self._coloring(settings), settings.sketches.reference
        typed = [pair for pair in settings.typed if pair[0] not in _NO_CHOICES]
        art = reference and " ".join(map(self.note, reference))
        choices = digest_of([typed, palettes[0], like, art])
        return Recipe(settings, options, tuple(digests), choices, coloring)

    def note(self, path: Path) -> str:
        """The hash of a file that the rules depend on; empty if it is missing."""
        if path not in self.references:
            self.references[path] = self.files.digest(name_of(path, self.files.root))
        return self.references[path]

    def colors(self, path: Path) -> list[list[int]]:
        if path not in self._colors:
            from spritewright.formats.palettes import read_palette

            self.note(path)
            self._colors[path] = read_palette(path).tolist()
        return self._colors[path]

    def _coloring(self, settings: Settings) -> Coloring | None:
        keys = settings.sketches
        if keys.reference is None or settings.snapping.snap:
            return None
        self.finished_art.update(art := [self._art("reference", path) for path in keys.reference])
        folders = keys.colorize_model or SHIPPED / "colorize", SHIPPED / "sketch"
        options = ColorizeOptions(
            reference=keys.reference,
            flat=keys.flat,
            lines=keys.lines,
            transparent=keys.transparent,
            model=keys.colorize_model,
            device=settings.options.device,
            background=settings.options.background,
        )
        choices = keys.flat, keys.lines, keys.transparent
        return Coloring(options, digest_of([art, choices, *map(self._model, folders)]))

    def _art(self, key: str, path: str | Path) -> str:
        if not (digest := self.note(Path(path))):
            raise OptionError(f"{path}: no such file, and {key} names it")
        return digest

    def _model(self, folder: Path) -> str:
        """A manifest holds its network's hash."""
        digest = self.note(folder / MANIFEST)
        if folder not in self._models:
            Manifest.read(folder)
            self._models.add(folder)
        return digest
