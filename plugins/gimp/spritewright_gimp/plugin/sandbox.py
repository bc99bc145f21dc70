"""Reaches the worker from inside GIMP's Flatpak."""

from dataclasses import replace
from pathlib import Path

from .client import Installation


def through_flatpak(
    installation: Installation, marker: Path = Path("/.flatpak-info")
) -> Installation:
    """Decided at each run, as a Flatpak and a native GIMP may share one profile."""
    if not marker.exists():
        return installation
    variables = [f"--env={name}={value}" for name, value in installation.environment.items()]
    spawn = ["flatpak-spawn", "--host", "--watch-bus", *variables]
    return replace(installation, command=[*spawn, *installation.command], environment={})
