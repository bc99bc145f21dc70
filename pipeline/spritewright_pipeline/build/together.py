"""Finds the canvas and the palette of each group, and says when its scale has changed."""

from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from spritewright.batch.workers import Workers
from spritewright.convert import bring_together
from spritewright.errors import ModelError, SpritewrightError
from spritewright.grid.scaling import scale_of
from spritewright_pipeline.build.gpu import takes_gpu
from spritewright_pipeline.build.render import Shared, our_fault, pixelizer_for
from spritewright_pipeline.build.warnings import collecting_warnings
from spritewright_pipeline.names import composed
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.plan.jobs import Group
from spritewright_pipeline.state.lock import GroupScale, Lock

_NOTICEABLE = 0.005


class _Task(NamedTuple):
    group: Group
    root: Path

    @property
    def members(self) -> list[list[Path]]:
        return [[self.root / source for source in member] for member in self.group.members]

    @property
    def paths(self) -> list[Path]:
        return [path for member in self.members for path in member]


def share_out(
    groups: Iterable[Group], root: Path, lock: Lock, workers: Workers
) -> Generator[Outcome, None, dict[Group, Shared | SpritewrightError]]:
    """Call this before any member is published, while the lock file tells which are new."""
    tasks, found = [_Task(group, root) for group in groups], {}
    for task, result in workers.run(_gather, tasks, lambda task: task.paths, _takes_gpu):
        found[task.group] = result
        if isinstance(result, Shared) and result.cell:
            yield from _note_scale(task.group, result.cell, lock)
    return found


def _takes_gpu(task: _Task) -> bool:
    return any(takes_gpu(task.group.recipe, member) for member in task.members)


def _gather(task: _Task) -> Shared | SpritewrightError:
    """This runs on worker threads and in worker processes."""
    try:
        with collecting_warnings():  # Converting the members gives the same ones.
            shared = bring_together(task.members, pixelizer_for(task.group.recipe))
        cell = scale_of(shared.canvas, shared.options).cell if shared.canvas else 0
    except ModelError:
        raise
    except SpritewrightError as error:
        return SpritewrightError(f"{task.group.folder}: {error}")
    except Exception as error:  # Even a fault of ours in one folder must not stop a watcher.
        return SpritewrightError(f"{task.group.folder}: {our_fault(error)}")
    return Shared(shared.canvas, shared.palette, cell)


def _note_scale(group: Group, cell: float, lock: Lock) -> Iterator[Outcome]:
    before, now = lock.scales.get(group.key), GroupScale(*group.key, round(cell, 4))
    lock.confirm_scale(now)
    if before is None or abs(change := before.cell / now.cell - 1) < _NOTICEABLE:
        return
    known = {name for entries in lock.entries.values() for one in entries for name in one.sources}
    new = sorted(name for member in group.members for name in member if composed(name) not in known)
    cause = f"its sprites are now drawn {abs(change):.0%} {'larger' if change > 0 else 'smaller'}"
    if new and change < 0:
        cause += f", to fit {new[0]}" + (f" and {len(new) - 1} more" if len(new) > 1 else "")
    advice = f"for the old scale, give cell = {before.cell:g} in place of size"
    yield remark(State.NOTE, group.folder, f"{cause}; {advice}")
