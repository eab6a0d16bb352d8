"""Sokoban in STRIPS."""

import numpy as np

from .._core.game import DIRECTIONS, FLOOR, MARK, WALL
from .._core.sokoban import BOX, PLAYER
from ..game import Metric
from ..levels import Level
from ..strips import WAYS, Action, Task, fact


def to_task(level: Level, metric: Metric) -> Task:
    width = level.board.shape[1]
    cells = {
        (row, col): row * width + col for row, col in np.argwhere(level.board != WALL).tolist()
    }
    actions = []
    for (row, col), here in cells.items():
        for way, (down, right) in zip(WAYS, DIRECTIONS, strict=True):
            ahead, beyond = (cells.get((row + n * down, col + n * right)) for n in (1, 2))
            if ahead is None:
                continue
            steps = [fact(ahead, PLAYER), fact(here, FLOOR)]
            needs = [fact(here, PLAYER), fact(ahead, FLOOR)]
            cost = metric.costs.get(PLAYER, 1)
            actions.append(Action(needs, steps, cost, needs, f"walk-{row}-{col}-{way}"))
            if beyond is not None:
                needs = [fact(here, PLAYER), fact(ahead, BOX), fact(beyond, FLOOR)]
                adds = [*steps, fact(beyond, BOX)]
                actions.append(Action(needs, adds, 1, needs, f"push-{row}-{col}-{way}"))
    goal = [fact(cell, BOX) for cell in np.flatnonzero(level.board & MARK).tolist()]
    return Task(actions, goal, {FLOOR: "clear", BOX: "box", PLAYER: "player"})
