"""Reads spritewright.toml. Whatever is wrong is an `OptionError` that says where."""

import os
import posixpath
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from spritewright.batch.clashes import folded
from spritewright.batch.options import PaletteOptions
from spritewright.batch.paths import real_path
from spritewright.errors import OptionError, SpritewrightError
from spritewright.options.kinds import MAX_COLORS
from spritewright_pipeline.names import name_of
from spritewright_pipeline.rules.globs import Globs, parse_globs
from spritewright_pipeline.rules.keys import SETTINGS, checked_table, text_of
from spritewright_pipeline.rules.project import RULES_FILE, Override, Project, Rule, SharedPalette
from spritewright_pipeline.rules.recipe import Recipe, RecipeReader
from spritewright_pipeline.rules.settings import Settings
from spritewright_pipeline.state.fingerprints import Fingerprints, digest_of
from spritewright_pipeline.state.lock import MadePalette, made_palettes

FORMAT_VERSION = 1
_FILTERS = ["include", "exclude"]


def load_project(files: Fingerprints, top: dict[str, Any] | None = None) -> Project:
    """With the `table` of an earlier project, only the files that its rules name are read again."""
    reader, made = RecipeReader(files), made_palettes(files.root)
    reader.note(files.root / RULES_FILE)
    with _at(RULES_FILE):
        top = top or _read(files.root / RULES_FILE)
        with _at("[palette]"):
            palette = _shared_palette(top["palette"], reader, made) if "palette" in top else None
        with _at("[defaults]"):
            defaults = checked_table(top.get("defaults", {}), SETTINGS + _FILTERS)
            base = Settings().updated(defaults, files.root)
        rules = []
        for number, table in enumerate(_tables(top, "rule"), start=1):
            source = f" ({table['source']})" if "source" in table else ""
            with _at(f"rule {number}{source}"):
                rules.append(_rule(table, defaults, base, reader, palette))
        _check_folders(rules)
    references, finished = tuple(reader.references), frozenset(reader.finished_art)
    return Project(files.root, tuple(rules), palette, references, finished, top)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except SpritewrightError as error:
        raise OptionError(f"{place}: {error}") from error


def _read(path: Path) -> dict[str, Any]:
    try:
        top = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise OptionError(f"cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise OptionError(f"not valid TOML in UTF-8: {error}") from error
    version = top.get("format_version", FORMAT_VERSION)
    if str(version).isdecimal() and int(version) > FORMAT_VERSION:
        raise OptionError(f"This release reads format_version {FORMAT_VERSION}; upgrade it.")
    if version not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise OptionError(f"Write format_version = {FORMAT_VERSION}, not {version!r}.")
    return checked_table(top, ["format_version", "defaults", "palette", "rule"])


def _tables(parent: Mapping[str, Any], heading: str) -> list[dict[str, Any]]:
    tables = parent.get(heading.rpartition(".")[2], [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise OptionError(f"Begin each of these with [[{heading}]], in double brackets.")
    return tables


def _shared_palette(table: object, reader: RecipeReader, made: list[MadePalette]) -> SharedPalette:
    from spritewright.formats.palettes import check_palette_output

    if not isinstance(table, dict):
        raise OptionError("To name a palette for every rule, move this line under [defaults].")
    table = {"file": "palette.gpl"} | checked_table(table, ["file", "colors"])
    file = reader.files.root / posixpath.normpath(text_of(table, "file"))
    if not (colors := reader.colors(file) if reader.note(file) else []):
        check_palette_output(file)
    limit = PaletteOptions.parse({"colors": table.get("colors")}).colors
    record = next((one for one in reversed(made) if one.colors == digest_of(colors)), None)
    # An indexed file needs one of its entries for transparency.
    return SharedPalette(file, limit if isinstance(limit, int) else MAX_COLORS - 1, colors, record)


def _rule(
    table: dict[str, Any],
    defaults: dict[str, Any],
    base: Settings,
    reader: RecipeReader,
    palette: SharedPalette | None,
) -> Rule:
    root = reader.files.root
    table = checked_table(table, ["source", "output", "override", *SETTINGS, *_FILTERS])
    source = posixpath.normpath(os.path.expanduser(text_of(table, "source")))  # noqa: PTH111
    output = real_path(root / os.path.expanduser(text_of(table, "output")))  # noqa: PTH111
    if not output.is_relative_to(root):
        raise OptionError(
            f"Output {table['output']} leads out of the project, to {output}. "
            f"Move {RULES_FILE} to a folder that holds it."
        )
    own, changes, overrides = base.updated(table, root), list[dict[str, Any]](), list[Override]()
    shared = palette.file if palette and palette.is_made else None
    sizes = palette.record.sizes if palette and palette.record else []

    @cache
    def recipe(matching: tuple[int, ...]) -> Recipe:
        settings = own
        for index in matching:
            settings = settings.updated(changes[index], root)
        return reader.recipe(settings, shared, sizes)

    recipe(())
    for index, override in enumerate(_tables(table, "rule.override")):
        with _at(f"override {index + 1}"):
            changes.append(checked_table(override, ["match", *SETTINGS]))
            globs = override.get("match")
            overrides.append(
                Override(str(globs), parse_globs("match", globs), frozenset(changes[-1]))
            )
            recipe((index,))
    real_source = name_of(real_path(root / source), root)
    filters, keys = _filters(defaults, table), frozenset(table)
    return Rule(
        source, real_source, name_of(output, root), *filters, keys, tuple(overrides), recipe
    )


def _filters(defaults: dict[str, Any], table: dict[str, Any]) -> tuple[Globs, Globs]:
    """A rule's include replaces the default one. Excludes add up."""
    include = (defaults | table).get("include")
    wanted = bool if include is None else parse_globs("include", include)
    bans = [parse_globs("exclude", one["exclude"]) for one in (defaults, table) if "exclude" in one]
    return wanted, lambda name: any(ban(name) for ban in bans)


def _check_folders(rules: list[Rule]) -> None:
    if not rules:
        raise OptionError("There is no [[rule]]. Add one, with a source and an output.")
    sources = {folded(rule.real_source) for rule in rules}
    for number, rule in enumerate(rules, start=1):
        if folded(rule.output) in sources:
            raise OptionError(
                f"rule {number} ({rule.source}): Output {rule.output} is a source folder too. "
                "Name another."
            )
