"""Reports how far long work has come, and lets the listener cancel it."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]
"""Told the share of the work that is done, from 0 to 1. To cancel, it raises an exception."""


def quiet(_: float) -> None:
    """The `Progress` of a caller that does not listen."""


def part(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal steps."""
    return lambda share: progress((index + share) / count)
