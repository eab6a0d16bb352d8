"""A few anti-aliased shapes, for drawing sprites with NumPy alone.

Coordinates count cells. A shape is each pixel's signed distance to its outline, so `minimum`
joins two shapes and adding a number shrinks one.
"""

from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

from .game import CODES, Appearance, Bytes, Colour

Shape = NDArray[np.float64]
Point = tuple[float, float]

_SAMPLES = 32  # sprites are drawn at least this large and averaged down

FLOOR_COLOUR = (243, 240, 232)
GRID_COLOUR = (226, 222, 211)
WALL_COLOUR = (58, 66, 82)
WHITE = (255, 255, 255)
INK = (36, 41, 51)


class Sketch:
    def __init__(self, side: int) -> None:
        self.side = side
        self.y, self.x = (np.mgrid[:side, :side] + 0.5) / side
        self.pixels = np.zeros((side, side, 3))

    def fill(self, shape: Shape | float, colour: Colour, opacity: float = 1.0) -> None:
        cover = opacity * np.clip(0.5 - np.asarray(shape) * self.side, 0, 1)[..., None]
        self.pixels += cover * (np.array(colour) - self.pixels)

    def solid(self, shape: Shape, colour: Colour) -> None:
        """Fill a shape and give it a darker rim."""
        self.fill(shape, shade(colour, 0.62))
        self.fill(shape + 0.045, colour)

    def box(self, left: float, top: float, right: float, bottom: float, radius: float = 0) -> Shape:
        across = np.abs(self.x - (left + right) / 2) - (right - left) / 2 + radius
        down = np.abs(self.y - (top + bottom) / 2) - (bottom - top) / 2 + radius
        outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        return np.asarray(outside + np.minimum(np.maximum(across, down), 0) - radius)

    def disc(self, x: float, y: float, radius: float) -> Shape:
        return np.asarray(np.hypot(self.x - x, self.y - y) - radius)

    def line(self, *points: Point, width: float) -> Shape:
        segments = []
        for (x0, y0), (x1, y1) in itertools.pairwise(points):
            dx, dy = x1 - x0, y1 - y0
            along = np.clip(((self.x - x0) * dx + (self.y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
            segments.append(np.hypot(self.x - x0 - along * dx, self.y - y0 - along * dy))
        return np.asarray(np.min(segments, axis=0) - width / 2)

    def chevron(self, x: float, y: float, direction: tuple[int, int], size: float) -> Shape:
        down, right = size * np.array(direction)
        tip = (x + right / 2, y + down / 2)
        wings = [(x - right / 2 + side * down, y - down / 2 + side * right) for side in (-1, 1)]
        return self.line(wings[0], tip, wings[1], width=0.55 * size)

    def floor(self, colour: Colour = FLOOR_COLOUR, grid: Colour = GRID_COLOUR) -> None:
        self.fill(-1, grid)
        self.fill(self.box(0.02, 0.02, 0.98, 0.98, 0.04), colour)

    def wall(self) -> None:
        self.fill(-1, WALL_COLOUR)
        for left, top in (0, 0), (-0.5, 0.5), (0.5, 0.5):
            brick = self.box(left + 0.025, top + 0.025, left + 0.975, top + 0.475, 0.05)
            self.fill(brick, shade(WALL_COLOUR, 1.18))


def shade(colour: Colour, factor: float) -> Colour:
    red, green, blue = (min(255, round(channel * factor)) for channel in colour)
    return red, green, blue


def draw_sprites(look: Appearance, side: int) -> Bytes:
    """(codes, side, side, 3)."""
    zoom = -(-_SAMPLES // side)
    sprites = np.zeros((CODES, side, side, 3), np.uint8)
    for code in (code for codes in look.classes for code in codes):
        sketch = Sketch(side * zoom)
        look.draw(sketch, code)
        sprites[code] = sketch.pixels.reshape(side, zoom, side, zoom, 3).mean((1, 3)).round()
    return sprites
