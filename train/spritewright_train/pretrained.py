"""Published networks, which serve losses and metrics only and never reach a shipped model.

Their users wire them by hand: timm imports torchvision, which fails to load unless it was built for
the very torch that is installed.
"""

from pathlib import Path

from spritewright.errors import SpritewrightError


def download(repository: str, needed_by: str, cure: str = "connect and try again") -> Path:
    """The weights of a Hugging Face model, fetched once."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, "model.safetensors"))
    except OSError as error:
        raise SpritewrightError(
            f"{needed_by} {repository}, which could not be downloaded; {cure}."
        ) from error
