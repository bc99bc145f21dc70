"""Changes to Blender's data: lasting ones, and ones that are taken back whatever happens."""

from contextlib import ExitStack
from typing import Any

import bpy

_ADDED_IN = {
    "use_white_balance": (4, 3),
    "action_slot": (4, 4),
    "last_slot_identifier": (4, 4),
    "media_type": (5, 0),
}
"""Properties that an older Blender may lack. Any other unknown name is a mistake, and raises."""


class TemporaryChanges(ExitStack):
    """On leaving, everything is put back, the last change first."""

    def remember(self, owner: Any, *names: str) -> None:
        for name in names:
            if not _is_too_new(name):
                self.callback(_set, owner, name, _plain(getattr(owner, name)))

    def set(self, owner: Any, **values: Any) -> None:
        self.remember(owner, *values)
        assign(owner, **values)


def assign(owner: Any, **values: Any) -> None:
    for name, value in values.items():
        if not _is_too_new(name):
            _set(owner, name, value)


def _is_too_new(name: str) -> bool:
    return bpy.app.version < _ADDED_IN.get(name, ())


def _plain(value: Any) -> Any:
    """A vector is a live view of Blender's data."""
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value


def _set(owner: Any, name: str, value: Any) -> None:
    """Only if it differs, since setting one property can reset others."""
    if _plain(getattr(owner, name)) != value:
        setattr(owner, name, value)
