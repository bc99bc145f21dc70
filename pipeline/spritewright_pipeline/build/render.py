"""Converts one sprite into drafts. This runs on worker threads and in worker processes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from spritewright.arrays import Rgba
from spritewright.atlas import Clip, grid
from spritewright.atlas.packing import MAX_SIDE
from spritewright.convert import animate_stills, animate_timed, pixelize_file, warm_up
from spritewright.errors import ModelError, SpritewrightError
from spritewright.formats.animated import read_animation
from spritewright.formats.failures import FileError, blaming
from spritewright.formats.kinds import VIDEO_OUTPUTS
from spritewright.formats.read import read_image_or_svg
from spritewright.formats.write import write_image
from spritewright.grid.placing import Canvas
from spritewright.grid.sheets import Sheet
from spritewright.options import PixelizeOptions
from spritewright.palette.mapping import Palette
from spritewright.pixelizer import PixelArt, Pixelizer, make_pixelizer
from spritewright_pipeline.build.sheets import (
    Drafts,
    Finished,
    draft_sheet,
    save_aseprite,
    save_member,
)
from spritewright_pipeline.build.warnings import collecting_warnings
from spritewright_pipeline.plan.jobs import Sprite
from spritewright_pipeline.rules.recipe import Coloring, Recipe
from spritewright_pipeline.state.writer import writing

_COLOR_KEYS = ("colors", "palette", "like", "keep_colors", "outline", "outline_color")


class Shared(NamedTuple):
    """What the sprites of a group have in common. `cell` is 0 if none of them could be read."""

    canvas: Canvas | None
    palette: Palette | None
    cell: float


class RenderTask(NamedTuple):
    """`output` is the name that the result will have, or that of the atlas it is a member of."""

    sprite: Sprite
    root: Path
    output: str
    is_member: bool
    draft: Path
    shared: Shared | None = None

    @property
    def paths(self) -> list[Path]:
        return [self.root / source for source in self.sprite.sources]


def render(task: RenderTask) -> Drafts | SpritewrightError:
    """Only a model that cannot be used raises, since no other sprite would fare better."""
    source = task.paths[0]
    try:
        with writing(task.output), blaming(source), collecting_warnings() as warnings:
            drafts = _render(task, _pixelizer(task))
        return drafts._replace(warnings=tuple(warnings))
    except ModelError:
        raise
    except FileError as error:
        return error
    except SpritewrightError as error:
        return FileError(source, str(error))
    except Exception as error:  # Even a fault of ours in one file must not stop a watcher.
        return FileError(source, our_fault(error))


def our_fault(error: Exception) -> str:
    return f"could not be converted ({error!r}); please report this"


def _pixelizer(task: RenderTask) -> Pixelizer:
    """A member of a group to which an override gives other colours shares only the canvas."""
    recipe, group, shared = task.sprite.recipe, task.sprite.group, task.shared
    if group is None or shared is None:
        return pixelizer_for(recipe)
    own, usual = recipe.options, group.recipe.options
    is_usual = all(getattr(own, key) == getattr(usual, key) for key in _COLOR_KEYS)
    return pixelizer_for(recipe).sharing(shared.canvas, shared.palette if is_usual else None)


def pixelizer_for(recipe: Recipe) -> Pixelizer:
    return _prepared(recipe.options, recipe.settings.snapping.snap, recipe.coloring, recipe.digest)


@lru_cache(maxsize=64)
def _prepared(
    options: PixelizeOptions, snap: bool, coloring: Coloring | None, digest: str
) -> Pixelizer:
    """`digest` is in the key, since it changes with the files that the options name."""
    if coloring is None:
        return make_pixelizer(options, snap)
    from spritewright_pipeline.build.coloring import ColoringDraw

    return Pixelizer(options, ColoringDraw(coloring))


def _render(task: RenderTask, pixelizer: Pixelizer) -> Drafts:
    output = Path(task.output)
    file = task.draft.with_suffix(".npz" if task.is_member else output.suffix)
    if output.suffix in VIDEO_OUTPUTS:
        pixelize_file(task.paths[0], file, pixelizer)
        return Drafts({file.suffix: file})
    finished = _finish(task, pixelizer)
    if task.is_member:
        finished.clips(is_member=True)  # Tags past the limit fail this sprite, not its whole atlas.
        save_member(file, finished)
    elif not finished.clip.seconds:
        write_image(file, finished.clip.frames[0], finished.palette)
    elif output.suffix == ".aseprite":
        save_aseprite(file, finished)
    else:
        clips = finished.clips(is_member=False)
        return draft_sheet([grid(clips)], clips, [finished], task.draft, output.name)
    return Drafts({file.suffix: file})


def _finish(task: RenderTask, pixelizer: Pixelizer) -> Finished:
    sprite, paths = task.sprite, task.paths
    game = sprite.recipe.settings.game
    loop, animation = game.loop, read_animation(paths[0]) if len(paths) == 1 else None
    if animation:
        stream, next_time = animate_timed(animation, pixelizer)
        arts = list(_within_a_sheet(stream, len(animation)))
        seconds, loop = [float(next_time()) for _ in arts], loop and animation.plays != 1
    elif sprite.is_sequence:
        arts = list(_within_a_sheet(animate_stills(paths, pixelizer), len(paths)))
        seconds = [1 / game.fps] * len(arts)
    else:
        arts, seconds = [pixelizer.still(read_image_or_svg(paths[0]))], []
    name = sprite.name if task.is_member else sprite.name.rpartition("/")[2]
    if task.is_member and sprite.recipe.settings.cuts_tiles:
        tiles = [tile for art in arts for tile in _cut(art, sprite.recipe.options)]
        return Finished(Clip(name, tiles, [1] * len(tiles)), arts[0].palette)
    clip = Clip(name, [art.pixels for art in arts], seconds, loop, sprite.recipe.anchor)
    return Finished(clip, arts[0].palette, animation.tags if animation else ())


def _cut(art: PixelArt, options: PixelizeOptions) -> list[Rgba]:
    """A finished sheet's frames."""
    (height, width), (margin, gap) = art.pixels.shape[:2], art.spacing
    result = options.updated({"sheet_margin": margin, "sheet_gap": gap})
    frames = Sheet.of(width, height, result).cut(art.pixels)
    if len({frame.shape for frame in frames}) > 1:
        raise SpritewrightError("its tiles differ in size; give scale a number")
    return frames


def _within_a_sheet(arts: Iterable[PixelArt], count: int) -> Iterator[PixelArt]:
    for art in arts:
        if count * art.pixels[..., 0].size > MAX_SIDE**2:
            raise SpritewrightError(f"its {count} frames fit on no sheet; make them smaller")
        yield art


def load_models(recipe: Recipe) -> None:
    """If that fails, the first sprite will say why."""
    with suppress(SpritewrightError):
        warm_up(pixelizer_for(recipe))
