"""Optimal and greedy solutions of levels."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from . import checks
from ._core.search import Outcome, Search
from .base_env import BaseEnv
from .heuristics import HeuristicChoice, make_heuristic
from .levels import Level, LevelSet
from .parallel import Stopped, map_indices, progress_bar, worker_count

DEFAULT_MEMORY_MB = 2048
_LIMIT_NAMES = {
    Outcome.OUT_OF_TIME: "time",
    Outcome.OUT_OF_NODES: "nodes",
    Outcome.OUT_OF_MEMORY: "memory",
}


@dataclass(frozen=True)
class Solution:
    status: Literal["solved", "unsolvable", "limit"]  # "unsolvable" is proved
    actions: list[int]  # they replay in the environment; empty unless solved
    cost: int | None  # in the chosen metric
    optimal: bool  # true only where that is proved
    expanded: int
    seconds: float = field(compare=False)
    limit: str | None = None  # which one was reached: "time", "nodes" or "memory"
    evaluated: int = 0  # positions that the heuristic scored


@dataclass(frozen=True)
class Request:
    """The options of `solve`."""

    metric: str = "moves"
    algorithm: str = "astar"
    heuristic: HeuristicChoice = None
    time_limit: float | None = None
    node_limit: int | None = None
    memory_limit: float = DEFAULT_MEMORY_MB

    def __post_init__(self) -> None:
        checks.one_of("algorithm", self.algorithm, ("astar", "gbfs"))
        for name in "time_limit", "node_limit", "memory_limit":
            value = getattr(self, name)
            if value is not None and not value >= 0:
                raise ValueError(f"{name} must be zero or more, not {value!r}")

    def run(self, level: Level, stopped: Stopped = lambda: False) -> Solution:
        started = time.perf_counter()
        checks.one_of("metric", self.metric, level.game.metrics)
        heuristic = make_heuristic(level, level.game.metrics[self.metric], self.heuristic)
        search = Search(
            heuristic,
            self.algorithm == "gbfs",
            _or_infinite(self.time_limit) - (time.perf_counter() - started),
            _or_infinite(self.node_limit),
            _or_infinite(self.memory_limit) * 2**20,
            stopped,
        )
        outcome = Outcome(search.run())
        seconds = time.perf_counter() - started
        effort = search.expanded, seconds, _LIMIT_NAMES.get(outcome), search.scored
        if outcome == Outcome.SOLVED:
            actions, cost = search.plan()
            optimal = self.algorithm == "astar" and heuristic.admissible
            return Solution("solved", actions, cost, optimal, *effort)
        if outcome == Outcome.UNSOLVABLE:
            return Solution("unsolvable", [], None, False, *effort)
        return Solution("limit", [], None, False, *effort)


def _or_infinite(limit: float | None) -> float:
    return math.inf if limit is None else limit


def as_levels(source: Any) -> LevelSet | list[Level]:
    """The levels themselves, or an environment's current positions."""
    env = getattr(source, "unwrapped", source)
    if isinstance(env, BaseEnv):
        return env.positions()
    if isinstance(source, LevelSet):
        return source
    levels = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(level, Level) for level in levels):
        raise TypeError(
            f"expected levels or a GridPlan environment, not {type(source).__name__}; "
            "a game's load() and parse() give levels"
        )
    return levels


def solve(
    level: Any,
    *,
    metric: str = "moves",
    algorithm: str = "astar",
    heuristic: HeuristicChoice = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    memory_limit: float = DEFAULT_MEMORY_MB,
) -> Solution:
    """Solve a level, or an environment from where it stands.

    Args:
        metric: "moves", or the game's other metric: "pushes", "slides" or "ipc".
        algorithm: "astar", or "gbfs" for greedy best-first search.
        heuristic: None for the game's best, a name, or a function of a batch of observations.
        time_limit: seconds.
        node_limit: expansions.
        memory_limit: megabytes for the search's nodes.
    """
    levels = as_levels(level)
    if len(levels) != 1:
        raise ValueError(f"solve takes one level, not {len(levels)}; use solve_all")
    request = Request(metric, algorithm, heuristic, time_limit, node_limit, memory_limit)
    return request.run(levels[0])


def solve_all(
    levels: Any,
    *,
    metric: str = "moves",
    algorithm: str = "astar",
    heuristic: HeuristicChoice = None,
    time_limit: float | None = None,
    node_limit: int | None = None,
    memory_limit: float = DEFAULT_MEMORY_MB,
    workers: int | None = None,
    progress: bool | None = None,
) -> list[Solution]:
    """Solve levels, or a vector environment's positions, on all cores and in input order.

    The time and node limits hold for each level. The workers share `memory_limit`; a level that
    outgrows its share is tried again alone, so the result does not depend on the core count.
    """
    levels = as_levels(levels)
    request = Request(metric, algorithm, heuristic, time_limit, node_limit, memory_limit)
    workers = max(1, min(worker_count(workers), len(levels)))
    shared = replace(request, memory_limit=_or_infinite(memory_limit) / workers)
    with progress_bar(len(levels), progress, "level") as bar:
        solutions = map_indices(
            lambda index, stopped: shared.run(levels[index], stopped),
            len(levels),
            workers,
            bar.update,
        )
        return [
            request.run(levels[index]) if solution.limit == "memory" and workers > 1 else solution
            for index, solution in enumerate(solutions)
        ]
