"""Clears a plain backdrop. It loads SciPy, so import it only once `background` is not keep."""

from spritewright.background.remover import BackgroundRemover, clear_background

__all__ = ["BackgroundRemover", "clear_background"]
