"""Turns what `heuristic=` names into something that the search can call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import checks
from ._core.relaxation import Relaxation
from ._core.search import Heuristic
from ._core.steps import FunctionHeuristic
from .game import Bytes, Game, Metric
from .levels import Level, LevelSet
from .observations import View
from .strips import ground

HeuristicChoice = str | Callable[[Bytes], Any] | None

RELAXATIONS = ("hmax", "hadd", "hff")
DEFAULT_BATCH = 32


def heuristic_names(game: Game) -> list[str]:
    return [*game.heuristics, "blind", *RELAXATIONS]


def make_heuristic(level: Level, metric: Metric, choice: HeuristicChoice) -> Heuristic:
    if callable(choice):
        return _from_function(level, metric, choice)
    names = heuristic_names(level.game)
    name = names[0] if choice is None else choice
    checks.one_of("heuristic", name, names)
    if name == "blind":
        return Heuristic(metric.space(level))
    if name in RELAXATIONS:
        task = ground(level, metric)
        return Relaxation(metric.space(level), name, task.actions, task.goal)
    return level.game.heuristics[name](level, metric)


def estimate(level: Level, heuristic: HeuristicChoice = None, *, metric: str = "moves") -> float:
    """A heuristic's value for one position; infinity if it proves that there is no solution."""
    checks.one_of("metric", metric, level.game.metrics)
    return make_heuristic(level, level.game.metrics[metric], heuristic).at_start()


def _from_function(level: Level, metric: Metric, function: Callable[[Bytes], Any]) -> Heuristic:
    """The function's attributes `obs_type` and `batch_size` say what it wants to be given."""
    if (game := getattr(function, "game", level.game)) is not level.game:
        raise ValueError(f"this heuristic is for {game.name}, not {level.game.name}")
    levels = LevelSet.join([level])
    obs_type = getattr(function, "obs_type", "symbolic")
    paint = View.of(levels, obs_type).painter(level.game)
    largest = float(np.finfo(np.float32).max)

    def score(boards: Bytes) -> NDArray[np.float32]:
        result = function(paint(boards))
        values = np.asarray(result.detach().cpu() if hasattr(result, "detach") else result, float)
        if values.shape not in ((len(boards),), (len(boards), 1)):
            raise ValueError(
                f"the heuristic gave shape {values.shape} for {len(boards)} observations"
            )
        if np.isnan(values).any():
            raise ValueError("the heuristic gave NaN")
        # Infinity would prune, and then "unsolvable" would rest on the function's word.
        return np.asarray(values.ravel().clip(-largest, largest), np.float32)

    batch = checks.integer("batch_size", getattr(function, "batch_size", DEFAULT_BATCH), 1, 1 << 20)
    return FunctionHeuristic(metric.space(level), score, batch)
