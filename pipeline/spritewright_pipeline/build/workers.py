"""Spreads work on sources over the cores, so that no source can end the build."""

import multiprocessing
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from spritewright.formats.failures import FileError
from spritewright.formats.kinds import VIDEO_SUFFIXES
from spritewright_pipeline.build.child import Child, Result, Task, become_worker

# Much of a small sprite's time is spent in Python, where threads take turns. Processes do not,
# but each takes as long to start as some dozens of sprites.
_WORTH_PROCESSES = 64
_MOST_PROCESSES = 60  # Windows waits on no more.
_LARGE_BYTES = 2**24
_DIED = "converting it ended the process, most likely for lack of memory; make it smaller"


class Workers:
    """Only bitmaps that are known to be small are read in the build's own process.

    A watcher keeps one `Workers` through its builds, so that a save waits for no process to start.
    """

    def __init__(self) -> None:
        self._child = Child()

    def close(self) -> None:
        self._child.close()

    def run(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        paths_of: Callable[[Task], list[Path]],
        runs_network: bool = True,
    ) -> Generator[tuple[Task, Result | FileError]]:
        """Large sources go last and alone, so that their memory does not add up."""
        small, large, cores = list[Task](), list[Task](), _cores()
        for task in tasks:
            (large if _is_large(paths_of(task)[0]) else small).append(task)
        if runs_network and cores > 1 and len(small) >= _WORTH_PROCESSES and not _has_gpu():
            done = 0
            with suppress(BrokenExecutor):
                for pair in _in_processes(work, small, cores):
                    done += 1
                    yield pair
            doubtful = small[done:]  # Any of these may have ended its process.
        else:
            safe, doubtful = list[Task](), list[Task]()
            for task in small:
                (safe if all(map(_is_safe, paths_of(task))) else doubtful).append(task)
            yield from _in_threads(work, safe, cores)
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


def _in_threads(
    work: Callable[[Task], Result], tasks: list[Task], cores: int
) -> Iterator[tuple[Task, Result]]:
    pool = ThreadPoolExecutor(cores)
    try:
        yield from zip(tasks, (pool.map if len(tasks) > 1 else map)(work, tasks), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _in_processes(
    work: Callable[[Task], Result], tasks: list[Task], cores: int
) -> Iterator[tuple[Task, Result]]:
    count = min(cores, _MOST_PROCESSES, len(tasks) // 16)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_one_of_many)
    try:
        chunk = min(16, len(tasks) // (8 * count))
        yield from zip(tasks, pool.map(work, tasks, chunksize=chunk), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _become_one_of_many() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each core has its process. numpy is not loaded yet.
    become_worker()


def _is_large(path: Path) -> bool:
    from spritewright.formats.read import is_large_bitmap

    with suppress(OSError):
        if path.stat().st_size > _LARGE_BYTES or path.suffix.lower() in VIDEO_SUFFIXES:
            return True
    return is_large_bitmap(path)


def _is_safe(path: Path) -> bool:
    from spritewright.formats.read import is_small_still

    return is_small_still(path)


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _has_gpu() -> bool:
    """A GPU is best shared by threads."""
    from spritewright.models.devices import cuda_is_listed

    return cuda_is_listed()
