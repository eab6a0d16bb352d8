"""Train a DRC with IMPALA, then drive it by hand: python train_impala.py [STEPS]"""

import sys

import gymnasium as gym

from gym_gridplan.baselines import evaluate, load_agent, train

steps = int(sys.argv[1]) if sys.argv[1:] else 100_000
result = train("tetris-easy", total_steps=steps, seed=1)
agent = load_agent(result.folder)
print(evaluate(agent, "easy-test"))

env = gym.make(agent.env_id, render_mode="ansi", **agent.env_keywords)
observation, info = env.reset(seed=0)
agent.reset()
terminated = truncated = False
while not (terminated or truncated):
    action = agent.act(observation, env.unwrapped.action_masks())
    observation, reward, terminated, truncated, info = env.step(action)
print(env.render(), info, sep="\n")
