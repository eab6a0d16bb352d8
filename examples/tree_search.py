"""Breadth-first search with get_state and set_state: a vector environment tries all four moves."""

from collections import deque

import gymnasium as gym
import numpy as np

import gym_gridplan

envs = gym.make_vec("GridPlan/Sokoban-Easy-v0", num_envs=4, max_episode_steps=-1)
envs.reset(options={"level": 3})
optimum = gym_gridplan.solve(envs.positions()[0]).cost

frontier, seen, plan = deque([(envs.get_state()[0], [])]), set(), None
while plan is None:
    state, path = frontier.popleft()
    envs.set_state(state)  # one state goes to all four
    observations, _, solved, _, _ = envs.step(np.arange(4))
    for action, child in enumerate(envs.get_state()):
        if solved[action]:
            plan = [*path, action]
        elif (key := observations[action].tobytes()) not in seen:
            seen.add(key)
            frontier.append((child, [*path, action]))
print(f"plan {plan} after {len(seen)} positions")
assert len(plan) == optimum
