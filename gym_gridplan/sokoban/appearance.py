"""Sokoban's channels, colours and sprites."""

import numpy as np

from .._core.game import FLOOR, MARK, PART, WALL
from .._core.sokoban import BOX, PLAYER
from ..drawing import INK, WHITE, Sketch, shade
from ..game import Appearance

_TARGET = (213, 94, 0)
_CRATE = (226, 164, 72)
_PLACED = (0, 146, 112)
_PLAYER = (0, 114, 178)

# In the channel order of Bush et al., with the colours that the Boxoban papers use.
_COLOURS = {
    WALL: (0, 0, 0),
    FLOOR: (243, 248, 238),
    BOX: (142, 121, 56),
    BOX | MARK: (254, 95, 56),
    PLAYER: (160, 212, 56),
    PLAYER | MARK: (219, 212, 56),
    FLOOR | MARK: (254, 126, 125),
}


def _draw(sketch: Sketch, code: int) -> None:
    if code == WALL:
        sketch.wall()
        return
    sketch.floor()
    if code & MARK:
        radius = 0.25 if code & PART == FLOOR else 0.43
        sketch.fill(np.abs(sketch.disc(0.5, 0.5, radius)) - 0.045, _TARGET)
        sketch.fill(sketch.disc(0.5, 0.5, 0.1), _TARGET)
    if code & PART == BOX:
        _draw_crate(sketch, placed=bool(code & MARK))
    elif code & PART == PLAYER:
        sketch.solid(sketch.disc(0.5, 0.5, 0.37), _PLAYER)
        for x in 0.38, 0.62:
            sketch.fill(sketch.disc(x, 0.44, 0.09), WHITE)
            sketch.fill(sketch.disc(x, 0.45, 0.045), INK)
        sketch.fill(sketch.line((0.41, 0.64), (0.5, 0.675), (0.59, 0.64), width=0.045), WHITE)


def _draw_crate(sketch: Sketch, placed: bool) -> None:
    colour = _PLACED if placed else _CRATE
    sketch.solid(sketch.box(0.06, 0.06, 0.94, 0.94, 0.09), colour)
    panel = sketch.box(0.21, 0.21, 0.79, 0.79, 0.02)
    sketch.fill(panel, shade(colour, 0.78))
    if placed:  # a tick, so that colour is not the only sign
        sketch.fill(sketch.line((0.33, 0.52), (0.45, 0.64), (0.68, 0.37), width=0.1), WHITE)
    else:
        for left, right in (0.2, 0.8), (0.8, 0.2):
            sketch.fill(sketch.line((left, 0.2), (right, 0.8), width=0.12), colour)


APPEARANCE = Appearance(
    classes=[[code] for code in _COLOURS],
    colours=list(_COLOURS.values()),
    other_layers=[
        lambda code: code == WALL,
        lambda code: code >= MARK,
        lambda code: code & PART == PLAYER,
    ],
    kind_layers=[lambda code: code & PART == BOX],
    draw=_draw,
)
