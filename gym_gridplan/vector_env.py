"""The native vector environment."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import checks
from ._core.batch import Autoreset
from .base_env import METADATA, BaseEnv, State
from .game import Bytes
from .parallel import worker_count

Flags = NDArray[np.bool_]

MAX_ENVS = 1 << 24
MAX_EPISODE_STEPS = 2**31 - 1


class GridVectorEnv(BaseEnv, VectorEnv[Bytes, Any, Any]):
    """Many episodes of a game, stepped in one compiled call.

    Episodes are cut at `max_episode_steps` (None or -1 for never) or, with `min_episode_steps`,
    at a limit drawn between the two for each episode. With `copy=False`, the observations are one
    read-only array that the next call changes. `workers` threads (None for all cores) share each
    step, which pays only in very large batches.
    """

    metadata = METADATA

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        min_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        workers: int | None = 1,
        **options: Any,
    ) -> None:
        self.num_envs = checks.integer("num_envs", num_envs, 1, MAX_ENVS)
        if not isinstance(autoreset_mode, AutoresetMode):
            checks.one_of("autoreset_mode", autoreset_mode, [mode.value for mode in AutoresetMode])
        mode = AutoresetMode(autoreset_mode)
        limits = _limits(min_episode_steps, max_episode_steps)
        checks.one_of("copy", copy, (False, True))
        self.copy = copy
        workers = min(worker_count(workers), self.num_envs)
        self._configure(self.num_envs, limits, Autoreset[mode.name], copy, workers, **options)
        self.metadata = {**METADATA, "autoreset_mode": mode}
        self.single_observation_space = self.view.space(self.game)
        self.single_action_space = spaces.Discrete(self._batch.game.action_count)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @functools.cached_property
    def observation_space(self) -> spaces.Box:  # type: ignore[override]
        """Built on first use: a Box takes four times the memory of the observations."""
        single = self.single_observation_space
        assert isinstance(single, spaces.Box)
        return spaces.Box(0, int(single.high.max()), (self.num_envs, *single.shape), np.uint8)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Bytes, dict[str, Any]]:
        """Start new episodes: all, or those in `options["reset_mask"]`.

        `options["level"]` is one level id, or one for each environment. An int seed gives
        independent streams; a list gives those of single environments with these seeds.
        """
        options = options or {}
        for name in options:
            checks.one_of("a reset option", name, ["level", "reset_mask"])
        chosen = self._chosen(options.get("reset_mask"))
        levels = self._level_ids(options.get("level"))
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise ValueError(f"expected {self.num_envs} seeds, not {len(seed)}")
            streams = np.concatenate([self._streams(one, 1) for one in seed])
            given = np.array([one is not None or not self._batch.started for one in seed])
            self._batch.seed(streams, chosen & given)
        elif seed is not None or not self._batch.started:
            self._batch.seed(self._streams(seed, self.num_envs), chosen)
            super().reset(seed=None if seed is None else int(seed))
        result = self._batch.reset(levels, chosen)
        if self.render_mode == "human":
            self.render()
        return result

    def _chosen(self, mask: Any) -> Flags:
        if mask is None:
            return np.ones(self.num_envs, bool)
        if not isinstance(mask, np.ndarray) or mask.dtype != bool:
            raise TypeError("reset_mask must be a NumPy array of bools")
        if mask.shape != (self.num_envs,) or not mask.any():
            raise ValueError(f"reset_mask must have shape ({self.num_envs},) and a True in it")
        return np.ascontiguousarray(mask)

    def _level_ids(self, level: Any) -> NDArray[np.int64]:
        if level is None:
            return np.full(self.num_envs, -1, np.int64)
        ids = np.asarray(level)
        if ids.dtype.kind not in "iu":
            raise TypeError(f"level ids are integers, not {ids.dtype}")
        if ids.shape not in ((), (self.num_envs,)):
            raise ValueError(f"expected one level id or {self.num_envs}, not shape {ids.shape}")
        for extreme in ids.min(), ids.max():
            checks.integer("level", extreme, 0, len(self.levels) - 1)
        return np.full(self.num_envs, ids, np.int64)

    def step(self, actions: Any) -> tuple[Bytes, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        result = self._batch.step(actions)
        if self.render_mode == "human":
            self.render()
        return result

    def action_masks(self) -> Flags:
        """(environments, actions): True where legal. A row with none has action 0 marked."""
        return self._batch.masks()

    def get_state(self) -> State:
        """One record for each environment. Index, repeat or save it like any array."""
        return self._batch.get_state()

    def set_state(self, state: State) -> Bytes:
        """Restore a state for each environment, or one for all; return the observations."""
        self._restore(state, self.num_envs)
        return self._batch.observe()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As on Gymnasium's own vector environments, for the methods that only read."""
        checks.one_of("a method to call", name, ("action_masks", "get_state", "render"))
        results = getattr(self, name)(*args, **kwargs)
        return (None,) * self.num_envs if results is None else tuple(results)

    def render(self) -> Any:
        frames = self._render_all()
        return None if frames is None else tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        self._close_window()


def _limits(least: int | None, most: int | None) -> tuple[int, int]:
    if most is None or most == -1:
        if least is not None:
            raise ValueError("min_episode_steps needs max_episode_steps")
        return 0, 0
    most = checks.integer("max_episode_steps", most, 1, MAX_EPISODE_STEPS)
    if least is not None and checks.integer("min_episode_steps", least, 1) > most:
        raise ValueError(f"max_episode_steps is {most}: lower min_episode_steps ({least}) too")
    return most if least is None else int(least), most
