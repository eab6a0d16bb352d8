"""Levels as grounded STRIPS tasks, for the relaxation heuristics and for PDDL planners."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from . import checks
from ._core.game import PART

if TYPE_CHECKING:
    from .game import Metric
    from .levels import Level

WAYS = ("up", "down", "left", "right")


def fact(cell: int, part: int) -> int:
    """The cell holds this part. Objects of one kind are interchangeable, so none is named."""
    return cell * (PART + 1) + part


class Action(NamedTuple):
    needs: list[int]
    adds: list[int]
    cost: int
    deletes: list[int]
    name: str


@dataclass(frozen=True)
class Task:
    actions: list[Action]
    goal: list[int]
    part_names: Mapping[int, str]


def initial_facts(level: Level) -> list[int]:
    return [fact(cell, part) for cell, part in enumerate((level.board & PART).ravel().tolist())]


def ground(level: Level, metric: Metric) -> Task:
    """The task with only those actions that the relaxation can reach."""
    task = level.game.strips(level, metric)
    waiting: defaultdict[int, list[int]] = defaultdict(list)
    for index, action in enumerate(task.actions):
        for needed in action.needs:
            waiting[needed].append(index)
    missing = [len(action.needs) for action in task.actions]
    reached = initial_facts(level)
    while reached:
        for index in waiting.pop(reached.pop(), ()):
            missing[index] -= 1
            if not missing[index]:
                reached += task.actions[index].adds
    return replace(task, actions=[a for a, n in zip(task.actions, missing, strict=True) if not n])


def to_pddl(level: Level, metric: str = "moves") -> tuple[str, str]:
    """A propositional domain and its problem. Action costs appear only if the metric has any."""
    checks.one_of("metric", metric, level.game.metrics)
    task = ground(level, level.game.metrics[metric])
    has_costs = any(action.cost != 1 for action in task.actions)
    used = {*task.goal, *(f for a in task.actions for f in (*a.needs, *a.adds, *a.deletes))}

    def atoms(facts: Iterable[int], form: str = "{}") -> str:
        places = ((divmod(f // (PART + 1), level.board.shape[1]), f & PART) for f in facts)
        return " ".join(form.format(f"({task.part_names[p]}-{r}-{c})") for (r, c), p in places)

    domain = [
        f"(define (domain {level.game.name})",
        f"  (:requirements :strips{' :action-costs' * has_costs})",
        f"  (:predicates {atoms(sorted(used))})",
        *["  (:functions (total-cost) - number)"] * has_costs,
    ]
    for action in task.actions:
        cost = f" (increase (total-cost) {action.cost})" * has_costs
        domain += [
            f"  (:action {action.name} :parameters ()",
            f"    :precondition (and {atoms(action.needs)})",
            f"    :effect (and {atoms(action.adds)} {atoms(action.deletes, '(not {})')}{cost}))",
        ]
    start = atoms(f for f in initial_facts(level) if f in used)
    problem = [
        f"(define (problem level) (:domain {level.game.name})",
        f"  (:init {start}{' (= (total-cost) 0)' * has_costs})",
        f"  (:goal (and {atoms(task.goal)}))",
        *["  (:metric minimize (total-cost))"] * has_costs,
    ]
    return "\n".join([*domain, ")\n"]), "\n".join([*problem, ")\n"])
