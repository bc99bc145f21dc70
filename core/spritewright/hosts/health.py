"""`doctor`'s check of an installed plug-in."""

from pathlib import Path
from typing import Any

from spritewright.cli.findings import Finding
from spritewright.options import describe
from spritewright.worker.client import Installation, Worker, WorkerError


def check_plugin(host: str, folder: Path) -> Finding:
    """Starts the worker as the plug-in would. `folder` holds its `installation.json`."""
    try:
        installation = Installation.read(folder)
        with Worker(installation) as worker:
            list(worker.send("hello", {}).replies())
    except WorkerError as error:
        return Finding(host, f"{folder}: {error}", is_broken=True)
    if not _is_current(installation.options):
        return Finding(host, f"{folder} is out of date", installation.cure, is_broken=True)
    return Finding(host, f"plug-in {installation.version} in {folder}; its worker answers")


def _is_current(installed: dict[str, Any]) -> bool:
    """A command that was added since is of no concern to a plug-in that does not know it."""
    current = describe()
    known = installed.get("commands") or current["commands"]
    return installed == current | {
        "commands": {name: current["commands"].get(name) for name in known}
    }
