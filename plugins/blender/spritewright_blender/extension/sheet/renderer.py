"""Renders a model's frames, and has the worker make the sheet of them."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ..changes import TemporaryChanges
from ..connection import Steps, ask_worker
from ..controls import absolute
from ..failures import Refusal, kept_files_message
from ..settings import request_fields
from . import framing, model, views
from .actions import BoundAction, bind_action, suspend_animation
from .render_scene import RenderScene, render, tilt

_MAX_CELLS = 2**26
_SET_BY_THE_SHEET = ("cell", "size", "scale", "wrap", "trim", "anchor", "fit")
_WIDER = (0, 0.06, 0.14, 0.26)
"""Shares of the sprite to leave clear, in turn, if more renders than was measured."""


def making_sheet(scene: Any, view_layer: Any) -> Steps[dict[str, Any]]:
    sheet = scene.spritewright.sheet
    if sheet.object is None:
        raise Refusal("Choose the object to make a sheet of.")
    fields = request_fields(scene, _SET_BY_THE_SHEET)
    fields["options"]["cell"] = framing.CELL
    outputs = _outputs(sheet)
    ahead = yield from ask_worker("Starting", "check", outputs=list(outputs.values()), **fields)
    if ahead["kept"]:
        raise Refusal(kept_files_message(ahead["kept"]))
    with TemporaryChanges() as changes:
        renderer = _SheetRenderer(scene, view_layer, changes)
        yield from renderer.measure()
        for share in _WIDER:
            margin = 1 + (fields["options"]["outline"] == "outer") + share * min(sheet.size)
            rendered = yield from renderer.render(margin)
            reply = yield from ask_worker(
                "Pixelizing", "sheet", outputs=outputs, **fields, **rendered
            )
            if not reply["clipped"]:
                return reply | {"done": f"Wrote {outputs['sheet']}"}
    raise Refusal("Something in the model reaches far past its geometry: hide it from renders.")


def _outputs(sheet: Any) -> dict[str, str]:
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.', "_", sheet.object.name)
    endings = {"sheet": ".png", "json": ".json", "godot": ".tres"}
    endings |= {"normals": "_normal.png"} if sheet.normal_map else {}
    if not sheet.folder.strip() or (sheet.folder.startswith("//") and not bpy.data.filepath):
        raise Refusal("Choose a folder for the sheet, or save the .blend so that // has a meaning.")
    return {kind: str(absolute(sheet.folder) / (name + end)) for kind, end in endings.items()}


class _SheetRenderer:
    def __init__(self, scene: Any, view_layer: Any, changes: TemporaryChanges) -> None:
        self._sheet = sheet = scene.spritewright.sheet
        self._seconds = sheet.frame_step * scene.render.fps_base / scene.render.fps
        rendered = model.rendered_objects(view_layer)
        parts = model.parts_of(sheet.object, rendered)
        self._actions = _actions(scene, parts)
        camera = views.CAMERAS[sheet.camera]
        self._turns = views.turns(camera, int(sheet.directions), sheet.front)
        self._count = sum(len(action.frames) for action in self._actions) * len(self._turns)
        if self._count * sheet.size[0] * sheet.size[1] > _MAX_CELLS:
            raise Refusal(
                f"{self._count} frames of that size pass the limit of {_MAX_CELLS:,} cells: "
                "raise Frame Step, or choose fewer actions or directions."
            )
        self._tilt = tilt(camera.elevation)
        self._extent = framing.Extent(self._tilt, self._turns.values())
        self._folder = Path(changes.enter_context(TemporaryDirectory()))
        suspend_animation(self._actions, view_layer, changes)
        model.show_as_rendered(parts, changes)
        lights = [thing for thing in rendered - set(parts) if thing.type == "LIGHT"]
        self._render_scene = RenderScene(scene, view_layer.name, parts, lights, changes)

    def measure(self) -> Steps[None]:
        with self._actions[0].playing():
            self._render_scene.take_pivot(self._actions[0].frames[0])
        for action in self._actions:
            with action.playing():
                for frame in action.frames:
                    self._extent.include(self._render_scene.at(frame), self._render_scene.pivot)
                    yield f"Measuring {action.name}"

    def render(self, margin: float) -> Steps[dict[str, Any]]:
        """Ends with the `sheet` request's fields."""
        sheet, render_scene = self._sheet, self._render_scene
        framed = framing.frame(self._extent, tuple(sheet.size), margin, sheet.cells_per_unit)
        framing.aim(render_scene, self._tilt, self._extent, framed)
        scenes = {"frames": render_scene.scene}
        scenes |= {"normals": render_scene.for_normals()} if sheet.normal_map else {}
        clips, done = [], 0
        for action in self._actions:
            with action.playing():
                for direction, angle in self._turns.items():
                    render_scene.turn(angle)
                    name = f"{action.name}_{direction}"
                    files: dict[str, Any] = {kind: [] for kind in scenes}
                    for frame in action.frames:
                        yield f"Rendering {name}, frame {(done := done + 1)} of {self._count}"
                        for kind, scene in scenes.items():
                            path = self._folder / f"{kind}{done}.tga"
                            files[kind].append(render(scene, frame, path))
                    clips.append(
                        files | {"name": name, "seconds": self._seconds, "loop": action.loop}
                    )
        to_camera = [list(row) for row in self._tilt.transposed()]
        return {"clips": clips, "pivot": framed.pivot, "to_camera": to_camera}


def _actions(scene: Any, parts: list[Any]) -> list[BoundAction]:
    sheet, now = scene.spritewright.sheet, scene.frame_current
    chosen = {entry.action: entry.loop for entry in sheet.actions if entry.action}
    bound = [bind_action(action, loop, sheet.frame_step, parts) for action, loop in chosen.items()]
    return bound or [BoundAction("pose", range(now, now + 1))]
