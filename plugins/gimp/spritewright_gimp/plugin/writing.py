"""Puts finished results into the image, as one undo step, or into a new image."""

from typing import Any

from .area import Area, canvas, selected
from .arguments import NEW_IMAGE, NEW_LAYER, REPLACE, Settings
from .buffers import buffer_of, copy
from .libraries import Gimp
from .plan import Result


def write(image: Any, results: list[Result], settings: Settings) -> Any:
    """Returns the image that holds the results."""
    if settings.output == NEW_IMAGE:
        return _new_image(results)
    image.undo_group_start()
    try:
        if turns_rgb(image, settings):
            image.convert_rgb()
        if settings.output == REPLACE:
            for result in results:
                if gains_alpha(result.drawable, settings):
                    result.drawable.add_alpha()
                _replace(result)
        else:
            image.set_selected_layers([_new_layer(image, result) for result in results])
    finally:
        image.undo_group_end()
    return image


def turns_rgb(image: Any, settings: Settings) -> bool:
    """Scans and line art are often grey or indexed, which leaves no room for colour."""
    is_in_place = settings.output != NEW_IMAGE
    return settings.needs_color and is_in_place and image.get_base_type() != Gimp.ImageBaseType.RGB


def gains_alpha(drawable: Any, settings: Settings) -> bool:
    return settings.needs_alpha and drawable.is_layer() and not drawable.has_alpha()


def reach(result: Result, output: str) -> Area:
    """The drawable's area afterwards: it grows to hold its result, as far as the canvas."""
    drawable, own = result.drawable, Area.of(result.drawable)
    if not drawable.is_layer() or not drawable.has_alpha() or drawable.is_floating_sel():
        return own
    if output == REPLACE and (drawable.get_lock_alpha() or drawable.get_lock_position()):
        return own
    image = drawable.get_image()
    added = result.area & (selected(image) or canvas(image))
    return own if added.is_empty else own | added


def _replace(result: Result) -> None:
    _resize(result.drawable, reach(result, REPLACE))
    _paint(result.drawable, result)


def _new_layer(image: Any, result: Result) -> Any:
    source, own = result.drawable, Area.of(result.drawable)
    layer = _clear_layer(image, f"{source.get_name()} (Spritewright)", own)
    if source.is_layer():
        image.insert_layer(layer, source.get_parent(), image.get_item_position(source))
        _blend_like(source, layer)
        _copy_mask(source, layer)
    else:
        image.insert_layer(layer, None, 0)
    _resize(layer, reach(result, NEW_LAYER))
    _paint(layer, result)
    return layer


def _new_image(results: list[Result]) -> Any:
    width, height = max(r.area.width for r in results), max(r.area.height for r in results)
    image = Gimp.Image.new(width, height, Gimp.ImageBaseType.RGB)
    image.undo_disable()
    for result in results:
        # The name stays, as it holds a frame's duration.
        layer = _clear_layer(image, result.drawable.get_name(), result.area)
        image.insert_layer(layer, None, 0)
        if result.drawable.is_layer():
            _blend_like(result.drawable, layer)
        _paint(layer, result)
    image.undo_enable()
    return image


def _clear_layer(image: Any, name: str, area: Area) -> Any:
    with_alpha = {
        Gimp.ImageBaseType.RGB: Gimp.ImageType.RGBA_IMAGE,
        Gimp.ImageBaseType.GRAY: Gimp.ImageType.GRAYA_IMAGE,
        Gimp.ImageBaseType.INDEXED: Gimp.ImageType.INDEXEDA_IMAGE,
    }[image.get_base_type()]
    mode = image.get_default_new_layer_mode()
    layer = Gimp.Layer.new(image, name, area.width, area.height, with_alpha, 100, mode)
    layer.set_offsets(area.x, area.y)
    return layer


def _blend_like(source: Any, layer: Any) -> None:
    layer.set_opacity(source.get_opacity())
    if source.get_mode() != Gimp.LayerMode.PASS_THROUGH:  # which only a group can have
        layer.set_mode(source.get_mode())


def _copy_mask(source: Any, layer: Any) -> None:
    if original := source.get_mask():
        mask = layer.create_mask(Gimp.AddMaskType.WHITE)
        whole, buffer = Area.of(source), mask.get_buffer()
        copy(original.get_buffer(), whole.rectangle(whole), buffer, whole.rectangle(whole))
        buffer.flush()
        layer.add_mask(mask)
        layer.set_apply_mask(source.get_apply_mask())
        layer.set_edit_mask(False)


def _resize(layer: Any, area: Area) -> None:
    if (own := Area.of(layer)) != area:
        layer.resize(area.width, area.height, own.x - area.x, own.y - area.y)


def _paint(drawable: Any, result: Result) -> None:
    """GIMP merges the shadow through the selection, under the alpha lock, and records the undo."""
    own, shadow = Area.of(drawable), drawable.get_shadow_buffer()
    part = result.area & own  # To write past a drawable's edge is fatal.
    if part != own:
        copy(drawable.get_buffer(), own.rectangle(own), shadow, own.rectangle(own))
    pixels = buffer_of(result.picture.pixels, result.area)
    copy(pixels, part.rectangle(), shadow, part.rectangle(own))
    shadow.flush()
    drawable.merge_shadow(True)
    drawable.free_shadow()
    drawable.update(0, 0, own.width, own.height)
