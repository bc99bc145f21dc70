"""Makes the project's palette, once."""

import os
from pathlib import Path

from spritewright.errors import SpritewrightError
from spritewright.options import PixelizeOptions
from spritewright_pipeline.names import name_of
from spritewright_pipeline.outcome import Outcome, State
from spritewright_pipeline.plan.jobs import Sprite
from spritewright_pipeline.plan.planner import Plan
from spritewright_pipeline.rules.project import SharedPalette
from spritewright_pipeline.state.writer import ProjectWriter, writing


def make_palette(
    palette: SharedPalette, plan: Plan, writer: ProjectWriter, dry_run: bool
) -> Outcome | None:
    """From every source that will use it. None while there is none to go by."""
    sprites = (sprite for job in plan.jobs.values() for sprite in job.sprites)
    users = (sprite for sprite in sprites if not sprite.recipe.settings.chooses_colors)
    sources = sorted({path for sprite in users for path in _colored_art(sprite, writer.root)})
    name = name_of(palette.file, writer.root)
    if not sources:
        return None
    if not dry_run:
        from spritewright.cli.palette import fit_palette
        from spritewright.formats.palettes import write_palette

        problems: list[SpritewrightError] = []  # The build that follows reports them.
        options = PixelizeOptions.parse({"colors": palette.colors, "cell": 1})
        if (colors := fit_palette(sources, options, problems)) is None:
            cause = problems[0] if problems else "the art is wholly transparent"
            raise SpritewrightError(f"{name} cannot be made: {cause}")
        draft = writer.new_draft() / palette.file.name
        with writing(name):
            write_palette(draft, colors)
        if not os.path.lexists(palette.file):
            writer.move(draft, name)
    return Outcome(State.BUILT, name)


def _colored_art(sprite: Sprite, root: Path) -> list[Path]:
    """A sketch will have the colours of its reference."""
    reference = sprite.recipe.settings.sketches.reference if sprite.recipe.coloring else None
    return [reference] if reference else [root / source for source in sprite.sources]
