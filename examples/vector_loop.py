"""Step 1,024 Sokoban episodes at once: python vector_loop.py [STEPS]"""

import sys
import time

import gymnasium as gym
import numpy as np

import gym_gridplan  # noqa: F401  (registers the ids)

steps = int(sys.argv[1]) if sys.argv[1:] else 10_000
envs = gym.make_vec("GridPlan/Sokoban-Easy-v0", num_envs=1024)
rng = np.random.default_rng(0)
observations, info = envs.reset(seed=0)
solved = episodes = 0
started = time.perf_counter()
for _ in range(steps):
    observations, rewards, terminated, truncated, info = envs.step(rng.integers(4, size=1024))
    solved += np.count_nonzero(terminated)
    episodes += np.count_nonzero(terminated | truncated)
speed = steps * envs.num_envs / (time.perf_counter() - started)
print(f"{speed:,.0f} steps/s; random play solved {solved:,} of {episodes:,} episodes")
