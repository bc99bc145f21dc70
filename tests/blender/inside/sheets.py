"""Sprite sheets in the background."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from play import FOLDER, changed, fresh, part, play, refusal, state

render_sheet = bpy.ops.spritewright.render_sheet


def toadstool(name, *actions):
    scene = fresh(name, example=True)
    scene.cycles.samples = 2
    sheet = scene.spritewright.sheet
    sheet.object, sheet.size, sheet.frame_step = bpy.data.objects["Toadstool"], (24, 32), 4
    for action in actions:
        sheet.actions.add().action = bpy.data.actions[action]
    scene.frame_set(3)
    return sheet


def cube(name):
    scene = fresh(name)
    sheet = scene.spritewright.sheet
    sheet.object, sheet.size, sheet.directions = bpy.data.objects["Cube"], (16, 16), "1"
    sheet.object.animation_data_clear()
    return sheet


def rigged():
    sheet = toadstool("rigged", "Walk", "Wave")
    sheet.directions, sheet.camera, sheet.normal_map = "4", "side", True
    sheet.actions[1].loop = False
    options = sheet.id_data.spritewright.options
    options.outline, options.trim = "outer", True  # A sheet frames its model by itself.
    track = sheet.object.animation_data.nla_tracks.new()
    track.strips.new("Wave", 1, bpy.data.actions["Wave"])
    sheet.id_data.frame_set(3)
    sheet.object.pose.bones["head"].rotation_euler.z = 0.5  # not keyed
    before = state()
    render_sheet()
    return {"changed": changed(before)}


def cameras():
    """A marker stands before the cube's face, which is toward +X."""
    for camera in ("side", "top-down", "isometric"):
        sheet = cube(camera)
        bpy.ops.mesh.primitive_cube_add(size=1, location=(2, 0, 0))
        bpy.context.object.parent = sheet.object
        sheet.camera, sheet.front, sheet.size = camera, "+X", (32, 32)
        sheet.directions = "16" if camera == "top-down" else "1"
        sheet.cells_per_unit, sheet.normal_map = 4, camera == "isometric"
        render_sheet()


def hidden_growth():
    """Neither the shader's displacement nor the modifier shows in the viewport."""
    sheet = cube("growth")
    sheet.size, sheet.camera = (32, 32), "side"
    row = sheet.object.modifiers.new("Row", "ARRAY")
    row.show_viewport, row.relative_offset_displace = False, (0, 0, 2)
    material = sheet.object.active_material
    material.displacement_method = "DISPLACEMENT"
    nodes = material.node_tree.nodes
    push = nodes.new("ShaderNodeDisplacement")
    push.inputs["Height"].default_value, push.inputs["Scale"].default_value = 1.5, 1
    material.node_tree.links.new(push.outputs[0], nodes["Material Output"].inputs["Displacement"])
    before = state()
    render_sheet()
    return {"changed": changed(before)}


def shape_keys():
    sheet = cube("keys")
    sheet.camera = "side"
    sheet.object.shape_key_add()
    tall = sheet.object.shape_key_add()
    for point in tall.data:
        point.co.z *= 2
    for frame in (1, 2):
        tall.value = frame - 1
        tall.keyframe_insert("value", frame=frame)
    sheet.actions.add().action = tall.id_data.animation_data.action
    tall.id_data.animation_data_clear()
    tall.value = 0.25
    render_sheet()
    return {"value": tall.value, "animated": bool(tall.id_data.animation_data)}


def mesh_of_a_rig():
    sheet = toadstool("mesh", "Walk")
    sheet.object = next(part for part in sheet.object.children if "arm.L" in part.vertex_groups)
    sheet.object.name, sheet.directions, sheet.camera = "Sleeve", "1", "side"
    before = state()
    render_sheet()
    return {"changed": changed(before)}


def text():
    sheet = cube("text")
    bpy.ops.object.text_add()
    sheet.object, sheet.camera, sheet.size = bpy.context.object, "top-down", (48, 16)
    sheet.object.name = "../a:b"
    render_sheet()


def errors():
    sheet = toadstool("errors", "Wave")
    sheet.directions, sheet.cells_per_unit = "1", 100
    before = state()
    found = {"too large": refusal(render_sheet)}
    sheet.cells_per_unit = 0

    def lose_worker(*_):
        part("connection").worker.close()
        command[0] = str(FOLDER / "gone")

    command = part("connection").installation.command
    python = command[0]
    bpy.app.handlers.render_post.append(lose_worker)
    found["worker lost"] = refusal(render_sheet)
    bpy.app.handlers.render_post.remove(lose_worker)
    command[0] = python
    found["changed"], found["wrote"] = changed(before), (FOLDER / "errors").exists()
    sheet.object = bpy.data.objects["Sun"]
    found["wrong action"] = refusal(render_sheet)
    sheet.actions.clear()
    found["no geometry"] = refusal(render_sheet)
    (FOLDER / "errors").mkdir()
    (FOLDER / "errors/Sun.png").write_text("hand-drawn")
    found["not ours"] = refusal(render_sheet)
    sheet.object = None
    return found | {"no object": refusal(render_sheet)}


def guide():
    scene = fresh("guide", example=True)
    scene.cycles.samples, scene.spritewright.sheet.frame_step = 1, 100
    page = (Path(__file__).parents[3] / "docs/blender.md").read_text("utf-8")
    exec(page.partition("```python no-run")[2].partition("```")[0], {})


play(guide, rigged, cameras, hidden_growth, shape_keys, mesh_of_a_rig, text, errors)
