"""A slice's pivot, which Unity counts in shares of the slice's rectangle."""

import re

_LINES = re.compile(r"^      alignment: .*\n      pivot: .*\n", re.MULTILINE)
CUSTOM = 9


def pivot_lines(x: float, y: float) -> str:
    alignment = 0 if x == y == 0.5 else CUSTOM
    return f"      alignment: {alignment}\n      pivot: {{x: {x:g}, y: {y:g}}}\n"


def with_moved_pivot(entry: str, before: str, rect: str, now: str) -> str:
    """Keeps the pivot on its point of the untrimmed frame, as the entry goes over to `rect`.

    `before` and `now` are our own pivots. `before` is empty if it is not known.
    """
    old_size, size, lines = _size(entry), _size(rect), _LINES.search(entry)
    if lines is None or (old_size == size and before in ("", now)):
        return entry
    if lines[0] == before or not before:
        return entry.replace(lines[0], now)
    if f"alignment: {CUSTOM}" not in lines[0]:  # The user chose an edge or a corner.
        return entry
    axes = zip(_point(lines[0]), _point(before), old_size, _point(now), size, strict=True)
    x, y = (round((own - old) * was + new * side, 3) / side for own, old, was, new, side in axes)
    return entry.replace(lines[0], pivot_lines(x + 0.0, y + 0.0))  # Adding turns -0 into 0.


def _size(text: str) -> list[float]:
    return [float(side) for side in re.findall(r"^        (?:width|height): (.*)", text, re.M)[:2]]


def _point(lines: str) -> list[float]:
    return [float(number) for number in re.findall(r"[xy]: ([^,}]+)", lines)]
