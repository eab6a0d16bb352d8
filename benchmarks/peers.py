"""Environment speed beside peers and lower bounds. Jumanji needs `pip install jumanji dm-tree`."""

from typing import Any

import gymnasium as gym
import numpy as np
from timing import Rows, in_new_process, report, seconds, single_step_seconds, step_seconds

import gym_gridplan  # noqa: F401  (registers the ids)

IDS = [f"GridPlan/{game}-v0" for game in ("Sokoban", "RushHour", "Tetris")]


def jumanji_step_seconds(count: int) -> float:
    import jax
    from jumanji.environments import Sokoban
    from jumanji.environments.routing.sokoban.generator import ToyGenerator
    from jumanji.wrappers import AutoResetWrapper

    env = AutoResetWrapper(Sokoban(generator=ToyGenerator()))
    state, _ = jax.vmap(env.reset)(jax.random.split(jax.random.PRNGKey(0), count))
    actions = list(jax.random.randint(jax.random.PRNGKey(1), (30, count), 0, 4))
    step = jax.jit(jax.vmap(env.step))
    step(state, actions[0])

    def steps() -> None:
        nonlocal state
        for batch in actions:
            state, timestep = step(state, batch)
        jax.block_until_ready(timestep)

    return seconds(steps) / len(actions)


def jumanji() -> Rows:
    """millions of RGB Sokoban steps a second"""
    for count in 256, 4096:
        ours = step_seconds(gym.make_vec(IDS[0], count, obs_type="rgb"))
        theirs = jumanji_step_seconds(count)
        speeds = {"ours": count / ours / 1e6, "jumanji": count / theirs / 1e6}
        yield {"environments": count, **speeds, "ratio": theirs / ours}


class Idle(gym.Env[Any, Any]):
    observation_space = gym.spaces.Box(0, 1, (10, 10, 7), np.uint8)
    action_space = gym.spaces.Discrete(4)
    observation = np.zeros((10, 10, 7), np.uint8)

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        return self.observation, {}

    def step(self, action: Any) -> Any:
        return self.observation, 0.0, False, False, {}


def single() -> Rows:
    """a gym.make step over that of an environment that does nothing"""
    gym.logger.min_level = gym.logger.ERROR
    gym.register("Idle-v0", Idle, max_episode_steps=120)
    gym.register(
        "Bare-v0", Idle, max_episode_steps=120, order_enforce=False, disable_env_checker=True
    )
    idle, bare = (single_step_seconds(gym.make(name)) for name in ("Idle-v0", "Bare-v0"))
    for env_id in IDS:
        ours = single_step_seconds(gym.make(env_id))
        yield {
            "id": env_id,
            "ns": ours * 1e9,
            "default wrappers": ours / idle,
            "our wrappers": ours / bare,
        }


def games() -> Rows:
    """256 environments, symbolic, legal actions"""
    for env_id in IDS:
        yield {"id": env_id, "million steps/s": 256e-6 / step_seconds(gym.make_vec(env_id, 256))}


def sprites() -> Rows:
    """a Sokoban step at 8 pixels a tile over a copy of its frames"""
    for count in 256, 4096:
        envs = gym.make_vec(IDS[0], count, obs_type="rgb", tile_size=8)
        copy = seconds(envs.reset(seed=0)[0].copy)
        yield {"environments": count, "ratio": step_seconds(envs, steps=121) / copy}


def sb3() -> Rows:
    """millions of steps a second at 256 environments"""
    from stable_baselines3.common.vec_env import DummyVecEnv

    from gym_gridplan.sb3 import make_vec_env

    for env_id in IDS:
        ours = vec_env_seconds(make_vec_env(env_id, 256))
        dummy = vec_env_seconds(DummyVecEnv([lambda env_id=env_id: gym.make(env_id)] * 256))
        yield {
            "id": env_id,
            "ours": 256e-6 / ours,
            "DummyVecEnv": 256e-6 / dummy,
            "ratio": dummy / ours,
        }


def vec_env_seconds(venv: Any) -> float:
    venv.reset()
    actions = np.random.default_rng(0).integers(venv.action_space.n, size=(120, venv.num_envs))
    return seconds(lambda: [venv.step(batch)[1].size for batch in actions]) / len(actions)


def start() -> Rows:
    """seconds from `import gymnasium` to a first reset"""
    for env_id in IDS:
        code = f"""import time, gymnasium; started = time.perf_counter()
import gym_gridplan; gymnasium.make({env_id!r}).reset(); print(time.perf_counter() - started)"""
        yield {"id": env_id, "seconds": min(in_new_process(code)[0] for _ in range(5))}


if __name__ == "__main__":
    report(jumanji, single, games, sprites, sb3, start)
