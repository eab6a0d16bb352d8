"""Does the agent walk in cycles to buy time to think? (Garriga-Alonso et al., 2024)"""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ..baselines.agent import Agent
from ..baselines.episodes import Episode, play
from ..files import StrPath
from ..levels import LevelSet
from .recording import subject
from .report import Report, column, label, mean, panels
from .thinking import placements

_LATEST_START = 40
_EARLY = 5
_STATES_COMPARED = 30
_THINKING_STEPS = (0, 2, 6)
_CHUNK = 500


class Cycle(NamedTuple):
    start: int
    length: int


def cycles(episode: Episode) -> list[Cycle]:
    """Returns to an earlier position before the last placement, which start within 40 steps."""
    end = placements(episode).max(initial=0)
    positions = list(episode.positions()[:end])
    last_visit = {position: step for step, position in enumerate(positions)}
    found, step = [], 0
    while step < min(_LATEST_START, len(positions)):
        length = last_visit[positions[step]] - step
        if length >= 2:
            found.append(Cycle(step, length))
            step += length
        step += 1
    return found


def matching_states(original: Episode, replaced: Episode, cycle: Cycle) -> int:
    """How long the episode that thought instead of cycling follows the original, up to 30."""
    wanted = original.positions()[cycle.start + cycle.length + 1 :][:_STATES_COMPARED]
    pairs = zip(wanted, replaced.positions()[cycle.start + 1 :], strict=False)
    return next((count for count, (a, b) in enumerate(pairs) if a != b), _STATES_COMPARED)


def pacing(agent: Agent | StrPath, levels: Any = None, *, count: int | None = 300) -> Report:
    """Cycles with and without thinking, and what happens when thinking replaces one."""
    agent, levels = subject(agent, levels, count)
    found: dict[int, list[Cycle]] = {n: [] for n in _THINKING_STEPS}
    replacements: list[tuple[int, bool]] = []
    for first in range(0, len(levels), _CHUNK):
        for n in _THINKING_STEPS:
            episodes = play(agent, levels[first : first + _CHUNK], thinking_steps=n)
            cases = [(episode, cycle) for episode in episodes for cycle in cycles(episode)]
            found[n] += [cycle for _, cycle in cases]
            if n == 0 and cases:
                replacements += _replace(agent, cases)
    matched, stayed_away = np.array(replacements, float).reshape(-1, 2).T
    early = {n: sum(cycle.start < _EARLY for cycle in found[n]) for n in found}
    results = {
        "levels": len(levels),
        "early_cycles_removed": 1 - early[6] / early[0] if early[0] else None,
        "no_new_cycle_after_replacing": mean(stayed_away),
        "same_play_after_replacing": mean(matched == _STATES_COMPARED),
        "cycles": [
            {"thinking_steps": n, "cycles": len(found[n]), "early": early[n]}
            | {"mean_start": mean([cycle.start for cycle in found[n]])}
            | {"mean_length": mean([cycle.length for cycle in found[n]])}
            for n in found
        ],
        "replacing": [
            {"states": states, "same_play": mean(matched >= states)}
            for states in (1, 2, 5, 10, 20, _STATES_COMPARED)
        ],
    }
    return Report(results, {"pacing": _figure(results, found[0])})


def _replace(agent: Agent, cases: list[tuple[Episode, Cycle]]) -> list[tuple[int, bool]]:
    starts, lengths = np.array([cycle for _, cycle in cases]).T
    levels = LevelSet.join(episode.level for episode, _ in cases)
    episodes = play(agent, levels, thinking_steps=lengths, think_at=starts)
    return [
        (
            matching_states(original, replaced, cycle),
            not any(0 <= new.start - cycle.start < cycle.length for new in cycles(replaced)),
        )
        for (original, cycle), replaced in zip(cases, episodes, strict=True)
    ]


def _figure(results: dict[str, Any], unprompted: list[Cycle]) -> Figure:
    figure, (starts, lengths, early, same) = panels(4, size=(2.9, 2.6))
    starts.hist([cycle.start for cycle in unprompted], range(_LATEST_START + 1))
    label(starts, "step at which a cycle starts", "cycles")
    lengths.hist([min(cycle.length, 30) for cycle in unprompted], range(2, 32))
    label(lengths, "length (30 or more at the right)", "cycles")
    rows = results["cycles"]
    early.bar([str(row["thinking_steps"]) for row in rows], column(rows, "early"))
    label(early, "thinking steps", f"cycles in the first {_EARLY} steps")
    rows = results["replacing"]
    same.plot(column(rows, "states"), 100 * column(rows, "same_play"), "o-")
    same.set_ylim(0, 100)
    label(same, "steps after a replaced cycle", "same play (%)")
    return figure
