"""From a picture to line art, and from line art to a picture like a reference."""
