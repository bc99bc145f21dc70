"""Which of a scene's objects make up a model, and which light it."""

from collections.abc import Iterator
from typing import Any

from ..changes import TemporaryChanges


def rendered_objects(view_layer: Any) -> set[Any]:
    return {thing for thing in _within(view_layer.layer_collection) if not thing.hide_render}


def parts_of(root: Any, rendered: set[Any]) -> list[Any]:
    """`root` first, then its children and the meshes that it deforms, if they show in renders."""
    family = {root, *root.children_recursive}
    for thing in rendered:
        if any(step.type == "ARMATURE" and step.object in family for step in thing.modifiers):
            family |= {thing, *thing.children_recursive}
    return [root, *sorted(family & rendered - {root}, key=lambda thing: thing.name)]


def show_as_rendered(parts: list[Any], changes: TemporaryChanges) -> None:
    """Geometry can be measured only as the viewport has it."""
    for part in parts:
        changes.set(part, hide_viewport=False)
        for modifier in part.modifiers:
            changes.set(modifier, show_viewport=modifier.show_render)


def _within(layer: Any) -> Iterator[Any]:
    if not layer.exclude and not layer.collection.hide_render:
        yield from layer.collection.objects
        for child in layer.children:
            yield from _within(child)
