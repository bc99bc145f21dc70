"""Finds what a rule says in vain. These are notes, so that no project stops building."""

from collections.abc import Iterator

from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.rules.project import RULES_FILE, Rule

_THE_RULE = -1
"""The index of the table that comes before a rule's overrides."""


def unused_overrides(rule: Rule, art: list[str]) -> Iterator[Outcome]:
    for override in rule.overrides:
        if art and not any(map(override.matches, art)):
            cause = f"the override for {override.label} matches nothing below {rule.source}"
            yield remark(State.NOTE, RULES_FILE, cause)


def idle_keys(rule: Rule, art: list[str]) -> Iterator[Outcome]:
    """A key is idle only if it is so wherever it applies: an override may give it its effect."""
    cases = {(), *((index,) for index in range(len(rule.overrides)))}
    cases.update(map(rule.overrides_of, art if len(rule.overrides) > 1 else ()))
    idle = {case: rule.recipe(case).settings.idle() for case in sorted(cases)}
    causes: dict[tuple[int, str], list[str | None]] = {}
    for case, found in idle.items():
        tables = {_THE_RULE: rule.keys} | {index: rule.overrides[index].keys for index in case}
        last_set_in = {key: index for index, keys in tables.items() for key in keys}
        for key, index in last_set_in.items():
            causes.setdefault((index, key), []).append(found.get(key))
    for (index, key), reasons in sorted(causes.items()):
        if all(reasons):
            place = f"the rule for {rule.source}"
            if index != _THE_RULE:
                place = f"the override for {rule.overrides[index].label} below {rule.source}"
            cause = f"in {place}, {key} has no effect {reasons[0]}, or leave it out"
            yield remark(State.NOTE, RULES_FILE, cause)
