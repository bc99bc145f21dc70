"""Spreads sprites over the cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from spritewright.cli.group import hush_decoders
from spritewright.errors import SpritewrightError
from spritewright.formats.kinds import VIDEO_SUFFIXES

if TYPE_CHECKING:
    from spritewright_pipeline.build.render import RenderTask
    from spritewright_pipeline.build.sheets import Drafts

# Much of a small sprite's time is spent in Python, where threads take turns. Processes do not,
# but each takes as long to start as some dozens of sprites.
_WORTH_PROCESSES = 64
_MOST_PROCESSES = 60  # Windows waits on no more.
_LARGE_BYTES = 2**24


def render_all(
    tasks: Sequence["RenderTask"],
) -> Generator[tuple["RenderTask", "Drafts | SpritewrightError"]]:
    """Large sources go last and alone, so that their memory does not add up."""
    from spritewright_pipeline.build.render import render

    small, large = list["RenderTask"](), list["RenderTask"]()
    for task in tasks:
        (large if len(tasks) == 1 or _is_large(task) else small).append(task)
    if small:
        pool, chunk = _pool(small)
        try:
            yield from zip(small, pool.map(render, small, chunksize=chunk), strict=True)
        except BrokenExecutor as error:
            raise SpritewrightError("a worker was killed, maybe for memory; build again") from error
        finally:
            pool.shutdown(cancel_futures=True)
    yield from ((task, render(task)) for task in large)


def _is_large(task: "RenderTask") -> bool:
    from spritewright.formats.read import is_large_bitmap

    path = task.paths[0]
    with suppress(OSError):
        if path.stat().st_size > _LARGE_BYTES or path.suffix.lower() in VIDEO_SUFFIXES:
            return True
    return is_large_bitmap(path)


def _pool(tasks: Sequence["RenderTask"]) -> tuple[Executor, int]:
    """With the number of tasks to hand over at once. A GPU is best shared by threads."""
    from onnxruntime import get_available_providers

    from spritewright.models.devices import CUDA

    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if cores == 1 or len(tasks) < _WORTH_PROCESSES or CUDA in get_available_providers():
        return ThreadPoolExecutor(cores), 1
    count = min(cores, _MOST_PROCESSES, len(tasks) // 16)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_worker)
    return pool, min(16, len(tasks) // (8 * count))


def _become_worker() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each core has its process. numpy is not loaded yet.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    hush_decoders()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a build that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
