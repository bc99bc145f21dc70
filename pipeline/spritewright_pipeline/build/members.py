"""Keeps the finished sprites of each atlas, and packs them."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from spritewright.formats.failures import FileError, blaming
from spritewright_pipeline.names import composed
from spritewright_pipeline.plan.jobs import Job, Sprite
from spritewright_pipeline.state.fingerprints import digest_of
from spritewright_pipeline.state.lock import Entry
from spritewright_pipeline.state.writer import FOLDER, ProjectWriter, writing

if TYPE_CHECKING:
    from spritewright_pipeline.build.sheets import Drafts

_MEMBERS = f"{FOLDER}/members"


class Members:
    """A file is called PLACE-VERSION: which sprite of which atlas, and what it was made from."""

    def __init__(self, writer: ProjectWriter) -> None:
        self._writer = writer
        saved = (writer.root / _MEMBERS).glob("*-*")
        self._files = {path.name.partition("-")[0]: path for path in saved}

    def has(self, job: Job, sprite: Sprite) -> bool:
        path = self._files.get(_place(job.name, sprite))
        return path is not None and path.name.endswith(tuple(sprite.digests))

    def add(self, job: Job, sprite: Sprite, draft: Path) -> None:
        place = _place(job.name, sprite)
        self._drop(place)
        name = f"{_MEMBERS}/{place}-{sprite.digests[-1]}"
        self._writer.move(draft, name)
        self._files[place] = self._writer.root / name

    def keep_only(self, jobs: Iterable[Job]) -> None:
        wanted = {_place(job.name, one) for job in jobs if job.is_atlas for one in job.sprites}
        for place in self._files.keys() - wanted:
            self._drop(place)

    def pack(
        self, job: Job, before: list[Entry], picture: Path
    ) -> tuple["Drafts", dict[str, str]] | None:
        """The drafts, and the sources that went into them. None if there is no sprite to show.

        A broken sprite keeps its last good frames, with no hash, so that the atlas stays stale.
        `picture` is the atlas as it was.
        """
        from spritewright_pipeline.build.atlases import draft_atlas
        from spritewright_pipeline.build.sheets import load_member

        sprites, sources = [], dict[str, str]()
        for sprite in job.sprites:
            place = _place(job.name, sprite)
            path = self._files.get(place)
            if path and (done := load_member(path, sprite.name, sprite.recipe.anchor)):
                sprites.append(done)
                is_current = self.has(job, sprite) and not sprite.problem
                sources |= sprite.sources if is_current else dict.fromkeys(sprite.sources, "")
                continue
            self._drop(place)
            if any(composed(one) in entry.sources for entry in before for one in sprite.sources):
                raise FileError(Path(job.name), f"left as it is, or it would lose {sprite.name}")
        if not sprites:
            return None
        with writing(job.name), blaming(Path(job.name)):
            return draft_atlas(job, sprites, picture, self._writer), sources

    def _drop(self, place: str) -> None:
        if path := self._files.pop(place, None):
            self._writer.remove(f"{_MEMBERS}/{path.name}", lambda folder: True)


def _place(atlas: str, sprite: Sprite) -> str:
    return digest_of([atlas, sprite.name])
