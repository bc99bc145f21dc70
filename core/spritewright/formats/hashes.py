"""SHA-256 in hexadecimal. Ledgers and lock files store these, so they never change."""

import hashlib
from pathlib import Path


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sha256_of_file(path: str | Path) -> str:
    """Raises OSError. Memory does not grow with the file."""
    digest = hashlib.sha256()
    with open(path, "rb") as file:  # noqa: PTH123 - a Path for each file would slow a build
        while block := file.read(2**18):
            digest.update(block)
    return digest.hexdigest()
