"""What became of each output."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from spritewright.errors import SpritewrightError


class State(StrEnum):
    """In the order in which a reader wants them. In a dry run, BUILT and REMOVED are to come."""

    FAILED = "failed"
    KEPT = "kept"
    """Out of date, but replacing it would lose somebody's work."""
    RETOUCHED = "retouched"
    """Changed by somebody, while its source and its rules were not."""
    NOTE = "note"
    BUILT = "built"
    REMOVED = "removed"
    FRESH = "fresh"


class Outcome(NamedTuple):
    """A `message` is one line that names its own file."""

    state: State
    name: str
    sources: tuple[str, ...] = ()
    message: str = ""


def succeeded(outcomes: Iterable[Outcome]) -> bool:
    return all(outcome.state not in (State.FAILED, State.KEPT) for outcome in outcomes)


def up_to_date(outcomes: Iterable[Outcome]) -> bool:
    return all(outcome.state in (State.FRESH, State.NOTE) for outcome in outcomes)


def remark(state: State, name: str, cause: str, sources: Iterable[str] = ()) -> Outcome:
    return Outcome(state, name, tuple(sources), f"{name}: {cause}")


def attempt(name: str, steps: Iterable[Outcome]) -> Iterator[Outcome]:
    """Turns a failure among lazy `steps` into an outcome, so that one file stops no other."""
    try:
        yield from steps
    except SpritewrightError as error:
        yield Outcome(State.FAILED, name, (), str(error))
    except OSError as error:
        yield remark(State.FAILED, name, error.strerror or str(error))
