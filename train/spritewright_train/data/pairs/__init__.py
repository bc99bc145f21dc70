"""Scenes drawn both smooth and as pixel art, from which the compact I2PNet learns."""
