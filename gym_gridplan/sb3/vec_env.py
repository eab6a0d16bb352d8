"""A Stable-Baselines3 `VecEnv` over the native batch."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from .. import checks
from ..vector_env import GridVectorEnv


class GridVecEnv(VecEnv):
    """A `VecEnv` that needs no Monitor. `envs` is the native vector environment under it."""

    def __init__(self, envs: GridVectorEnv) -> None:
        if not envs.copy:
            raise ValueError("Stable-Baselines3 keeps observations, so it cannot use copy=False")
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self._seed: int | None = None
        self._returns = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._created = time.time()

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Applies at the next reset. Unlike SB3's seed + i, runs 0 and 1 share no stream."""
        self._seed = seed
        return [seed] * self.num_envs

    def reset(self) -> np.ndarray:
        observations, info = self.envs.reset(seed=self._seed)
        if any(self._options):
            for name in {name for options in self._options for name in options}:
                checks.one_of("a reset option", name, ["level"])
            drawn = zip(self._options, info["level_id"].tolist(), strict=True)
            levels = [options.get("level", level) for options, level in drawn]
            observations, info = self.envs.reset(options={"level": levels})
        self._seed = None
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        self.reset_infos = [{"level_id": n, "is_success": False} for n in info["level_id"].tolist()]
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, solved, cut, info = self.envs.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos = [{"level_id": n, "is_success": False} for n in info["level_id"].tolist()]
        dones = solved | cut
        for index in dones.nonzero()[0].tolist() if "final_obs" in info else ():
            self.reset_infos[index] = infos[index]
            infos[index] = {
                "level_id": info["final_info"]["level_id"].item(index),
                "is_success": solved.item(index),
                "TimeLimit.truncated": cut.item(index),
                "terminal_observation": info["final_obs"][index],
                "episode": {
                    "r": self._returns.item(index),
                    "l": self._lengths.item(index),
                    "t": time.time() - self._created,
                },
            }
            self._returns[index] = self._lengths[index] = 0
        return observations, rewards.astype(np.float32), dones, infos

    def action_masks(self) -> np.ndarray:
        return self.envs.action_masks()

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[np.ndarray | None]:
        return [position.picture() for position in self.envs.positions()]

    def render(self, mode: str | None = None) -> Any:
        return super().render(mode) if self.render_mode == "rgb_array" else self.envs.render()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        is_space = attr_name in ("observation_space", "action_space")
        value = getattr(self.envs, f"single_{attr_name}" if is_space else attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ValueError("the environments are one batch: an attribute is set for all or none")
        setattr(self.envs, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Calls a method that reads the batch, and gives each environment's part."""
        checks.one_of(
            "method_name", method_name, ["action_masks", "get_state", "positions", "render"]
        )
        batch = getattr(self.envs, method_name)(*args, **kwargs)
        return [None if batch is None else batch[index] for index in self._get_indices(indices)]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        # SB3 asks about Monitor to learn whether infos carry episode statistics.
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]


def make_vec_env(
    env_id: str, n_envs: int = 1, seed: int | None = None, **env_kwargs: Any
) -> GridVecEnv:
    """Keywords are those of `gym.make_vec`; they may also come as `env_kwargs={...}`."""
    env_kwargs |= env_kwargs.pop("env_kwargs", None) or {}
    envs = gymnasium.make_vec(env_id, n_envs, autoreset_mode="SameStep", **env_kwargs)
    if not isinstance(envs, GridVectorEnv):
        raise ValueError(f"{env_id!r} is not a GridPlan environment")
    wrapped = GridVecEnv(envs)
    wrapped.seed(seed)
    return wrapped
