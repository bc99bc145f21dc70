"""Renders the stale jobs, and publishes each as it is done."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from spritewright.batch.workers import Workers
from spritewright.errors import SpritewrightError
from spritewright_pipeline.build.gpu import takes_gpu
from spritewright_pipeline.build.members import Members
from spritewright_pipeline.build.outputs import Outputs
from spritewright_pipeline.build.render import RenderTask, render
from spritewright_pipeline.build.sheets import Drafts
from spritewright_pipeline.build.together import share_out
from spritewright_pipeline.outcome import Outcome, State, attempt, remark
from spritewright_pipeline.plan.jobs import Job, Sprite
from spritewright_pipeline.state.fingerprints import Fingerprints


def convert(
    jobs: Sequence[Job],
    outputs: Outputs,
    workers: Workers,
    files: Fingerprints,
    progress: Callable[[float], object],
) -> Iterator[Outcome]:
    writer, by_name = outputs.writer, {job.name: job for job in jobs}
    members, waiting = Members(writer), dict[str, Drafts]()
    due = [
        (job, sprite)
        for job in jobs
        for sprite in job.sprites
        if not sprite.problem and not (job.is_atlas and members.has(job, sprite))
    ]
    groups = dict.fromkeys(sprite.group for _, sprite in due if sprite.group)
    shares, tasks = (yield from share_out(groups, writer.root, outputs.lock, workers)), []
    for job, sprite in due:
        shared = shares[sprite.group] if sprite.group else None
        if isinstance(shared, SpritewrightError):
            yield Outcome(State.FAILED, job.name, tuple(sprite.sources), str(shared))
        else:
            draft = writer.new_draft()
            tasks.append(RenderTask(sprite, writer.root, job.name, job.is_atlas, draft, shared))

    def accept(job: Job, sprite: Sprite, result: Drafts | SpritewrightError) -> Iterator[Outcome]:
        if changed := next(filter(files.has_changed, sprite.sources), None):
            yield remark(State.FAILED, changed, "it changed while it was being converted")
        elif isinstance(result, SpritewrightError):
            yield Outcome(State.FAILED, job.name, tuple(sprite.sources), str(result))
        else:
            yield from (Outcome(State.NOTE, job.name, (), said) for said in result.warnings)
            if job.is_atlas:
                members.add(job, sprite, result.files[".npz"])
            elif outputs.sidecars.may_be_renamed(job):
                waiting[job.name] = result  # A later one may look more like the removed sprite.
            else:
                yield from publish(job, result)

    def publish(job: Job, drafts: Drafts) -> Iterator[Outcome]:
        yield outputs.publish(job, drafts, job.sources)

    def pack(job: Job) -> Iterator[Outcome]:
        picture = outputs.sidecars.bring_back(job)
        if packed := members.pack(job, outputs.lock.entries.get(job.name, []), picture):
            yield outputs.publish(job, *packed)

    def on_gpu(task: RenderTask) -> bool:
        return takes_gpu(task.sprite.recipe, task.paths)

    with closing(workers.run(render, tasks, lambda task: task.paths, on_gpu)) as results:
        for done, (task, result) in enumerate(results, start=1):
            yield from attempt(task.output, accept(by_name[task.output], task.sprite, result))
            progress(done / len(tasks))
    if waiting:
        outputs.sidecars.recognise({name: one.files[".png"] for name, one in waiting.items()})
    for name, drafts in waiting.items():
        yield from attempt(name, publish(by_name[name], drafts))
    for job in jobs:
        if job.is_atlas:
            yield from attempt(job.name, pack(job))
