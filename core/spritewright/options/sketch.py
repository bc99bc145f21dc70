"""The options of `sketch` and `colorize`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from spritewright.options import kinds
from spritewright.options.background import BackgroundOptions
from spritewright.options.base import declare
from spritewright.options.network import NetworkOptions

if TYPE_CHECKING:
    from spritewright.formats.inputs import Picture


@dataclass(frozen=True, kw_only=True)
class SketchOptions(NetworkOptions):
    density: float = field(
        default=0.5,
        metadata=declare(
            "Density",
            kinds.Number(0, 1),
            "How much is drawn, from 0 for the outline to 1 for all detail.",
            common=True,
        ),
    )
    transparent: bool = field(
        default=False,
        metadata=declare(
            "Transparent", kinds.Switch(), "The lines alone, without white paper.", common=True
        ),
    )


@dataclass(frozen=True, kw_only=True)
class ColorizeOptions(NetworkOptions, BackgroundOptions):
    """`reference` is checked for when colouring begins, as a host passes it beside the options."""

    reference: "Picture | None" = field(
        default=None,
        metadata=declare(
            "Reference",
            kinds.Picture(),
            "The finished picture to take the colours from, in any pose. Required.",
            common=True,
        ),
    )
    transparent: bool = field(
        default=False,
        metadata=declare(
            "Transparent",
            kinds.Switch(),
            "Clear the background around the figure.",
            common=True,
        ),
    )
