"""Small files go side by side. Large ones go alone, so that their memory does not add up."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from spritewright.formats.kinds import VIDEO_SUFFIXES

Task = TypeVar("Task")
Result = TypeVar("Result")

_LARGE_BYTES = 2**24


def by_size(
    tasks: Iterable[Task], paths_of: Callable[[Task], Sequence[Path]]
) -> tuple[list[Task], list[Task], list[Task]]:
    """The small, the doubtful and the large. A doubtful file's header does not tell its size."""
    # Imported late: a worker process limits numpy's threads before it loads.
    from spritewright.formats.read import is_large_bitmap, is_small_still

    small, doubtful, large = list[Task](), list[Task](), list[Task]()
    for task in tasks:
        paths = paths_of(task)
        if is_long(paths[0]):
            large.append(task)
        elif all(map(is_small_still, paths)):
            small.append(task)
        else:
            (large if is_large_bitmap(paths[0]) else doubtful).append(task)
    return small, doubtful, large


def in_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], threads: int
) -> Iterator[tuple[Task, Result]]:
    """In order. After a failure or an interruption, what has not begun is dropped."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from zip(tasks, (pool.map if len(tasks) > 1 else map)(work, tasks), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def is_long(path: Path) -> bool:
    """Whether it is known to be large without being opened."""
    with suppress(OSError):
        return path.stat().st_size > _LARGE_BYTES or path.suffix.lower() in VIDEO_SUFFIXES
    return False
