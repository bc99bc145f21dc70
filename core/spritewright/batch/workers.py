"""Spreads work on sources over the cores, so that no source can end the program."""

import multiprocessing
import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from spritewright.batch.child import Child, become_worker
from spritewright.batch.schedule import Result, Task, by_size, in_threads, is_long
from spritewright.formats.failures import FileError
from spritewright.grid.cores import usable_cores

# Much of a small sprite's time is spent in Python, where threads take turns. Processes do not,
# but each takes as long to start as some dozens of sprites.
_WORTH_PROCESSES = 64
_MOST_PROCESSES = 60  # Windows waits on no more.
_DIED = "converting it ended the process, most likely for lack of memory; make it smaller"


class Workers:
    """Only bitmaps that are known to be small are read in the caller's own process.

    A watcher keeps one `Workers` through its builds, so that a save waits for no process to start.
    """

    def __init__(self) -> None:
        self._child = Child()

    def close(self) -> None:
        self._child.close()

    def expect(self, source: Path) -> None:
        """If it will need a process of its own, that loads its libraries while the caller does."""
        if is_long(source):
            self._child.start()

    def run(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        paths_of: Callable[[Task], list[Path]],
        takes_gpu: Callable[[Task], bool] | None = None,
    ) -> Generator[tuple[Task, Result | FileError]]:
        """Large sources go last and alone, so that their memory does not add up.

        Work that runs a network gives `takes_gpu`, which tells whether a task would choose one.
        """
        if not tasks:
            return  # Sorting them would load numpy.
        (small, doubtful, large), cores = by_size(tasks, paths_of), usable_cores()
        if takes_gpu and cores > 1 and len(small) + len(doubtful) >= _WORTH_PROCESSES:
            (few, many), (unsure, more) = (_by_device(one, takes_gpu) for one in (small, doubtful))
            if len(many := many + more) >= _WORTH_PROCESSES:
                small, doubtful = few, unsure + (yield from _in_processes(work, many, cores))
        yield from in_threads(work, small, cores)
        batches = [doubtful[start : start + cores] for start in range(0, len(doubtful), cores)]
        batches += ([task] for task in large)
        while batches:
            batch = batches.pop(0)
            if (results := self._child.map(work, batch)) is not None:
                yield from zip(batch, results, strict=True)
            elif len(batch) > 1:
                batches += ([task] for task in batch)
            else:
                yield batch[0], FileError(paths_of(batch[0])[0], _DIED)


def _in_processes(
    work: Callable[[Task], Result], tasks: list[Task], cores: int
) -> Generator[tuple[Task, Result], None, list[Task]]:
    """Returns the tasks that are left if a process dies. Any of them may have ended it."""
    done, count = 0, min(cores, _MOST_PROCESSES, len(tasks) // 16)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_one_of_many)
    try:
        chunk = min(16, len(tasks) // (8 * count))
        with suppress(BrokenExecutor):
            for result in pool.map(work, tasks, chunksize=chunk):
                yield tasks[done], result
                done += 1
    finally:
        pool.shutdown(cancel_futures=True)
    return tasks[done:]


def _become_one_of_many() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each core has its process. numpy is not loaded yet.
    become_worker()


def _by_device(
    tasks: list[Task], takes_gpu: Callable[[Task], bool]
) -> tuple[list[Task], list[Task]]:
    """Those for the GPU, which is best shared by threads, and those for the CPU."""
    from spritewright.models.devices import cuda_is_listed

    on_gpu, on_cpu, has_cuda = list[Task](), list[Task](), cuda_is_listed()
    for task in tasks:
        (on_gpu if has_cuda and takes_gpu(task) else on_cpu).append(task)
    return on_gpu, on_cpu
