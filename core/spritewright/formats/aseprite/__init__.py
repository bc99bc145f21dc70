"""Aseprite's own files, after `docs/ase-file-specs.md` in its repository."""
