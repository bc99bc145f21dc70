"""Unity's .meta files."""

from spritewright_pipeline.engines.unity_pivots import CUSTOM
from spritewright_pipeline.names import composed
from spritewright_pipeline.state.fingerprints import digest_of

_TEXTURE = """\
TextureImporter:
  serializedVersion: 11
  mipmaps:
    enableMipMap: 0
    sRGBTexture: 1
  maxTextureSize: 16384
  textureSettings:
    serializedVersion: 2
    filterMode: 0
    aniso: 1
    mipBias: 0
    wrapU: 1
    wrapV: 1
    wrapW: 1
  nPOTScale: 0
  spriteMode: {mode}
  spriteExtrude: 1
  spriteMeshType: 0
  alignment: {alignment}
  spritePivot: {{x: {x:g}, y: {y:g}}}
  spritePixelsToUnits: {pixels_per_unit}
  alphaUsage: 1
  alphaIsTransparency: 1
  textureType: 8
  textureShape: 1
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: 16384
    textureFormat: -1
    textureCompression: 0
  spriteSheet:
    serializedVersion: 2
    sprites: []
"""
_TEXT = "TextScriptImporter:\n  externalObjects: {}\n"


def new_meta(
    name: str,
    pixels_per_unit: int,
    is_sheet: bool,
    anchor: tuple[float, float] | None,
    taken: set[str],
) -> bytes:
    """The guid comes from `name`, so clones agree, unless a renamed sprite took that one along."""
    guid = digest_of(composed(name))
    while guid in taken:
        guid = digest_of(guid)
    x, y = anchor or (0.5, 0.5)
    pivot = {"alignment": CUSTOM if anchor else 0, "x": x, "y": 1 - y}  # Unity counts upward.
    texture = _TEXTURE.format(pixels_per_unit=pixels_per_unit, mode=2 if is_sheet else 1, **pivot)
    importer = texture if name.endswith(".png.meta") else _TEXT
    return f"fileFormatVersion: 2\nguid: {guid}\n{importer}".encode()
