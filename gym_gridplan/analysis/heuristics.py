"""Heuristics side by side in one search (Urbanovská and Komenda, 2024, Tables 2 to 4)."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..heuristics import HeuristicChoice
from ..levels import LevelSet
from ..solving import solve_all
from .report import Report, label, mean, panels


def compare_heuristics(
    levels: LevelSet,
    heuristics: Mapping[str, HeuristicChoice] | Sequence[str] = ("blind", "hmax", "hadd", "hff"),
    *,
    algorithm: str = "gbfs",
    metric: str = "moves",
    time_limit: float | None = 30,
    workers: int | None = None,
) -> Report:
    """Coverage, and means over the problems that each solved and over those that all solved."""
    named = heuristics if isinstance(heuristics, Mapping) else {name: name for name in heuristics}
    if not named or len(levels) == 0:
        raise ValueError("a comparison needs at least one heuristic and one level")
    measured = {}
    for name, heuristic in named.items():
        solutions = solve_all(
            levels,
            heuristic=heuristic,
            algorithm=algorithm,
            metric=metric,
            time_limit=time_limit,
            workers=workers,
        )
        measured[name] = np.array([(s.cost, s.expanded, s.seconds) for s in solutions], float).T
    solved = {name: ~np.isnan(costs) for name, (costs, _, _) in measured.items()}
    by_all = np.all(list(solved.values()), 0)
    figure, (ax,) = panels(1, size=(4.4, 3.2))
    rows = []
    for name, (costs, expansions, seconds) in measured.items():
        own = solved[name]
        rows.append(
            {"heuristic": name, "coverage": mean(own)}
            | {"plan_length": mean(costs), "expansions": mean(expansions[own])}
            | {"common_plan_length": mean(costs[by_all])}
            | {"common_expansions": mean(expansions[by_all]), "most_seconds": float(seconds.max())}
        )
        needed = np.sort(expansions[own]).clip(min=1)
        ax.step(needed, np.arange(1, len(needed) + 1), where="post", label=name)
    ax.set_xscale("log" if any(own.any() for own in solved.values()) else "linear")
    label(ax, "expansions", "problems solved")
    results = {"levels": len(levels), "solved_by_all": int(by_all.sum()), "heuristics": rows}
    return Report(results, {"heuristics": figure})
