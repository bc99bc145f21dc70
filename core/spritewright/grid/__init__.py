"""Where cells lie on a picture: axes, layout, samples, tiles, neighbours, and finding a grid."""
