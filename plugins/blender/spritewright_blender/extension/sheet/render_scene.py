"""A scene of its own for the model: the user's engine, world and lights, but nothing else."""

import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

from ..changes import TemporaryChanges, assign
from ..snapshot import use_targa

NAME = "Spritewright Sheet"
_NORMAL_SAMPLES = 8
_SWITCHED_OFF = (
    "use_border",
    "use_compositing",
    "use_motion_blur",
    "use_multiview",
    "use_sequencer",
    "use_single_layer",
    "use_stamp",
)


class RenderScene:
    """The model turns and the lights do not, so every direction is lit from the same side."""

    def __init__(
        self, scene: Any, layer: str, parts: list[Any], lights: list[Any], changes: TemporaryChanges
    ) -> None:
        self._changes, self._layer, self._root = changes, layer, parts[0]
        data: Any = bpy.data
        model = self._own(data.collections, data.collections.new(NAME))
        for part in parts:
            model.objects.link(part)
        self._turntable = self._own(data.objects, data.objects.new(NAME, None))
        self._turntable.instance_type, self._turntable.instance_collection = "COLLECTION", model
        lens = self._own(data.cameras, data.cameras.new(NAME))
        lens.type, lens.sensor_fit = "ORTHO", "HORIZONTAL"
        self.camera = self._own(data.objects, data.objects.new(NAME, lens))
        self.scene = self._own(data.scenes, scene.copy())
        _clear(self.scene, layer)
        for thing in (self._turntable, self.camera, *lights):
            self.scene.collection.objects.link(thing)
        self.scene.camera = self.camera
        self.pivot: Any = Vector()

    def at(self, frame: int) -> Any:
        """The evaluated scene."""
        self.scene.frame_set(frame)
        return self.scene.view_layers[self._layer].depsgraph

    def take_pivot(self, frame: int) -> None:
        self.pivot = self._root.evaluated_get(self.at(frame)).matrix_world.translation.copy()

    def turn(self, angle: float) -> None:
        about = Matrix.Translation(self.pivot)
        self._turntable.matrix_world = about @ Matrix.Rotation(angle, 4, "Z") @ about.inverted()

    def for_normals(self) -> Any:
        """The same scene as it is framed now, showing the world's normals as (n + 1) / 2."""
        scene = self._own(bpy.data.scenes, self.scene.copy())
        # Only Cycles has the pass in every version, and it needs no graphics card.
        assign(scene.render, engine="CYCLES", use_compositing=True, use_freestyle=False)
        assign(scene.render, compositor_device="CPU")
        assign(scene.cycles, samples=_NORMAL_SAMPLES, use_denoising=False, max_bounces=0)
        assign(scene.view_settings, view_transform="Raw", look="None", exposure=0, gamma=1)
        assign(scene.view_settings, use_curve_mapping=False, use_white_balance=False)
        scene.view_layers[self._layer].use_pass_normal = True
        self._composite_normals(scene)
        return scene

    def _composite_normals(self, scene: Any) -> None:
        if bpy.app.version >= (5, 0):
            groups: Any = bpy.data.node_groups
            tree = self._own(groups, groups.new(NAME, "CompositorNodeTree"))
            tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
            scene.compositing_node_group, last = tree, "NodeGroupOutput"
        else:
            scene.use_nodes = True
            tree, last = scene.node_tree, "CompositorNodeComposite"
            tree.nodes.clear()
        passes, halfway = map(tree.nodes.new, ("CompositorNodeRLayers", "CompositorNodeAlphaOver"))
        passes.scene, passes.layer = scene, self._layer
        under, over = (socket for socket in halfway.inputs if socket.type == "RGBA")
        next(socket for socket in halfway.inputs if socket.type == "VALUE").default_value = 0.5
        over.default_value = (1, 1, 1, 1)
        tree.links.new(passes.outputs["Normal"], under)
        tree.links.new(halfway.outputs[0], tree.nodes.new(last).inputs[0])

    def _own(self, collection: Any, made: Any) -> Any:
        self._changes.callback(collection.remove, made)
        return made


def tilt(elevation: float) -> Any:
    """The rotation of a camera that looks north and down by so many degrees."""
    return Euler((math.radians(90 - elevation), 0, 0)).to_matrix()


def render(scene: Any, frame: int, path: Path) -> str:
    scene.frame_current, scene.render.filepath = frame, str(path)
    # The operator's own `scene` argument would render it at the frame of the user's scene.
    with bpy.context.temp_override(scene=scene):
        bpy.ops.render.render(write_still=True)
    return str(path)


def _clear(scene: Any, layer: str) -> None:
    """Leaves a copied scene its look, and nothing that would frame, time or dress the render."""
    scene.spritewright.enabled = False
    for members in (scene.collection.children, scene.collection.objects):
        for member in list(members):
            members.unlink(member)
    scene.animation_data_clear()
    scene.timeline_markers.clear()
    scene.background_set = None
    for each in scene.view_layers:
        each.use = each.name == layer
    use_targa(scene.render)
    for switch in _SWITCHED_OFF:
        setattr(scene.render, switch, False)
    assign(scene.render, film_transparent=True, dither_intensity=0, resolution_percentage=100)
    assign(scene.render, pixel_aspect_x=1, pixel_aspect_y=1, frame_map_old=100, frame_map_new=100)
