"""Collects what the core warns of while it reads a source, for that source's outcome."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_by_thread: dict[int | None, list[str]] = {}


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if (messages := _by_thread.get(record.thread)) is not None:
            messages.append(record.getMessage().removeprefix("Warning: "))
        elif logging.lastResort:
            logging.lastResort.handle(record)


logging.getLogger("spritewright").addHandler(_Collector(logging.WARNING))


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Those of this thread. The list fills as they come."""
    try:
        yield _by_thread.setdefault(threading.get_ident(), [])
    finally:
        del _by_thread[threading.get_ident()]
