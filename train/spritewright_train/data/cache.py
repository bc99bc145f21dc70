"""Arrays that cost more to make than to train on, kept on disk between runs."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm


def cached(
    folder: str, name: str, key: object, count: int, make: Callable[[], Iterable[NDArray[Any]]]
) -> Any:
    """The `count` like arrays of `make`, stacked, and mapped from the file that `key` names."""
    path = Path(folder) / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        for index, array in enumerate(tqdm(make(), name, count, disable=None)):
            if index == 0:
                stack = np.lib.format.open_memmap(
                    unfinished, "w+", array.dtype, (count, *array.shape)
                )
            stack[index] = array
        stack.flush()
        unfinished.replace(path)
    return np.load(path, mmap_mode="r")
