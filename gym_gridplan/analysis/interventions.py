"""Does writing a plan into the cell state steer the agent? (Bush et al., 2025)"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor

from .._core.game import DIRECTIONS
from ..baselines.agent import Agent
from ..baselines.episodes import Episode, Moment, play
from ..baselines.evaluation import wilson_interval
from ..files import StrPath
from ..levels import LevelSet
from .labels import CONCEPTS, NEVER, concept_labels, occupants
from .linear_probes import Probes, probes_for
from .plans import draw_plan
from .recording import drc_of, inner, subject
from .report import COLOURS, Report, Row, column, label, panels
from .shortcuts import KINDS, Shortcut, Square, route, shortcut_levels

_STEP_LIMIT = 114


class Steering(NamedTuple):
    case: Shortcut
    layer: int
    vectors: Tensor  # (classes, channels), with the strength applied


def interventions(
    agent: Agent | StrPath,
    levels: Any = None,
    *,
    count: int = 24,
    strengths: Sequence[float] = (1, 2, 4),
    trained: Probes | StrPath | None = None,
) -> Report:
    """How often steering makes the agent solve `count` levels of each kind by the long route.

    Unless they are `trained` already, the probes are trained on `levels`.
    """
    agent, _ = subject(agent, None, 1)
    trained = probes_for(agent, trained, levels=levels, sizes=[1], seeds=1)
    generator = torch.Generator().manual_seed(0)
    rows: list[Row] = []
    unsteered: list[Row] = []
    examples: dict[str, tuple[Episode, Episode]] = {}
    for kind, concept in zip(KINDS, CONCEPTS, strict=True):
        cases = shortcut_levels(kind, count)
        plain = list(play(agent, LevelSet.join(c.level for c in cases), max_steps=_STEP_LIMIT))
        natural = list(map(took_long_route, cases, plain))
        solved = float(np.mean([episode.solved for episode in plain]))
        unsteered.append({"kind": kind, "solved": solved, "success": float(np.mean(natural))})
        for layer, strength in itertools.product(range(drc_of(agent).depth), strengths):
            vectors = strength * trained.vectors(layer, concept)
            noise = torch.randn(count, *vectors.shape, generator=generator)
            noise *= vectors.norm(dim=-1, keepdim=True) / noise.norm(dim=-1, keepdim=True)
            pairs = zip(cases * 2, [*[vectors] * count, *noise], strict=True)
            episodes = steer(agent, kind, [Steering(case, layer, v) for case, v in pairs])
            wins = list(map(took_long_route, cases * 2, episodes))
            rows.append(
                {"kind": kind, "layer": layer + 1, "strength": strength}
                | {"success": sum(wins[:count]) / count, "random": sum(wins[count:]) / count}
                | {"interval": wilson_interval(sum(wins[:count]), count)}
            )
            for index in range(count):
                if wins[index] and plain[index].solved and not natural[index]:
                    examples.setdefault(kind, (plain[index], episodes[index]))
        examples.setdefault(kind, (plain[0], episodes[0]))
    results = {"levels": count, "unsteered": unsteered, "steered": rows}
    return Report(results, {"interventions": _figure(rows), "routes": _pictures(examples)})


def took_long_route(case: Shortcut, episode: Episode) -> bool:
    moves = [action for action in episode.actions.tolist() if action < len(DIRECTIONS)]
    return episode.solved and case.short_route[0] not in route(case.level, moves, case.start)


def steer(agent: Agent, kind: str, steerings: Sequence[Steering]) -> list[Episode]:
    """On every tick, add NEVER on the short route, and the long route's first move until made."""
    levels = LevelSet.join(steering.case.level for steering in steerings)
    channels = steerings[0].vectors.shape[1]
    lasting = torch.zeros(len(levels), *(side - 2 for side in levels.board_size), channels)
    passing = torch.zeros_like(lasting)
    marked = np.array([_marked_square(kind, steering.case) for steering in steerings]) - 1
    for index, (case, _, vectors) in enumerate(steerings):
        for row, col in case.short_route:
            lasting[index, row - 1, col - 1] = vectors[NEVER]
        passing[index, marked[index, 0], marked[index, 1]] = vectors[1 + case.direction]
    layers = np.array([steering.layer for steering in steerings])
    pending = np.ones(len(levels), bool)

    def add(moment: Moment, cell: Tensor) -> Tensor | None:
        chosen = layers[moment.episodes] == moment.layer
        if not chosen.any():
            return None
        present = occupants(moment.boards)[:, KINDS.index(kind)]
        rows, cols = marked[moment.episodes].T
        pending[moment.episodes] &= present[np.arange(len(rows)), rows, cols] == (kind == "box")
        waiting = torch.from_numpy(pending[moment.episodes])[:, None, None, None]
        change = lasting[moment.episodes] + waiting * passing[moment.episodes]
        edited = cell.clone()
        inner(edited, levels.board_size)[chosen] += change[chosen].to(cell)
        return edited

    return list(play(agent, levels, hook=add, max_steps=_STEP_LIMIT, progress=False))


def _marked_square(kind: str, case: Shortcut) -> Square:
    """The player is led onto a square, and a box off one."""
    down, right = DIRECTIONS[case.direction]
    return case.start if kind == "box" else (case.start[0] + down, case.start[1] + right)


def _figure(rows: list[Row]) -> Figure:
    figure, axes = panels(len(KINDS))
    for kind, ax in zip(KINDS, axes, strict=True):
        for layer, colour in zip(sorted({row["layer"] for row in rows}), itertools.cycle(COLOURS)):
            own = [row for row in rows if (row["kind"], row["layer"]) == (kind, layer)]
            strengths = column(own, "strength")
            ax.plot(strengths, 100 * column(own, "success"), "o-", c=colour, label=f"layer {layer}")
            ax.plot(strengths, 100 * column(own, "random"), ".:", c=colour)
        ax.set_ylim(-3, 103)
        title = f"{kind.title()}-Shortcut"
        label(ax, "strength (dotted: random vectors)", "solved by the long route (%)", title)
    return figure


def _pictures(examples: dict[str, Any]) -> Figure:
    figure, axes = panels(2 * len(KINDS), size=(2.6, 2.7))
    for ax, (kind, steered) in zip(axes, itertools.product(KINDS, (False, True)), strict=True):
        episode = examples[kind][steered]
        walked = concept_labels(episode)[0]
        walked[1 - KINDS.index(kind)] = NEVER
        draw_plan(ax, episode.level, walked, f"{kind}'s route, {'steered' if steered else 'alone'}")
    return figure
