"""The single environment."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import checks
from ._core.batch import Autoreset
from .base_env import METADATA, BaseEnv, State
from .game import Bytes


class GridEnv(BaseEnv, gymnasium.Env[Bytes, Any]):
    """One episode of a game. `gym.make` adds the time limit around it."""

    metadata = METADATA

    def __init__(self, **options: Any) -> None:
        self._configure(1, (0, 0), Autoreset.DISABLED, True, 1, **options)
        self.observation_space = self.view.space(self.game)
        self.action_space = spaces.Discrete(self._batch.game.action_count)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """Start on a random level, or on `options["level"]`."""
        level = -1
        if options:
            for name in options:
                checks.one_of("a reset option", name, ["level"])
            if options["level"] is not None:
                level = checks.integer("level", options["level"], 0, len(self.levels) - 1)
        if seed is not None or not self._batch.started:
            self._batch.seed(self._streams(seed, 1), np.ones(1, bool))
            super().reset(seed=None if seed is None else int(seed))
        result = self._batch.reset_one(level)
        if self.render_mode == "human":
            self.render()
        return result

    def step(self, action: Any) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        result = self._batch.step_one(action)
        if self.render_mode == "human":
            self.render()
        return result

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. If none is legal, action 0 is marked."""
        return self._batch.masks(True)

    def get_state(self) -> State:
        """A copy of the level id, the position, the clock and the random state."""
        return self._batch.get_state().reshape(())

    def set_state(self, state: State) -> Bytes:
        """Go back to a saved state, and return its observation."""
        self._restore(state, 1)
        observation: Bytes = self._batch.observe()[0]
        return observation

    def render(self) -> Any:
        frames = self._render_all()
        return None if frames is None else frames[0]

    def close(self) -> None:
        self._close_window()
