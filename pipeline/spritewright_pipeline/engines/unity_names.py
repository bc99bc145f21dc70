"""The names of the slices in a Unity .meta file. An entry is one slice's text."""

import json
import re
from collections.abc import Container
from itertools import count


def with_distinct_names(entries: dict[str, str], ours: Container[str]) -> dict[str, str]:
    """Unity wants each name once. The earlier entry keeps it, and only `ours` are renamed."""
    wanted, used, result = set(map(name_in, entries.values())), set[str](), {}
    for key, entry in entries.items():
        if (name := name_in(entry)) in used and key in ours:
            others = (f"{name} ({number})" for number in count(2))
            name = next(other for other in others if other not in wanted and other not in used)
            entry = with_name(entry, name)
        used.add(name)
        result[key] = entry
    return result


def with_name_tables(meta: str, entries: list[str]) -> str:
    """Unity adds tables of names and ids, where an old name would claim a renamed slice's id."""
    names = {value_in(entry, "internalID"): value_in(entry, "name") for entry in entries}
    used = set(map(_unquoted, names.values()))

    def row(line: re.Match[str]) -> str:
        if line["id"] not in names:
            return "" if _unquoted(line["name"]) in used else line[0]
        start, end = (place - line.start() for place in line.span("name"))
        return line[0][:start] + names[line["id"]] + line[0][end:]

    meta = re.sub(r"  - first:\n      213: (?P<id>-?\d+)\n    second: (?P<name>.*)\n", row, meta)
    rows = re.compile(r"      (?P<name>.*): (?P<id>-?\d+)\n")
    return re.sub(r"    nameFileIdTable:\n(?:      .*\n)+", lambda t: rows.sub(row, t[0]), meta)


def value_in(entry: str, key: str) -> str:
    found = re.search(rf"^      {key}: (.*)", entry, re.MULTILINE)
    return found[1] if found else ""


def name_in(entry: str) -> str:
    return _unquoted(value_in(entry, "name"))


def _unquoted(scalar: str) -> str:
    """YAML's escapes are Python's, as far as Unity and we write them."""
    if scalar.startswith('"'):
        text = (
            scalar[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
        )
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return scalar[1:-1].replace("''", "'") if scalar.startswith("'") else scalar


def with_name(entry: str, name: str) -> str:
    old = f"      name: {value_in(entry, 'name')}\n"
    return entry.replace(old, f"      name: {json.dumps(name)}\n", 1)
