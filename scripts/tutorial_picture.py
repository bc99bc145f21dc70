"""Follows docs/tutorial.md, and has Godot render docs/pictures/tutorial.png.

Usage: python -m scripts.tutorial_picture
Needs `scripts/install-godot`, and adds a virtual screen to its root.
"""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from tests.test_docs import ROOT, follow

_SCREEN = ["xvfb", "xauth", "libgl1", "libgl1-mesa-dri", "libglx-mesa0", "libxkbcommon0"]
_SCREEN += ["libxcursor1", "libxinerama1", "libxi6", "libxrandr2"]


def main() -> None:
    subprocess.run([ROOT / "scripts/debian-root", "forky", *_SCREEN], check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        follow(ROOT / "docs/tutorial.md", folder)
        godot = [ROOT / "scripts/in-root", "forky", "xvfb-run", "-a", "godot"]
        godot += ["--path", folder / "meadow"]
        subprocess.run([*godot, "--headless", "--import"], check=True)
        movie = ["--write-movie", folder / "frame.png", "--fixed-fps", "30", "--quit-after", "3"]
        subprocess.run([*godot, *movie], check=True)
        with Image.open(max(folder.glob("frame*.png"))) as frame:
            picture = frame.convert("RGB").resize((768, 432), Image.Resampling.NEAREST)
    picture.save(ROOT / "docs/pictures/tutorial.png", optimize=True)


if __name__ == "__main__":
    main()
