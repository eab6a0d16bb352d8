"""Planning Tetris as the shared code sees it."""

import numpy as np

from .._core.game import FLOOR, MARK
from .._core.tetris import ELL, HEAD, SQUARE, Tetris
from .._core.tetris_bounds import Packing
from ..game import Game, Metric
from ..levels import Level, LevelSet
from ..pieces import plan_to_text, strips_actions
from ..sources import Source
from ..strips import WAYS, Task, fact
from . import grids, ipc
from .appearance import APPEARANCE


def _read(source: Source) -> list[LevelSet]:
    return ipc.read(source) if ipc.is_pddl(source) else grids.read(source)


def _to_task(level: Level, metric: Metric) -> Task:
    goal = [fact(cell, FLOOR) for cell in np.flatnonzero(level.board & MARK).tolist()]
    names = {FLOOR: "clear", SQUARE: "square", ELL: "ell"}
    names |= {HEAD + direction: f"domino-{way}" for direction, way in enumerate(WAYS)}
    return Task(strips_actions(level, metric, Tetris.shapes), goal, names)


GAME = Game(
    name="tetris",
    env_id="GridPlan/Tetris-v0",
    rules_class=Tetris,
    actor_codes=(),
    max_objects=6,
    progress_reward=0.0,
    appearance=APPEARANCE,
    metrics={"moves": Metric(), "ipc": Metric({ELL: 3, **{HEAD + way: 2 for way in range(4)}})},
    heuristics={"packing": lambda level, metric: Packing(metric.space(level))},
    strips=_to_task,
    read=_read,
    suffixes=(".txt", ".pddl"),
    to_text=grids.to_text,
    writers={".pddl": lambda levels: "\n".join(map(ipc.to_ipc, levels))},
    plan_to_text=plan_to_text,
    curriculum=[{"pieces": (1, 2)}, {"pieces": (2, 4)}],
    corridor=lambda n: "#o#" + "\n#.#" * (2 * n - 1),
    symmetries=[np.asarray],  # the L has no mirror image
)
