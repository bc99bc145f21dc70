"""A process for work that may end it: a decoder can abort, or be killed for its memory."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from spritewright.batch.decoders import hush_decoders
from spritewright.batch.process import tune_process
from spritewright.batch.schedule import Result, Task, in_threads
from spritewright.errors import SpritewrightError


class Child:
    """Starts when it is first needed, and again after it has died."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None

    def start(self) -> tuple[BaseProcess, Connection]:
        """Does not wait for it."""
        if self._running and not self._running[0].is_alive():
            self.close()
        self._running = self._running or _start()
        return self._running

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result] | None:
        """On a thread each. None if the process died."""
        _, pipe = self.start()
        try:
            pipe.send((work, tasks))
            results: list[Result] | Exception = pipe.recv()
        except (EOFError, ConnectionError):
            self.close()
            return None
        if isinstance(results, Exception):
            raise results
        return results

    def close(self) -> None:
        if self._running:
            process, pipe = self._running
            process.kill()
            process.join()
            pipe.close()
        self._running = None


def become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    tune_process()
    hush_decoders()


def _start() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with theirs:  # Or its death would not end the pipe.
        process.start()
    return process, ours


def _serve(pipe: Connection) -> None:
    become_worker()
    with suppress(ImportError):  # The first task will meet it again, and report it.
        import_module("spritewright.convert")
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                work, tasks = pipe.recv()
                pipe.send([result for _, result in in_threads(work, tasks, len(tasks))])
            except (SpritewrightError, ImportError) as error:
                pipe.send(error)


def _end_with_parent() -> None:
    """A worker would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
