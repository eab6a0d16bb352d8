"""Optimal play as a policy and as training data."""

from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .game import Bytes
from .levels import Level
from .solving import as_levels, solve


@dataclass(frozen=True)
class Trajectory:
    observations: Bytes  # one more than there are actions: the last shows the solved level
    actions: NDArray[np.int64]
    steps_to_go: NDArray[np.int64]  # for each observation


def trajectory(level: Level, *, time_limit: float | None = None, **env_options: Any) -> Trajectory:
    """A shortest solution, with the observations of an environment made with `env_options`."""
    solution = solve(level, time_limit=time_limit)
    if solution.status != "solved":
        raise ValueError(f"the level has no trajectory: its status is {solution.status!r}")
    env = gymnasium.make(level.game.env_id, levels=level, **env_options).unwrapped
    observations = [env.reset()[0], *(env.step(action)[0] for action in solution.actions)]
    return Trajectory(
        np.stack(observations),
        np.array(solution.actions, np.int64),
        np.arange(len(solution.actions), -1, -1),
    )


class Expert:
    """An optimal policy: `expert(env)` is the next action from where the environment stands.

    It searches again only when the episode leaves its plan. Where the position is solved or no
    plan is found, the action is None. A vector environment gets a list. Keywords go to `solve`.
    """

    def __init__(self, **solve_options: Any) -> None:
        self._options = solve_options
        self._plans: dict[int, dict[Level, int]] = {}

    def __call__(self, env: Any) -> Any:
        actions = [self._action(index, level) for index, level in enumerate(as_levels(env))]
        return actions if hasattr(env, "num_envs") else actions[0]

    def _action(self, index: int, position: Level) -> int | None:
        if position not in self._plans.get(index, ()):
            actions = solve(position, **self._options).actions
            self._plans[index] = dict(zip(position.replay(actions), actions, strict=False))
        return self._plans[index].get(position)
