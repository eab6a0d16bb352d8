"""Rush Hour's channels, colours and sprites."""

from .._core.game import FLOOR, MARK, PART, WALL
from .._core.rush_hour import (
    CAR_ACROSS,
    CAR_DOWN,
    RED_CAR,
    RED_TRUCK,
    TRUCK_ACROSS,
    TRUCK_DOWN,
    RushHour,
)
from ..drawing import INK, WHITE, Sketch, shade
from ..game import Appearance

_RED = (214, 48, 39)
_CAR = (96, 176, 228)
_TRUCK = (240, 200, 84)
_EXIT = (0, 146, 112)
_GLASS = (40, 58, 80)

# part: (length of its car, cells before it, does the car lie down?)
_PARTS = {
    part: (len(shape.cells), row + col, (1, 0) in shape.cells)
    for shape in RushHour.shapes.values()
    for (row, col), part in shape.cells.items()
}

# (parts, colour, colour on the exit or None if they cannot be there)
_CLASSES = [
    ([WALL], (0, 0, 0), (0, 70, 50)),
    ([FLOOR], (243, 240, 232), (110, 225, 160)),
    ([CAR_ACROSS, TRUCK_ACROSS], (20, 80, 200), None),
    ([TRUCK_ACROSS + 1], (70, 140, 230), None),
    ([CAR_ACROSS + 1, TRUCK_ACROSS + 2], (130, 195, 255), (60, 200, 210)),
    ([CAR_DOWN, TRUCK_DOWN], (160, 110, 0), (90, 130, 0)),
    ([TRUCK_DOWN + 1], (215, 160, 30), (135, 175, 20)),
    ([CAR_DOWN + 1, TRUCK_DOWN + 2], (255, 215, 90), (185, 225, 60)),
    ([part for part in _PARTS if part >= RED_CAR], (220, 30, 30), (255, 60, 170)),
]


def _draw(sketch: Sketch, code: int) -> None:
    part = code & PART
    if part == WALL:
        sketch.wall()
    elif code & MARK:
        sketch.floor((196, 232, 214))
        for x in 0.32, 0.6:
            sketch.fill(sketch.chevron(x, 0.5, (0, 1), 0.2), _EXIT)
    else:
        sketch.floor()
    if part in _PARTS:
        _draw_car(sketch, part)
    if code & MARK:  # a gate that stays in sight when a car covers the cell
        sketch.x, sketch.y = Sketch(sketch.side).x, Sketch(sketch.side).y
        sketch.fill(sketch.box(0.9, 0, 1.1, 1), _EXIT)
        for top in 0.125, 0.625:
            sketch.fill(sketch.box(0.9, top, 1.1, top + 0.25), WHITE)


def _draw_car(sketch: Sketch, part: int) -> None:
    """Draws the whole car along x; the sketch shows one cell of it."""
    length, before, lies_down = _PARTS[part]
    if lies_down:
        sketch.x, sketch.y = sketch.y, sketch.x
    sketch.x = sketch.x + before
    colour = _RED if part >= RED_CAR else _CAR if length == 2 else _TRUCK
    for x in 0.48, length - 0.5:
        sketch.fill(sketch.box(x - 0.16, 0.06, x + 0.16, 0.94, 0.05), INK)
    sketch.solid(sketch.box(0.08, 0.11, length - 0.08, 0.89, 0.24 if length == 2 else 0.15), colour)
    if length == 2:
        sketch.fill(sketch.box(0.36, 0.22, 1.5, 0.78, 0.17), _GLASS)
        sketch.fill(sketch.box(0.52, 0.2, 1.24, 0.8, 0.08), shade(colour, 1.1))
    else:
        sketch.fill(sketch.box(2.5, 0.22, 2.72, 0.78, 0.07), _GLASS)
        sketch.solid(sketch.box(0.08, 0.11, 2.16, 0.89, 0.07), shade(colour, 1.08))
        for rib in range(1, 6):
            x = 0.08 + rib * 0.347
            sketch.fill(sketch.line((x, 0.27), (x, 0.73), width=0.04), shade(colour, 0.8))
    if part >= RED_CAR:  # white arrows, so that colour is not the only sign
        for x in 0.76, 1.0:
            sketch.fill(sketch.chevron(x, 0.5, (0, 1), 0.16), WHITE)


def _has_length(code: int, length: int) -> bool:
    return code & PART in _PARTS and _PARTS[code & PART][0] == length


APPEARANCE = Appearance(
    classes=[parts for parts, _, _ in _CLASSES]
    + [[part | MARK for part in parts] for parts, _, on_exit in _CLASSES if on_exit],
    colours=[colour for _, colour, _ in _CLASSES]
    + [on_exit for _, _, on_exit in _CLASSES if on_exit],
    other_layers=[
        lambda code: code & PART == WALL,
        lambda code: code >= MARK,
        lambda code: RED_CAR <= code & PART <= RED_TRUCK + 2,
    ],
    kind_layers=[lambda code: _has_length(code, 2), lambda code: _has_length(code, 3)],
    draw=_draw,
)
