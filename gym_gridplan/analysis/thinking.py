"""What extra thinking at an episode's start buys (Garriga-Alonso et al., 2024)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .. import checks, sokoban
from ..baselines import checkpoints, runs
from ..baselines.agent import Agent
from ..baselines.episodes import Episode, play
from ..baselines.evaluation import evaluate, wilson_interval
from ..files import StrPath
from ..levels import LevelSet
from ..solving import solve_all
from .recording import subject
from .report import Report, Row, column, label, mean, panels

Floats = NDArray[np.float64]

_COMPARED = 6  # the thinking steps of the paper's table of outcomes
_EFFECT = 8  # and of its planning effect
_MOST_SNAPSHOTS = 8
_NODE_LIMIT = 1_000_000


def thinking(
    agent: Agent | StrPath,
    levels: Any = None,
    *,
    count: int | None = 200,
    steps: Sequence[int] = (0, 1, 2, 4, 6, 8, 16),
) -> Report:
    """Success, outcomes, time to each box and difficulty, against thinking steps.

    Given a run folder, it adds the planning effect at the run's snapshots.
    """
    run = None if isinstance(agent, Agent) else Path(agent, runs.SNAPSHOTS).expanduser()
    agent, levels = subject(agent, levels, count, sokoban_only=False)
    steps = sorted({0, _COMPARED, *(checks.integer("steps", n) for n in steps)})
    is_sokoban = agent.game is sokoban.GAME
    boxes = int(levels.object_counts().max(initial=1)) if is_sokoban else 1
    summaries = np.array(
        [
            [
                (episode.solved, episode.rewards.sum(), *time_to_boxes(episode, boxes))
                for episode in play(agent, levels, thinking_steps=n)
            ]
            for n in steps
        ]
    )
    solved, returns, times = summaries[..., 0] > 0, summaries[..., 1], summaries[..., 2:]
    pair = [0, steps.index(_COMPARED)]
    results: dict[str, Any] = {
        "levels": len(levels),
        "success": [_success_row(n, flags) for n, flags in zip(steps, solved, strict=True)],
        "outcomes": outcomes(solved[pair], returns[pair]),
        "difficulty": _difficulty(levels, steps, solved),
    }
    if is_sokoban:
        newly_solved = solved[pair[1]] & ~solved[0]
        results["time_to_box"] = _time_rows(steps, times)
        results["time_to_box_newly_solved"] = _time_rows(steps, times[:, newly_solved])
    if run is not None and run.is_dir():
        results["planning_effect"] = _over_training(run, levels[: max(1, len(levels) // 4)])
    return Report(results, {"thinking": _figure(results)})


def placements(episode: Episode) -> NDArray[np.int64]:
    """The steps that put a box on a target, which are those with a positive reward."""
    return np.flatnonzero(episode.rewards > 0)


def time_to_boxes(episode: Episode, boxes: int) -> Floats:
    """The steps of the first placements, and last the solving step; NaN where there is none."""
    steps, times = placements(episode), np.full(boxes, np.nan)
    if episode.solved:
        steps, times[-1] = steps[:-1], steps[-1]
    steps = steps[: boxes - 1]
    times[: len(steps)] = steps
    return times


def outcomes(solved: NDArray[np.bool_], returns: Floats) -> list[Row]:
    """Each argument is (2, levels): without thinking, then with it."""
    before, after = solved
    change = np.sign((returns[1] - returns[0]).round(6))
    classes = {
        "solved, previously unsolved": after & ~before,
        "unsolved, previously solved": before & ~after,
        "solved, better return": before & after & (change > 0),
        "solved, same return": before & after & (change == 0),
        "solved, worse return": before & after & (change < 0),
        "unsolved, same or better return": ~before & ~after & (change >= 0),
        "unsolved, worse return": ~before & ~after & (change < 0),
    }
    return [{"outcome": name, "share": mean(flags)} for name, flags in classes.items()]


def _success_row(steps: int, solved: NDArray[np.bool_]) -> Row:
    interval = wilson_interval(int(solved.sum()), len(solved))
    return {"thinking_steps": steps, "success_rate": mean(solved), "interval": interval}


def _time_rows(steps: list[int], times: Floats) -> list[Row]:
    return [
        {"thinking_steps": n} | {f"box_{k}": mean(box) for k, box in enumerate(by_level.T, 1)}
        for n, by_level in zip(steps, times, strict=True)
    ]


def _difficulty(levels: LevelSet, steps: list[int], solved: NDArray[np.bool_]) -> list[Row]:
    """Levels grouped by the fewest thinking steps that solve them."""
    heuristic = "manhattan" if levels.game is sokoban.GAME else None  # the paper's A*
    lengths = np.array([s.cost for s in solve_all(levels, node_limit=_NODE_LIMIT)], float)
    searches = solve_all(levels, heuristic=heuristic, node_limit=_NODE_LIMIT)
    nodes = np.array([search.expanded for search in searches])
    needed = np.where(solved.any(0), solved.argmax(0), len(steps))
    return [
        {"steps_needed": name, "levels": int((needed == index).sum())}
        | {"optimal_length": mean(lengths[needed == index])}
        | {"astar_nodes": mean(nodes[needed == index])}
        for index, name in enumerate([*steps, "never"])
    ]


def _over_training(folder: Path, levels: LevelSet) -> list[Row]:
    paths = sorted(folder.glob("*.safetensors"))
    rows = []
    for path in paths[:: -max(1, -(-len(paths) // _MOST_SNAPSHOTS))][::-1]:
        plain, thought = (
            evaluate(path, levels, thinking_steps=n).success_rate for n in (0, _EFFECT)
        )
        step = checkpoints.load(path)[1]["step"]
        rows.append({"step": step, "success_rate": plain, "effect": thought - plain})
    return rows


def _figure(results: dict[str, Any]) -> Figure:
    time_tables = {"time_to_box": "all levels", "time_to_box_newly_solved": "newly solved"}
    time_tables = {name: title for name, title in time_tables.items() if name in results}
    count = 4 + len(time_tables) + ("planning_effect" in results)
    figure, axes = panels(-(-count // 2), 2)
    free = iter(axes)

    ax, rows = next(free), results["success"]
    ax.plot(column(rows, "thinking_steps"), 100 * column(rows, "success_rate"), "o-")
    ax.fill_between(column(rows, "thinking_steps"), *100 * column(rows, "interval").T, alpha=0.2)
    label(ax, "thinking steps", "solved (%), with 95% interval")

    for name, title in time_tables.items():
        ax, rows = next(free), results[name]
        for box in list(rows[0])[1:]:
            ax.plot(
                column(rows, "thinking_steps"), column(rows, box), ".-", label=box.replace("_", " ")
            )
        label(ax, "thinking steps", "steps until placed", title, legend_beside=True)

    ax, rows = next(free), results["outcomes"][::-1]
    ax.barh([row["outcome"].replace(", ", ",\n") for row in rows], 100 * column(rows, "share"))
    ax.tick_params(axis="y", labelsize=6)
    label(ax, "levels (%)", "", f"after {_COMPARED} thinking steps")

    for name, text in ("optimal_length", "optimal length"), ("astar_nodes", "A* expansions"):
        ax, rows = next(free), results["difficulty"]
        ax.bar([str(row["steps_needed"]) for row in rows], np.nan_to_num(column(rows, name)))
        label(ax, "thinking steps needed", f"mean {text}")

    if rows := results.get("planning_effect"):
        ax = next(free)
        ax.plot(column(rows, "step"), 100 * column(rows, "effect"), "o-")
        label(ax, "training steps", f"gain from {_EFFECT} thinking steps (points)")
    for ax in free:
        ax.remove()
    return figure
