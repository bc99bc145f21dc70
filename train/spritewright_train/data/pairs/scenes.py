"""Random vector scenes, made of the things that illustrations are made of."""

from collections.abc import Callable

import numpy as np

from spritewright_train.data.pairs.artist import THICKEST_LINE, Artist
from spritewright_train.data.pairs.shapes import (
    Fill,
    Shape,
    Simplified,
    Stroke,
    Texture,
    beside,
    flat,
    ribbon,
)


def _blob(artist: Artist) -> list[Shape]:
    wobble = artist.rng.choice([0, 0.2, 0.45])
    return artist.body(artist.oval(artist.place(), artist.size(2, 13), wobble))


def _polygon(artist: Artist) -> list[Shape]:
    if artist.chance(0.55):
        width, height = artist.size(1.2, 14), artist.size(1.2, 14)
        corners = width * np.array([-1, 1, 1, -1]) + 1j * height * np.array([-1, -1, 1, 1])
    else:
        count = artist.rng.integers(3, 10)
        turn = (np.arange(count) + artist.rng.uniform(-0.3, 0.3, count)) * 2 * np.pi / count
        corners = np.exp(1j * turn) * artist.size(3, 12) * artist.rng.uniform(0.5, 1, count)
    return artist.body(artist.place() + artist.heading() * np.append(corners, corners[0]), True)


def _panel(artist: Artist) -> list[Shape]:
    """A box set on whole pixels, whose edges often fall just where two cells have equal claim."""
    size = complex(artist.size(2.5, 16), artist.size(2.5, 16))
    corners = (
        np.array([-1, 1, 1, -1, -1]) * size.real + 1j * np.array([-1, -1, 1, 1, -1]) * size.imag
    )
    return artist.body(np.round(2 * (artist.place() + corners)) / 2, True)


def _band(artist: Artist) -> list[Shape]:
    """A narrow outlined shape, such as a strap or a brow, whose own colour must survive."""
    points, color = artist.place() + artist.curve(artist.size(3, 24)), artist.color()
    width, edge = artist.rng.uniform(0.7, 1.5), artist.size(artist.thinnest, 0.5)
    widths = np.full(len(points), width)
    core = Stroke(points, widths, color)
    smooth: list[Shape] = [Stroke(points, widths + 2 * edge, artist.dark), core]
    if edge < 0.17:
        return [Simplified(smooth, [core])]
    sides = [
        Stroke(beside(points, side * (width + edge + 0.25) / 2), widths, artist.dark)
        for side in (-1, 1)
    ]
    return [Simplified(smooth, [*sides, core])]


def _bead(artist: Artist) -> list[Shape]:
    """A tiny outlined shape, such as a far eye or a button, which must not clog with ink."""
    centre, color = artist.place(), artist.shade(artist.color(), 0, 0.5)
    points, edge = (
        artist.oval(centre, artist.rng.uniform(0.8, 1.7)),
        artist.size(artist.thinnest, 0.5),
    )
    inside: list[Shape] = [flat(points, color), artist.dot(centre, color, 0.4)]
    ring = Stroke(points, np.full(len(points), edge), artist.dark)
    if edge < 0.17:
        return [Simplified([inside[0], ring], inside)]
    return [Simplified([inside[0], ring], [inside[0], ring, inside[1]])]


def _hatching(artist: Artist) -> list[Shape]:
    """Thin lines about a cell apart, which would fill the area with ink if each were drawn."""
    points, pitch = artist.place() + artist.curve(artist.size(3, 12)), artist.rng.uniform(0.6, 1.5)
    across = 1j * (points[-1] - points[0]) / abs(points[-1] - points[0])
    offsets = across * pitch * np.cumsum(artist.rng.uniform(0.8, 1.2, artist.rng.integers(3, 9)))
    widths = np.full(len(points), max(artist.thinnest, artist.rng.uniform(0.12, 0.3) * pitch))
    area = np.concatenate([points + offsets[0], points[::-1] + offsets[-1]])
    paper = artist.color()
    ink = artist.ink(paper)
    reaches = [1, *[0.24 * pitch] * (len(offsets) - 2), 1]
    lines = (
        Stroke(points + offset, widths, ink, reach=reach)
        for offset, reach in zip(offsets, reaches, strict=True)
    )
    return [flat(area, paper), *lines]


def _curve(artist: Artist) -> list[Shape]:
    return [
        artist.line(artist.place() + artist.curve(artist.size(3, 45)), artist.ink(artist.color()))
    ]


def _strands(artist: Artist) -> list[Shape]:
    """Lines side by side, as in hair or folds."""
    points, ink = artist.place() + artist.curve(artist.size(4, 16)), artist.ink(artist.color())
    across = 1j * (points[-1] - points[0]) / abs(points[-1] - points[0])
    offsets = np.cumsum(artist.rng.uniform(1.8, 3.5, artist.rng.integers(2, 5)))
    return [artist.line(points + offset * across, ink) for offset in offsets]


def _spike(artist: Artist) -> list[Shape]:
    """A shape that narrows to a point, which goes on as a line where it is thinner than a cell."""
    points = artist.place() + artist.curve(artist.size(4, 16))
    widths = np.linspace(artist.rng.uniform(1, 3.5), 0, len(points))
    color = artist.dark if artist.chance(0.4) else artist.color()
    shapes: list[Shape] = [flat(ribbon(points, widths), color)]
    tip = (widths < THICKEST_LINE) & (widths > 0.2)
    return [*shapes, Stroke(points[tip], widths[tip], color)] if tip.sum() > 1 else shapes


