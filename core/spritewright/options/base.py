"""How an option is declared, and what every set of options can do."""

import dataclasses
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, TypeAlias, cast

from spritewright.errors import OptionError
from spritewright.options.kinds import Kind

Scope: TypeAlias = Literal["everywhere", "files", "code"]
"""`files`: only where inputs are files (the command, the pipeline). `code`: Python, the worker."""


@dataclass(frozen=True)
class Option:
    """One declared option. `implied` is what applies while an option that may be unset is."""

    name: str
    default: Any
    label: str
    kind: Kind
    help: str
    common: bool = False
    implied: Any = None
    scope: Scope = "everywhere"

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, value: Any) -> Any:
        """The value in its one stored form. None stands for the default."""
        if value is None:
            return self.default
        try:
            return self.kind.parse(value)
        except (ValueError, TypeError, OverflowError):
            given = " ".join(reprlib.repr(value).split())
            cure = _suggestion(value, getattr(self.kind, "choices", ()))
            raise OptionError(
                f"Option {self.flag[2:]} takes {self.kind.expected}, not {given}.{cure}"
            ) from None


def declare(label: str, kind: Kind, help: str, **more: Any) -> dict[str, Any]:
    """The metadata of an option's field; `more` sets the remaining fields of `Option`."""
    return {"label": label, "kind": kind, "help": help, **more}


@dataclass(frozen=True, kw_only=True)
class Options:
    """A checked set of options. The constructor takes typed text as well as Python values."""

    rivals: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Pairs of options of which only one may be set."""
    partners: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Pairs that work together where both are given at once. Either alone acts as a rival."""

    def __post_init__(self) -> None:
        for option in self.declared():
            object.__setattr__(self, option.name, option.parse(getattr(self, option.name)))
        for first, second in self.rivals:
            if getattr(self, first) is not None and getattr(self, second) is not None:
                raise OptionError(f"Options {first} and {second} contradict each other: give one.")

    @classmethod
    def declared(cls) -> tuple[Option, ...]:
        """The options, the common ones first."""
        return _declared(cast(type, cls))

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Options from flags, TOML or JSON. Keys may have dashes or underscores."""
        return cls().updated(values)

    @classmethod
    def parse_strictly(cls, values: Mapping[str, Any]) -> Self:
        """As `parse`, but refuses an option that the others leave without effect.

        This is for what a person gave for one call. A host sends every control, and a rule inherits
        its project's defaults, so there an idle option is no mistake.
        """
        options = cls.parse(values)
        for name, reason in options.idle():
            flag = name.replace("_", "-")
            raise OptionError(f"Option {flag} has no effect {reason}, or leave it out.")
        return options

    def idle(self) -> Iterator[tuple[str, str]]:
        """Each option that is set but can have no effect, with the cause and the cure."""
        return iter(())

    def updated(self, values: Mapping[str, Any]) -> Self:
        """A copy with `values` set, each of which replaces a rival or partner set before."""
        names = [option.name for option in self.declared()]
        changes: dict[str, Any] = {}
        for key, value in values.items():
            name = str(key).replace("-", "_")
            if name not in names:
                cure = _suggestion(name, names) or f" The options are {', '.join(names)}."
                raise OptionError(f"There is no option {key!r}.{cure}")
            changes[name] = value
        for pair in (*self.rivals, *self.partners):
            if any(changes.get(name) is not None for name in pair):
                changes = dict.fromkeys(pair) | changes
        return dataclasses.replace(self, **changes)

    def as_json(self) -> dict[str, Any]:
        """The options that differ from their defaults, in a form that `parse` reads back."""
        values = ((option, getattr(self, option.name)) for option in self.declared())
        # A picture's array cannot be compared with a default, which for a picture is None.
        return {
            option.name: plain(value)
            for option, value in values
            if (value is not None if option.default is None else value != option.default)
        }


def plain(value: Any) -> Any:
    """A stored value in JSON's types."""
    if isinstance(value, tuple):
        return [plain(part) for part in value]
    return str(value) if isinstance(value, Path) else value


@cache
def _declared(options: type[Options]) -> tuple[Option, ...]:
    found = [Option(f.name, f.default, **f.metadata) for f in dataclasses.fields(options)]
    own = options.__annotations__
    return tuple(sorted(found, key=lambda option: (not option.common, option.name not in own)))


def _suggestion(typed: object, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(typed, list(known), n=1) if isinstance(typed, str) else []
    return f" Did you mean {nearest[0]}?" if nearest else ""
