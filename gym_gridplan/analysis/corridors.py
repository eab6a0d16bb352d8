"""A heuristic along corridors with one piece (Urbanovská and Komenda, 2024, Figures 5 to 8)."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray

from .. import checks
from ..game import get_game
from ..heuristics import HeuristicChoice, estimate
from ..solving import solve
from .report import Report, label, panels


def in_order(values: Sequence[float]) -> NDArray[np.bool_]:
    """For values by distance from the goal: is each above the nearer one and below the farther?"""
    rises = np.diff([-np.inf, *values, np.inf]) > 0
    return np.asarray(rises[:-1] & rises[1:])


def corridors(heuristic: HeuristicChoice, game: str | None = None, *, longest: int = 30) -> Report:
    """Curves and monotonicity counts. A learned heuristic knows its `game`."""
    rules = get_game(game) if game else getattr(heuristic, "game", None)
    if rules is None:
        raise ValueError("say which game this heuristic is for")
    checks.integer("longest", longest, 1, 60)
    figure, (curves, counts) = panels(2, size=(4, 3))
    right, possible = np.zeros((2, longest + 1), int)
    for length in range(1, longest + 1):
        level = rules.module.parse(rules.corridor(length))[0]
        path = level.replay(solve(level).actions)[::-1]
        values = [estimate(position, heuristic) for position in path]
        right[: length + 1] += in_order(values)
        possible[: length + 1] += 1
        curves.plot(values, color=colormaps["viridis"](length / longest), linewidth=0.8)
    label(curves, "moves from the goal", "heuristic value", "one line for each corridor")
    counts.bar(range(longest + 1), possible, color="#cccccc", label="possible")
    counts.bar(range(longest + 1), right, label="in order")
    label(counts, "moves from the goal", "positions")
    rows = [
        {"distance": distance, "in_order": hits, "positions": total}
        for distance, (hits, total) in enumerate(
            zip(right.tolist(), possible.tolist(), strict=True)
        )
    ]
    results = {"in_order": float(right.sum() / possible.sum()), "monotonicity": rows}
    return Report(results, {"corridors": figure})
