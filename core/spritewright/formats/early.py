"""Decodes a command's first input on a thread, while the command loads its libraries and models."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

from spritewright.arrays import Rgba

_begun: dict[Path, Future[Rgba]] = {}


@contextmanager
def decoding_early(path: Path, decode: Callable[[Path], Rgba]) -> Iterator[None]:
    """During the block, `take` gives the result once."""
    _begun[path] = future = Future[Rgba]()
    # A daemon, so that a command that ends without the picture does not wait for it.
    threading.Thread(target=_fulfil, args=(future, decode, path), daemon=True).start()
    del future  # Or the picture would be held until the block ends.
    try:
        yield
    finally:
        _begun.pop(path, None)


def is_under_way() -> bool:
    return any(not future.done() for future in _begun.values())


def take(path: Path) -> Rgba | None:
    """Waits for the picture, or raises what decoding did. None if it was not begun."""
    future = _begun.pop(path, None)
    return future.result() if future else None


def _fulfil(future: Future[Rgba], decode: Callable[[Path], Rgba], path: Path) -> None:
    try:
        future.set_result(decode(path))
    except Exception as error:
        future.set_exception(error)
