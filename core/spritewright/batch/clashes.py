"""Finds names that would be one file on some computer."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

Named = TypeVar("Named")


def folded(name: str) -> str:
    """Equal for names that are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def grouped_by_name(things: Iterable[Named], name_of: Callable[[Named], str]) -> list[list[Named]]:
    """In the order given. A group of more than one is a clash."""
    groups: dict[str, list[Named]] = {}
    for thing in things:
        groups.setdefault(folded(name_of(thing)), []).append(thing)
    return list(groups.values())
