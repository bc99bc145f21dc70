"""Godot 4's import settings."""

IMPORT_SETTINGS = b"""\
[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=false
process/fix_alpha_border=false
detect_3d/compress_to=0
"""
"""Lossless, with transparent pixels left as they are. Godot fills in the rest, and a uid."""
