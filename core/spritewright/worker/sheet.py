"""The `sheet` request: a model's rendered clips become a sprite sheet, and its descriptions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from spritewright.arrays import Rgba
from spritewright.atlas import Clip, aseprite_json, grid, sprite_frames
from spritewright.errors import SpritewrightError
from spritewright.formats.atomic import replacing, write_atomically
from spritewright.formats.read import read_image
from spritewright.formats.write import write_image
from spritewright.options import PixelizeOptions
from spritewright.pixelizer import Animator, Drawn, PixelArt, Pixelizer
from spritewright.worker.normals import normal_map
from spritewright.worker.outputs import Outputs, paths
from spritewright.worker.request import Request


def sheet(request: Request) -> None:
    """Writes `outputs`. If a frame reaches its border, it writes nothing and replies `clipped`."""
    fields = request.fields
    # The host has framed the model, and its pivot counts in that frame.
    options = PixelizeOptions.parse(request.options | {"trim": False})
    animator = Animator(Pixelizer(options))
    drawn = list(_draw_clips(request, animator))
    if _is_clipped(drawn):
        return request.reply(clipped=True)
    finished = [list(arts) for arts in animator.complete(*drawn)]
    clips = [
        _to_clip(clip, arts, options) for clip, arts in zip(fields["clips"], finished, strict=True)
    ]
    atlas = grid(clips, pivot=tuple(fields["pivot"]))
    sprites = [sprite for clip in clips for sprite in clip.frames]
    files, outputs = (
        {kind: Path(name) for kind, name in fields["outputs"].items()},
        Outputs(request),
    )
    normals = atlas.paint(_normal_maps(fields, sprites)) if "normals" in files else None
    request.progress(1)  # The last chance to cancel: the files belong together.
    outputs.write(files["sheet"], write_image, atlas.paint(sprites), finished[0][0].palette)
    for kind, describe in (("json", aseprite_json), ("godot", sprite_frames)):
        outputs.write(files[kind], write_atomically, describe(atlas, files["sheet"].name).encode())
    if normals is not None:
        outputs.write(files["normals"], _write_true_color, normals)
    return request.reply(clipped=False, kept=outputs.kept)


def _draw_clips(request: Request, animator: Animator) -> Iterator[list[Drawn]]:
    clips = request.fields["clips"]
    for done, clip in enumerate(clips):
        request.progress(done / len(clips))
        yield [animator.draw(read_image(path)) for path in paths(clip["frames"])]


def _is_clipped(drawn: Sequence[Sequence[Drawn]]) -> bool:
    covered = np.logical_or.reduce(
        [picture.frames[0].peak_alpha > 0 for pictures in drawn for picture in pictures]
    )
    if not covered.any():
        raise SpritewrightError("Every frame is empty: check that the model shows in renders.")
    return bool(covered[[0, -1]].any() or covered[:, [0, -1]].any())


def _to_clip(clip: dict[str, Any], arts: Sequence[PixelArt], options: PixelizeOptions) -> Clip:
    frames = [art.pixels for art in arts]
    if options.outline == "outer":
        frames = [frame[1:-1, 1:-1] for frame in frames]  # The render left room for the line.
    return Clip(clip["name"], frames, [clip["seconds"]] * len(frames), clip["loop"])


def _normal_maps(fields: dict[str, Any], sprites: Sequence[Rgba]) -> Iterator[Rgba]:
    to_camera = np.array(fields["to_camera"], np.float32)
    renders = (read_image(Path(name)) for clip in fields["clips"] for name in clip["normals"])
    for render, sprite in zip(renders, sprites, strict=True):
        yield normal_map(render, to_camera, sprite)


def _write_true_color(path: Path, pixels: Rgba) -> None:
    """An indexed file would turn the clear cells black, which is no normal."""
    with replacing(path) as draft:
        Image.fromarray(pixels).save(draft, "PNG")
