"""The sprite sheet's buttons."""

from typing import Any

import bpy

from ..connection import Steps
from ..stepped import Stepped


class RenderSheet(Stepped):
    bl_idname = "spritewright.render_sheet"
    bl_label = "Render Sprite Sheet"
    bl_description = "Render the object's actions in each direction, as a sheet of pixel art"

    def steps(self, context: Any) -> Steps[dict[str, Any]]:
        from .renderer import making_sheet  # It loads numpy, which a plain render has no use for.

        return making_sheet(context.scene, context.view_layer)


class AddAction(bpy.types.Operator):
    bl_idname = "spritewright.add_action"
    bl_label = "Add Action"
    bl_description = "Put one more animation on the sheet. With none, it shows the present pose"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    def execute(self, context: Any) -> Any:
        sheet = context.scene.spritewright.sheet
        listed = [entry.action for entry in sheet.actions]
        own = getattr(getattr(sheet.object, "animation_data", None), "action", None)
        unlisted = (each for each in (own, *bpy.data.actions) if each and each not in listed)
        sheet.actions.add().action = next(unlisted, None)
        return {"FINISHED"}


class RemoveAction(bpy.types.Operator):
    bl_idname = "spritewright.remove_action"
    bl_label = "Remove Action"
    bl_description = "Leave this animation off the sheet"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012
    index: bpy.props.IntProperty()  # type: ignore[valid-type]

    def execute(self, context: Any) -> Any:
        context.scene.spritewright.sheet.actions.remove(self.index)
        return {"FINISHED"}


CLASSES = (RenderSheet, AddAction, RemoveAction)
