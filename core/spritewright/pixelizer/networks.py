"""Finds `pixelize`'s two networks. The `model` option may name either."""

from spritewright.models.runtime import GPU_CELLS, Model, load_model, task_of
from spritewright.options import PixelizeOptions

_CHOOSER = "simplify"


def load_pixelizer(options: PixelizeOptions, cells: int) -> Model:
    """For a job of that many `cells`, in all its frames."""
    folder = None if _names_chooser(options) else options.model_folder
    return load_model("pixelize", folder, options.device, cells)


def load_chooser(options: PixelizeOptions, drawn_on: str) -> Model:
    """Under `auto`, it takes the GPU if the first network did."""
    folder = options.model_folder if _names_chooser(options) else None
    return load_model(_CHOOSER, folder, options.device, GPU_CELLS * (drawn_on == "cuda"))


def _names_chooser(options: PixelizeOptions) -> bool:
    folder = options.model_folder
    return folder is not None and task_of(folder) == _CHOOSER
