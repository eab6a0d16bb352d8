"""Sokoban as the shared code sees it."""

import functools

import numpy as np

from .._core.game import MARK
from .._core.search import Heuristic
from .._core.sokoban import PLAYER, Sokoban
from .._core.sokoban_bounds import Manhattan, Matching
from .._core.sokoban_pushes import PushSpace
from ..game import Bytes, Game, Metric
from ..levels import Level, LevelSet
from ..sources import Source
from . import boxoban, slc, sok
from .appearance import APPEARANCE
from .boards import to_text
from .lurd import to_lurd
from .strips import to_task

_MOVES = Metric()


def _read(source: Source) -> list[LevelSet]:
    return boxoban.read(source) or (slc.read if slc.is_xml(source) else sok.read)(source)


def _matching(level: Level, metric: Metric) -> Heuristic:
    return Matching(PushSpace(level.rules, level.board, metric == _MOVES))


def _turn(boards: Bytes, quarters: int, mirror: bool) -> Bytes:
    return np.rot90(boards[..., ::-1] if mirror else boards, quarters, axes=(-2, -1))


GAME = Game(
    name="sokoban",
    env_id="GridPlan/Sokoban-v0",
    rules_class=Sokoban,
    actor_codes=(PLAYER, PLAYER | MARK),
    max_objects=4,
    progress_reward=1.0,
    appearance=APPEARANCE,
    metrics={"moves": _MOVES, "pushes": Metric({PLAYER: 0})},
    heuristics={
        "matching": _matching,
        "manhattan": lambda level, metric: Manhattan(metric.space(level)),
    },
    strips=to_task,
    read=_read,
    suffixes=(".txt", ".xsb", ".sok", ".slc"),
    to_text=to_text,
    writers={".slc": slc.write},
    plan_to_text=to_lurd,
    curriculum=[
        {"boxes": 1, "effort": 2},
        {"boxes": (1, 2), "effort": 8},
        {"boxes": (2, 3), "effort": 30},
        {"boxes": (3, 4), "effort": 100},
    ],
    symmetries=[
        functools.partial(_turn, quarters=quarters, mirror=mirror)
        for mirror in (False, True)
        for quarters in range(4)
    ],
    corridor=lambda n: f"{'#' * (n + 4)}\n#@${' ' * (n - 1)}.#\n{'#' * (n + 4)}",
    datasets=boxoban.DATASETS,
)
