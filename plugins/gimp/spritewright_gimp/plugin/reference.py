"""The finished picture that a sketch takes its colours from: a layer, or all that an image shows.

GIMP saves no image or layer among a filter's last values, so the choice is kept here.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from gi.repository import GObject

from .area import Area, canvas
from .client import Picture, Source
from .libraries import Gimp
from .reading import Reader, layer_masks

LAYER, IMAGE = "reference", "reference-image"

_PARASITE = "spritewright-reference"
_UNTIL_GIMP_QUITS = 0  # as do the numbers of images and layers


def register(procedure: Any, label: str, words: str) -> None:
    rest = True, GObject.ParamFlags.READWRITE
    procedure.add_drawable_argument(LAYER, label, words, *rest)
    whole = f"All that this image shows, if {LAYER} is not set."
    procedure.add_image_argument(IMAGE, "Reference image", whole, *rest)


def chosen(config: Any) -> Any:
    return config.get_property(LAYER) or config.get_property(IMAGE)


def choose(config: Any, reference: Any) -> None:
    is_image = isinstance(reference, Gimp.Image)
    with config.freeze_notify():
        config.set_property(LAYER, None if is_image else reference)
        config.set_property(IMAGE, reference if is_image else None)


def candidates() -> Iterator[tuple[Any, int]]:
    """Each open image and then its layers, with how deep each lies."""
    for image in Gimp.get_images():
        yield image, 0
        yield from _layers(image.get_layers(), 1)


def key_of(reference: Any) -> str:
    return f"{'image' if isinstance(reference, Gimp.Image) else 'layer'} {reference.get_id()}"


def name_of(reference: Any) -> str:
    """An image has its number, as in its window's title: several may be untitled."""
    number = f"-{reference.get_id()}" if isinstance(reference, Gimp.Image) else ""
    return f"{reference.get_name()}{number}"


def store_choice(config: Any) -> None:
    """Moves the choice out of the settings, or GIMP would complain that it cannot save them."""
    key = list(key_of(chosen(config)).encode())
    Gimp.attach_parasite(Gimp.Parasite.new(_PARASITE, _UNTIL_GIMP_QUITS, key))
    choose(config, None)


def last_used() -> Any:
    """None if it has been closed or deleted since."""
    if _PARASITE not in Gimp.get_parasite_list():
        return None
    key = bytes(Gimp.get_parasite(_PARASITE).get_data()).decode()
    return next((each for each, _ in candidates() if key_of(each) == key), None)


def likeliest(image: Any, sketches: list[Any]) -> Any:
    """The image that was opened last, or else this one's lowest other layer."""
    layers = [layer for layer in reversed(image.get_layers()) if layer not in sketches]
    return next((each for each in (*Gimp.get_images(), *layers) if each != image), None)


def source(reference: Any) -> Source:
    """The selection is the sketch's, and plays no part."""
    if isinstance(reference, Gimp.Image):
        return partial(_read_visible, reference)
    return Reader(reference, Area.of(reference), layer_masks(reference))


def _layers(layers: list[Any], depth: int) -> Iterator[tuple[Any, int]]:
    for layer in layers:
        yield layer, depth
        yield from _layers(layer.get_children() if layer.is_group() else [], depth + 1)


def _read_visible(image: Any) -> Picture:
    """In one go, as a preview that is dropped half way would leave the merged layer behind."""
    merged = Gimp.Layer.new_from_visible(image, image, "Reference")
    try:
        read = Reader(merged, canvas(image))
        while (picture := read()) is None:
            continue
        return picture
    finally:
        merged.delete()
