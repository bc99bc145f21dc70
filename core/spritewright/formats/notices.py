"""Tells of a part of a file that its result cannot hold."""

import logging
from pathlib import Path


def warn(path: Path, cause: str) -> None:
    logging.getLogger(__name__).warning("Warning: %s: %s", path, cause)
