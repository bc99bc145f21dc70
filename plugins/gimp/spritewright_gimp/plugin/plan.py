"""Decides what a filter reads and what it asks of the worker. It changes nothing."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

from . import palettes, reference
from .area import Area, canvas, selected
from .arguments import NEW_IMAGE, REPLACE, Settings
from .client import Job, Message, Picture, Source, Worker
from .libraries import Gimp
from .reading import Reader, all_masks


class Refusal(Exception):
    """The filter cannot run on these layers. The message says what to do."""


@dataclass(frozen=True)
class Result:
    drawable: Any
    picture: Picture
    area: Area
    """Where it lies: on the drawable's image, or on a new one."""


@dataclass(frozen=True)
class Task:
    """One request: a drawable, an animation's frames or a figure's poses, each with its area."""

    settings: Settings
    drawables: list[Any]
    areas: list[Area]

    def send(self, worker: Worker, remember: bool) -> Job:
        in_place = self.settings.output != NEW_IMAGE
        fields = {"options": self._options(in_place), "in_place": in_place, "remember": remember}
        readers: list[Source] = [
            Reader(each, area, None if in_place else all_masks(each))
            for each, area in zip(self.drawables, self.areas, strict=True)
        ]
        if self.settings.reference:
            readers.append(reference.source(self.settings.reference))
        return worker.send(self.settings.command, fields, readers)

    def result(self, drawable: Any, reply: Message) -> Result:
        picture, (left, top) = reply.picture, reply.fields.get("offset", (0, 0))
        area = self.areas[self.drawables.index(drawable)]
        x, y = (0, 0) if self.settings.output == NEW_IMAGE else (area.x + left, area.y + top)
        return Result(drawable, picture, Area(x, y, picture.width, picture.height))

    def _options(self, in_place: bool) -> dict[str, Any]:
        options, drawable = dict(self.settings.options), self.drawables[0]
        if self.settings.command not in ("pixelize", "snap"):
            return options
        if self.settings.command == "pixelize":  # The image's corner, so that layers line up.
            options["origin"] = [-self.areas[0].x, -self.areas[0].y]
        if in_place:
            options["scale"] = "source"
        if "palette" in options:
            options["palette"] = palettes.look_up(options["palette"])
        elif in_place and drawable.is_indexed() and not options.keys() & {"colors", "like"}:
            options["palette"] = palettes.swatches(drawable.get_image().get_palette())
        return options


def plan(image: Any, drawables: list[Any], settings: Settings) -> list[Task]:
    """The tasks, from the bottom layer up."""
    if not drawables:
        raise Refusal("Select a layer first.")
    if not all(each.is_valid() and each.get_image().is_valid() for each in drawables):
        raise Refusal("The layer is gone: close this dialog, and select another.")
    if settings.needs_color and not (settings.reference and settings.reference.is_valid()):
        raise Refusal("There is no reference: open the finished picture, then run this again.")
    are_poses = "together" in settings.options
    if (settings.is_animation or are_poses) and len(drawables) == 1 and drawables[0].is_layer():
        group = drawables[0].get_parent()
        drawables = group.get_children() if group else image.get_layers()
    bounds = selected(image)
    ordered = sorted(drawables, key=lambda each: _depths(image, each), reverse=True)
    parts = [(each, Area.of(each) & (bounds or Area.of(each))) for each in ordered]
    parts = [(drawable, area) for drawable, area in parts if not area.is_empty]
    if not parts:
        raise Refusal("The selection does not touch the layer: move it, or select none.")
    for drawable, _ in parts:
        _check(drawable, settings.output)
    if settings.outlined_cell and settings.output != NEW_IMAGE and not bounds:
        # An outline beside a partial cell, at the layer's edge, would be off the grid.
        cell, room = settings.outlined_cell, canvas(image)
        parts = [(each, area.in_whole_cells(cell) & (room | area)) for each, area in parts]
    whole = reduce(Area.__or__, (area for _, area in parts))
    if settings.is_animation or are_poses:
        areas = [area if are_poses else whole for _, area in parts]
        return [Task(settings, [drawable for drawable, _ in parts], areas)]
    is_shared = settings.output == NEW_IMAGE
    return [Task(settings, [drawable], [whole if is_shared else area]) for drawable, area in parts]


def _depths(image: Any, item: Any) -> list[int]:
    """Its position from the top, after that of each group around it."""
    if item is None or item.is_layer_mask() or item.is_selection():
        return []
    return [*_depths(image, item.get_parent()), image.get_item_position(item)]


def _check(drawable: Any, output: str) -> None:
    name = f'"{drawable.get_name()}"'
    if output == REPLACE and drawable.is_group():
        raise Refusal(f"{name} is a group: select its layers, or make the result a new layer.")
    if output == REPLACE and _is_locked(drawable):
        raise Refusal(f"The pixels of {name} are locked: unlock them, or make a new layer.")
    if output not in (REPLACE, NEW_IMAGE) and drawable.get_image().get_floating_sel():
        raise Refusal("Anchor the floating selection first, or make it a layer.")


def _is_locked(item: Any) -> bool:
    if item is None:
        return False
    owner = Gimp.Layer.from_mask(item) if item.is_layer_mask() else item.get_parent()
    return item.get_lock_content() or _is_locked(owner)
