"""Makes the project's palette from all of its art, and appends to it for new art."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.batch.workers import Workers
from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.outputs import Outputs
from spritewright_pipeline.names import composed, composed_keys, name_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.plan.jobs import Job, Sprite
from spritewright_pipeline.plan.planner import Plan
from spritewright_pipeline.rules.project import SharedPalette
from spritewright_pipeline.state.fingerprints import digest_of
from spritewright_pipeline.state.lock import MadePalette
from spritewright_pipeline.state.writer import writing

if TYPE_CHECKING:
    from spritewright.arrays import Colors
    from spritewright.color.codes import Tally


@dataclass
class PaletteUpdate:
    """`is_written` tells afterwards whether the plan's recipes are out of date."""

    palette: SharedPalette
    plan: Plan
    outputs: Outputs
    workers: Workers
    dry_run: bool
    is_written: bool = False

    def run(self, held: set[str]) -> Iterator[Outcome]:
        """`held` are outputs whose sources may only be out of reach."""
        palette, jobs = self.palette, self.plan.jobs.values()
        users = [sprite for job in jobs for sprite in job.sprites if _is_user(sprite)]
        if palette.record:
            self.outputs.lock.confirm_palette(palette.record)
        sprites = [one for job in jobs for one in self._changed(job)] if palette.is_made else users
        if not sprites:
            return
        pictures, problems = self._survey(sprites)
        if not palette.is_made and (problems := problems + self._unseen(held)):
            # What is missing now would be missing from the palette for good.
            cause = f"{self._name}: not made until all the art can be read; {problems[0]}"
            for sprite in users:
                sprite.problem = sprite.problem or cause
            yield from (Outcome(State.FAILED, self._name, (), one) for one in problems[1:])
            return
        yield from self._extend(pictures, len(users))

    @property
    def _name(self) -> str:
        return name_of(self.palette.file, self.outputs.writer.root)

    def _changed(self, job: Job) -> list[Sprite]:
        """The users that are to be drawn from new art or by a new recipe."""
        if self.outputs.made_alike(job):
            return []
        entries = self.outputs.lock.entries.get(job.name, ())
        known = [entry.sources.items() for entry in entries if entry.choices == job.choices]
        return [
            sprite
            for sprite in job.sprites
            if _is_user(sprite) and not sprite.problem
            if not any(composed_keys(sprite.sources).items() <= sources for sources in known)
        ]

    def _unseen(self, held: set[str]) -> list[str]:
        folders = [
            name
            for rule, name in self.plan.unread.items()
            if rule.overrides or not rule.recipe(()).settings.chooses_colors
        ]
        lost = [f"the sources of {name} are out of reach" for name in sorted(held)[:1]]
        return [f"{name} cannot be read" for name in folders] or lost

    def _survey(self, sprites: list[Sprite]) -> tuple[dict[tuple[Path, ...], "Tally"], list[str]]:
        from spritewright_pipeline.build.survey import Art, survey

        root = self.outputs.writer.root
        art = set()
        for sprite in sprites:
            options, snap = sprite.recipe.options, sprite.recipe.settings.snapping.snap
            hint = (options.cell or 0) if snap else 0
            art.add(Art(_colored_art(sprite, root), options.background, snap, hint))
        pictures, problems = {}, []
        results = self.workers.run(survey, sorted(art), lambda one: list(one.paths))
        for (paths, *_), result in results:
            if isinstance(result, SpritewrightError):
                problems.append(str(result))
            else:
                pictures[paths] = result
        return dict(sorted(pictures.items())), problems

    def _extend(self, pictures: dict[tuple[Path, ...], "Tally"], count: int) -> Iterator[Outcome]:
        import numpy as np

        from spritewright.palette.fit import by_lightness
        from spritewright.palette.project import additions, missing_color

        palette = self.palette
        colors = np.array(palette.colors, np.uint8).reshape(-1, 3)
        is_ours = palette.record or not palette.is_made
        if is_ours and len(more := additions(colors, [*pictures.values()], palette.limit, count)):
            colors = np.vstack([colors, by_lightness(more)])
            if self.dry_run or self._write(colors):
                yield Outcome(State.BUILT, self._name)
        for paths, picture in pictures.items():
            if (missing := missing_color(picture, colors)) is not None:
                cause = f"{self._name} has nothing near its colour #{missing.tobytes().hex()}"
                advice = "add that, or delete the palette to have it made again"
                source = name_of(paths[0], self.outputs.writer.root)
                yield remark(State.NOTE, source, f"{cause}; {advice}")

    def _write(self, colors: "Colors") -> bool:
        """Not over anything that has appeared or changed since the rules were read."""
        from spritewright.formats.palettes import read_palette, write_palette

        palette, writer = self.palette, self.outputs.writer
        found = read_palette(palette.file).tolist() if os.path.lexists(palette.file) else []
        if found != palette.colors:
            return False
        draft = writer.new_draft() / palette.file.name
        with writing(self._name):
            write_palette(draft, colors)
        sizes = [*(palette.record.sizes if palette.record else ()), len(colors)]
        record = MadePalette(composed(self._name), digest_of(colors.tolist()), sizes)
        self.outputs.lock.add_palette(record)
        writer.move(draft, self._name)
        self.outputs.lock.confirm_palette(record)
        self.is_written = True
        return True


def _is_user(sprite: Sprite) -> bool:
    return not sprite.recipe.settings.chooses_colors


def _colored_art(sprite: Sprite, root: Path) -> tuple[Path, ...]:
    """A sketch will have the colours of its reference."""
    reference = sprite.recipe.settings.sketches.reference if sprite.recipe.coloring else None
    return reference or tuple(root / source for source in sprite.sources)
