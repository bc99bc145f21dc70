"""Settings for a whole process, which suit the command and its helpers but not a caller's own."""

import os

_KEPT_BYTES = 6 * 2**20
"""Enough for a band of a PNG. More is no quicker, and each thread holds on to twice as much."""


def tune_process() -> None:
    """Call this before numpy is loaded."""
    # OpenBLAS's idle threads would spin for a tenth of a second, on cores that the decoder needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # glibc takes fresh pages from the system for each large block, until a larger one is freed.
    bytes(_KEPT_BYTES)
