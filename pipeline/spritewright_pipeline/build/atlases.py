"""Lays an atlas's finished sprites out on pages, or as a tile set, where the game expects them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from spritewright.atlas import Clip, pack
from spritewright.atlas.packing import check_clips
from spritewright.atlas.pages import paginate
from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.sheets import Drafts, Finished, draft_sheet
from spritewright_pipeline.engines import pages_of
from spritewright_pipeline.engines.likeness import read_sprites
from spritewright_pipeline.engines.tile_files import recorded_tiles
from spritewright_pipeline.engines.tile_ids import number_tiles
from spritewright_pipeline.plan.jobs import Job
from spritewright_pipeline.state.writer import ProjectWriter


def draft_atlas(
    job: Job, sprites: Sequence[Finished], before: Path, writer: ProjectWriter
) -> Drafts:
    """`before` is the picture as it was, which need not exist."""
    clips = [clip for sprite in sprites for clip in sprite.clips(is_member=True)]
    draft, image = writer.new_draft(), Path(job.name).name
    if job.tiling:
        clips = [tile for clip in clips for tile in _tiles(clip)]
        _check_sizes(clips)
        recorded = recorded_tiles(writer.root, job, before)
        tiles = number_tiles(clips, job.tiling, recorded, read_sprites(before), _columns(job))
        page = tiles.grid.lay(clips, [tiles.ids[clip.name] for clip in clips])
        return draft_sheet([page], clips, sprites, draft, image, tiles)
    check_clips(clips)
    packing = job.sprites[0].recipe.settings.packing
    pages = paginate(clips, partial(pack, **vars(packing)), _homes(before))
    return draft_sheet(pages, clips, sprites, draft, image)


def _tiles(clip: Clip) -> Iterator[Clip]:
    """Each frame of an animation or a sheet is a tile."""
    for number, frame in enumerate(clip.frames):
        yield Clip(f"{clip.name}/{number}" if clip.seconds else clip.name, [frame])


def _columns(job: Job) -> int | None:
    """A set that begins with a sheet has its shape, in which terrains are easiest to paint."""
    sheet = job.sprites[0].recipe.options.sheet
    return sheet[0] if sheet else None


def _check_sizes(tiles: Sequence[Clip]) -> None:
    sizes = {tile.name: "{1}x{0}".format(*tile.frames[0].shape) for tile in tiles}
    [(usual, _)] = Counter(sizes.values()).most_common(1)
    for name, size in sizes.items():
        if size != usual:
            raise SpritewrightError(
                f"the tile {name} is {size}, but others are {usual}; "
                f'give the rule size = "{usual}", or exclude it'
            )


def _homes(picture: Path) -> dict[str, int]:
    """The page that each sprite is on."""
    homes = dict[str, int]()
    for index, page in enumerate(pages_of(picture)):
        with suppress(OSError, ValueError, LookupError, TypeError):
            layout = json.loads(page.with_suffix(".json").read_bytes())
            homes |= dict.fromkeys([*layout["frames"], *layout["animations"]], index)
    return homes