def _face(artist: Artist) -> list[Shape]:
    centre, radius, skin = artist.place(), artist.size(3, 12), artist.shade(artist.color(), 0, 0.2)
    head = artist.oval(centre, radius * 1.2, 0.1)
    shapes: list[Shape] = [artist.fill(head, skin), artist.line(head, artist.ink(skin))]
    right, eye = artist.heading(), _eye(artist, radius * artist.rng.uniform(0.14, 0.3))
    for place in centre + right * radius * np.array([-0.42 - 0.15j, 0.42 - 0.15j]):
        shapes += eye(place)
    along = np.linspace(-1, 1, 12)
    mouth = (
        along * artist.rng.uniform(0.15, 0.45) + 0.45j - along**2 * artist.rng.normal(0, 0.1) * 1j
    )
    return [*shapes, artist.line(centre + right * radius * mouth, artist.shade(skin, 0.3, 1))]


def _eye(artist: Artist, radius: float) -> Callable[[complex], list[Shape]]:
    """However small the eye, its pupil is drawn, and is not given up for a glint or a lid."""
    white = np.append(artist.rng.uniform(0.85, 1, 3), 1) if artist.chance(0.8) else artist.color()
    has_white, lidded, has_iris, glints = artist.rng.random(4) < (0.7, 0.5, 0.3, 0.5)
    dark_radius, iris = max(0.22, radius * artist.rng.uniform(0.35, 0.75)), artist.color()

    def eye(place: complex) -> list[Shape]:
        ball, gaze = artist.dot(place, white, radius), place + radius * artist.heading() * 0.15
        shapes: list[Shape] = []
        if has_white:
            shapes.append(Simplified([ball], [flat(ball.points, white)]))
        if has_white and lidded:
            points = ball.points[: len(ball.points) // artist.rng.integers(1, 3)]
            lid = Stroke(
                points, np.full(len(points), artist.size(0.12, 0.2 + radius / 5)), artist.dark
            )
            shapes.append(lid if radius > 1.5 else Simplified([lid], []))
        if has_iris:
            ring = artist.dot(gaze, artist.shade(iris, 0, 0.5), dark_radius * 1.25)
            shapes.append(Simplified([ring], [flat(ring.points, ring.color)]))
        shapes.append(artist.dot(gaze, artist.dark, dark_radius * (0.7 if has_iris else 1)))
        if glints:
            spot = gaze + dark_radius * 0.45 * artist.heading()
            glint = artist.dot(spot, np.ones(4), dark_radius * artist.rng.uniform(0.15, 0.35))
            shapes.append(glint if dark_radius > 1.3 else Simplified([glint], []))
        return shapes

    return eye


def _dots(artist: Artist) -> list[Shape]:
    color = artist.ink(artist.color())
    return [artist.dot(artist.place(), color) for _ in range(artist.rng.integers(1, 6))]


def _textured(artist: Artist) -> list[Shape]:
    """A patch covered in grain or brush marks, lighter and darker than itself."""
    centre, radius, color = artist.place(), artist.size(5, 13), artist.color()
    points = artist.oval(centre, radius, 0.3)
    mark = artist.curve(artist.size(0.3, 4))[::3]
    shapes: list[Shape] = [flat(points, color)]
    for tone in (0.0, 1.0):
        count = int(radius**2 * artist.rng.uniform(1, 3) / (1 + np.abs(mark).max()))
        spots = (
            centre + (artist.rng.choice(points, count) - centre) * artist.rng.random(count) ** 0.5
        )
        turns = np.exp(1j * artist.rng.normal(0, 0.3, count))
        tint = np.array([tone, tone, tone, artist.rng.uniform(0.04, 0.22)])
        marks = list(spots[:, None] + turns[:, None] * mark)
        shapes.append(Texture(marks, artist.rng.uniform(0.15, 0.5), tint))
    return shapes


def _seam(artist: Artist) -> list[Shape]:
    """The faint hairline that anti-aliasing leaves where two shapes meet."""
    tint = artist.color() * [1, 1, 1, artist.rng.uniform(0.1, 0.25)]
    return [Texture([artist.place() + artist.curve(artist.size(6, 30))], artist.thinnest, tint)]


def _haze(artist: Artist) -> list[Shape]:
    """Glass, a shadow or smoke: broad, translucent and perhaps fading."""
    centre, radius = artist.place(), artist.size(3, 11)
    color = artist.color() * [1, 1, 1, artist.rng.uniform(0.12, 0.7)]
    far = color * [1, 1, 1, artist.rng.choice([0, 1])]
    reach = radius * artist.heading()
    return [Fill(artist.oval(centre, radius, 0.2), color, far, (centre - reach, centre + reach))]


_MOTIFS: dict[Callable[[Artist], list[Shape]], float] = {
    _blob: 0.21,
    _polygon: 0.1,
    _panel: 0.05,
    _band: 0.04,
    _bead: 0.04,
    _hatching: 0.03,
    _curve: 0.15,
    _strands: 0.03,
    _spike: 0.07,
    _face: 0.1,
    _dots: 0.06,
    _textured: 0.06,
    _seam: 0.02,
    _haze: 0.04,
}


def random_scene(rng: np.random.Generator, cells: int, cell: float) -> list[Shape]:
    """Shapes from back to front, `cells` cells square, to be drawn at `cell` pixels a cell."""
    artist = Artist(rng, cells, cell)
    shapes: list[Shape] = []
    if artist.chance(0.7):
        corners = np.array([-1 - 1j, 2 - 1j, 2 + 2j, -1 + 2j]) * cells
        shapes.append(artist.fill(corners, artist.color()))
    motifs = list(_MOTIFS)
    for index in rng.choice(
        len(motifs), rng.integers(4, 18 if artist.chance(0.85) else 40), p=list(_MOTIFS.values())
    ):
        shapes += motifs[index](artist)
    return shapes
