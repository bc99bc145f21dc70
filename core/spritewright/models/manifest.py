"""A model is a folder: an ONNX network, and a manifest that says how to run it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from spritewright.errors import ModelError

FORMAT = 2
MANIFEST = "manifest.json"
NETWORK = "network.onnx"
INT8_NETWORK = "network-int8.onnx"
SHIPPED = Path(__file__).parent / "shipped"

_CURE = "export the model again, or reinstall Spritewright if it is a built-in one"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """docs/models.md describes each field."""

    task: str
    preset: str
    input: str
    output: str
    alpha: bool
    tileable: bool
    halo: int
    max_pixels: int | None = None
    codes: dict[str, list[float]] = field(default_factory=dict)
    sha256: str = ""
    int8_sha256: str | None = None
    licence: str = "MIT"
    recipe: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("format") > FORMAT:
                raise ModelError(
                    f"{folder}: a newer Spritewright made this model; upgrade to use it"
                )
            manifest = cls(**fields)
            manifest._check()
        except OSError as error:
            raise ModelError(
                f"{folder}: not a model folder ({MANIFEST}: {error.strerror});"
                " name a folder that `spritewright-train export` wrote"
            ) from error
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise ModelError(f"{path} is damaged ({error}); {_CURE}") from error
        return manifest

    def to_json(self) -> str:
        """One field to a line, which keeps the long codes out of the way."""
        fields = {"format": FORMAT, **asdict(self)}
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def read_networks(self, folder: Path) -> tuple[bytes, bytes]:
        """The network that this manifest was written for, and the form of it that a CPU runs."""
        network = _read(folder / NETWORK, self.sha256)
        if self.int8_sha256 is None:
            return network, network
        return network, _read(folder / INT8_NETWORK, self.int8_sha256)

    def code_name(self, cell: float) -> str | None:
        """Which cell-size code is nearest to `cell`, if the network takes one."""
        return min(self.codes, key=lambda name: abs(int(name) - cell), default=None)

    def _check(self) -> None:
        if not isinstance(self.halo, int) or self.halo < 0:
            raise ValueError("halo is not a whole number")
        if not isinstance(self.max_pixels, int | None):
            raise ValueError("max_pixels is not a whole number")
        for name, code in self.codes.items():
            if not name.isdigit() or not all(isinstance(value, float | int) for value in code):
                raise ValueError(f"code {name} is not a list of numbers for a cell size")


def _read(path: Path, sha256: str) -> bytes:
    try:
        network = path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}; {_CURE}") from error
    if hashlib.sha256(network).hexdigest() != sha256:
        raise ModelError(f"{path} is damaged (its SHA-256 is not the manifest's); {_CURE}")
    return network
