"""Stills and animations: each frame is pixelized as it is rendered, and the shot at its end."""
