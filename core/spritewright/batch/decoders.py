"""Keeps the decoders' own remarks out of a program's output."""

import logging
import warnings


def hush_decoders() -> None:
    logging.getLogger("psd_tools").setLevel(logging.CRITICAL)
    logging.getLogger("PIL").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", module=r"PIL\.|psd_tools\.")
