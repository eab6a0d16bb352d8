"""Play one episode of each game with random legal moves."""

import gymnasium as gym
import numpy as np

import gym_gridplan  # noqa: F401  (registers the ids)

for env_id in "GridPlan/Sokoban-Easy-v0", "GridPlan/RushHour-Easy-v0", "GridPlan/Tetris-Easy-v0":
    env = gym.make(env_id, render_mode="ansi")
    env.action_space.seed(0)
    observation, info = env.reset(seed=0)
    print(env_id, env.render(), sep="\n")
    total, terminated, truncated = 0.0, False, False
    while not (terminated or truncated):
        action = env.action_space.sample(env.unwrapped.action_masks().astype(np.int8))
        observation, reward, terminated, truncated, info = env.step(action)
        total += reward
    print(f"level {info['level_id']}: solved {info['is_success']}, return {total:.1f}\n")
