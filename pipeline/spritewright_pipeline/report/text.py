"""For a terminal, and for scripts."""

import json
from collections import Counter
from collections.abc import Sequence

import click

from spritewright_pipeline.outcome import Outcome, State

_FORMAT_VERSION = 1
_MOST_LISTED = 20
_PREFIXES = {State.FAILED: "Error", State.KEPT: "Error", State.RETOUCHED: "Warning"}
_DONE = {State.BUILT: "Built", State.REMOVED: "Removed"}
_TO_DO = {State.BUILT: "Would build", State.REMOVED: "Would remove"}


def label(state: State, dry_run: bool) -> str:
    if dry_run and state in _TO_DO:
        return "to build" if state is State.BUILT else "to remove"
    return "up to date" if state is State.FRESH else state.value


def print_changes(outcomes: Sequence[Outcome], dry_run: bool = False) -> None:
    """A real build that did a great deal only counts it."""
    for state, verb in (_TO_DO if dry_run else _DONE).items():
        names = [outcome.name for outcome in outcomes if outcome.state is state]
        is_long = len(names) > _MOST_LISTED and not dry_run
        for name in [f"{len(names)} files"] if is_long else names:
            click.echo(f"{verb} {name}")
    lines = {
        f"{_PREFIXES.get(one.state, 'Note')}: {one.message}": one.state
        for one in outcomes
        if one.message
    }
    unlisted = [line for line, state in lines.items() if state is State.NOTE][_MOST_LISTED:]
    for line in unlisted:
        del lines[line]
    for line in lines:
        click.echo(line, err=True)
    if unlisted:
        click.echo(f"Note: and {len(unlisted)} more; --json or --report lists them all", err=True)


def summary(outcomes: Sequence[Outcome], dry_run: bool) -> str:
    counts = Counter[State](
        outcome.state for outcome in outcomes if outcome.state is not State.NOTE
    )
    parts = [f"{counts[state]} {label(state, dry_run)}" for state in State if counts[state]]
    return ", ".join(parts) or "Nothing to build"


def as_json(outcomes: Sequence[Outcome], dry_run: bool, is_ok: bool) -> str:
    counts = Counter(outcome.state for outcome in outcomes)
    result = {
        "format_version": _FORMAT_VERSION,
        "ok": is_ok,
        "dry_run": dry_run,
        "counts": {state: counts[state] for state in State},
        "files": [outcome._asdict() for outcome in outcomes],
    }
    return json.dumps(result)
