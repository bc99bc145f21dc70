"""Makes a set of options the keywords of a Python function."""

import inspect
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar, cast

from spritewright.errors import OptionError
from spritewright.options.base import Options

Keywords = ParamSpec("Keywords")
Declared = TypeVar("Declared", bound=Options)
Given = TypeVar("Given")
Result = TypeVar("Result")


def with_keywords(
    declared: Callable[Keywords, Declared],
) -> Callable[
    [Callable[[Given, Declared], Result]], Callable[Concatenate[Given, Keywords], Result]
]:
    """Gives a function of (input, options) the options' fields as its keywords.

    Editors, type checkers and `help` all see them, though they are declared only once.
    """

    def decorate(
        function: Callable[[Given, Declared], Result],
    ) -> Callable[Concatenate[Given, Keywords], Result]:
        own = inspect.signature(function)

        def call(given: Given, /, *args: Keywords.args, **keywords: Keywords.kwargs) -> Result:
            if args:
                raise OptionError("Give options by keyword, as in cell=4 or reference=image.")
            return function(given, cast(type[Declared], declared).parse_strictly(keywords))

        first = next(iter(own.parameters.values())).replace(kind=inspect.Parameter.POSITIONAL_ONLY)
        keywords = inspect.signature(declared).parameters.values()
        call.__dict__["__signature__"] = own.replace(parameters=[first, *keywords])
        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(call, name, getattr(function, name))
        return call

    return decorate
