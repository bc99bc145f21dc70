"""Arrays that cost more to make than to train on, kept on disk between runs."""

import hashlib
import os
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm


def cached(
    folder: str, name: str, key: object, count: int, make: Callable[[], Iterable[NDArray[Any]]]
) -> Any:
    """The `count` like arrays of `make`, stacked, and mapped from the file that `key` names."""
    digest = hashlib.sha256(repr((version("spritewright"), key)).encode()).hexdigest()
    path = Path(folder) / f"{name}-{digest[:12]}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}.part")
        for index, array in enumerate(tqdm(make(), name, count, disable=None)):
            if index == 0:
                stack = np.lib.format.open_memmap(
                    unfinished, "w+", array.dtype, (count, *array.shape)
                )
            stack[index] = array
        stack.flush()
        unfinished.replace(path)
    return np.load(path, mmap_mode="r")
