"""Sprite sheets: a model is posed and turned in a scene of its own, before a fixed camera."""
