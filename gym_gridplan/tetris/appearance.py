"""Planning Tetris's channels, colours and sprites."""

import numpy as np

from .._core.game import DIRECTIONS, FLOOR, MARK, PART, WALL
from .._core.tetris import ELL, HEAD, SQUARE, TAIL, Tetris
from ..drawing import WHITE, Sketch, shade
from ..game import Appearance

_COLOUR_OF_KIND = {SQUARE: (240, 190, 60), HEAD: (0, 114, 178), ELL: (204, 121, 167)}
_TO_CLEAR = (250, 226, 208)

_CLASSES = [
    ([FLOOR], (243, 240, 232)),
    ([SQUARE], (250, 200, 60)),
    ([HEAD], (30, 60, 250)),
    ([HEAD + 1], (30, 140, 250)),
    ([HEAD + 2], (30, 220, 250)),
    ([HEAD + 3], (110, 60, 250)),
    ([TAIL + way for way in range(4)], (140, 180, 250)),
    ([ELL], (250, 50, 130)),
    ([ELL + 1], (250, 110, 170)),
    ([ELL + 2], (250, 50, 230)),
]


def _draw(sketch: Sketch, code: int) -> None:
    if code & PART == WALL:
        sketch.wall()
    elif code & MARK:  # hatched, so that colour is not the only sign
        sketch.floor(_TO_CLEAR, shade(_TO_CLEAR, 0.9))
        stripes = np.abs((sketch.x + sketch.y) % (1 / 3) - 1 / 6) - 0.035
        sketch.fill(stripes, shade(_TO_CLEAR, 0.88))
    else:
        sketch.floor()
    for shape in Tetris.shapes.values():
        for (row, col), part in shape.cells.items():
            if part == code & PART:
                sketch.x, sketch.y = sketch.x + col, sketch.y + row
                _draw_piece(sketch, list(shape.cells), shape.kind, shape.cells[0, 0])


def _draw_piece(sketch: Sketch, cells: list[tuple[int, int]], kind: int, anchor: int) -> None:
    """Draws the whole piece with its anchor at the origin; the sketch shows one cell of it."""
    bars = []
    for one, other in zip(cells, cells[1:] or cells, strict=False):
        (top, left), (bottom, right) = sorted([one, other])
        bars.append(sketch.box(left + 0.08, top + 0.08, right + 0.92, bottom + 0.92, 0.17))
    body = np.min(bars, axis=0)
    colour = _COLOUR_OF_KIND[kind]
    sketch.solid(body, colour)
    sketch.fill(body + 0.17, WHITE, 0.16)
    if kind == HEAD:
        sketch.fill(sketch.chevron(0.5, 0.5, DIRECTIONS[anchor - HEAD], 0.21), WHITE)


APPEARANCE = Appearance(
    classes=[[WALL]] + [[p | mark for p in parts] for mark in (0, MARK) for parts, _ in _CLASSES],
    colours=[(0, 0, 0)] + [shade(c, factor) for factor in (1, 0.6) for _, c in _CLASSES],
    other_layers=[
        lambda code: code == WALL,
        lambda code: code >= MARK,
        lambda code: HEAD <= code & PART < TAIL,
    ],
    kind_layers=[
        lambda code: code & PART == SQUARE,
        lambda code: HEAD <= code & PART < ELL,
        lambda code: code & PART >= ELL,
    ],
    draw=_draw,
)
