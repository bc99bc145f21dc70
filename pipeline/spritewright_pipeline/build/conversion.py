"""Renders the stale jobs, and publishes each as it is done."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.members import Members
from spritewright_pipeline.build.outputs import Outputs
from spritewright_pipeline.build.render import RenderTask
from spritewright_pipeline.build.sheets import Drafts
from spritewright_pipeline.build.workers import render_all
from spritewright_pipeline.outcome import Outcome, State, attempt, remark
from spritewright_pipeline.plan.jobs import Job, Sprite
from spritewright_pipeline.state.fingerprints import Fingerprints


def convert(
    jobs: Sequence[Job], outputs: Outputs, files: Fingerprints, progress: Callable[[float], object]
) -> Iterator[Outcome]:
    writer, by_name = outputs.writer, {job.name: job for job in jobs}
    members = Members(writer)
    tasks = [
        RenderTask(sprite, writer.root, job.name, job.is_atlas, writer.new_draft())
        for job in jobs
        for sprite in job.sprites
        if not sprite.problem and not (job.is_atlas and members.has(job, sprite))
    ]

    def accept(job: Job, sprite: Sprite, result: Drafts | SpritewrightError) -> Iterator[Outcome]:
        if changed := next(filter(files.has_changed, sprite.sources), None):
            yield remark(State.FAILED, changed, "it changed while it was being converted")
        elif isinstance(result, SpritewrightError):
            yield Outcome(State.FAILED, job.name, tuple(sprite.sources), str(result))
        elif job.is_atlas:
            members.add(job, sprite, result.files[".npz"])
        else:
            yield outputs.publish(job, result, job.sources)

    def pack(job: Job) -> Iterator[Outcome]:
        if packed := members.pack(job, outputs.lock.entries.get(job.name, [])):
            yield outputs.publish(job, *packed)

    with closing(render_all(tasks)) as results:
        for done, (task, result) in enumerate(results, start=1):
            yield from attempt(task.output, accept(by_name[task.output], task.sprite, result))
            progress(done / len(tasks))
    for job in jobs:
        if job.is_atlas:
            yield from attempt(job.name, pack(job))
