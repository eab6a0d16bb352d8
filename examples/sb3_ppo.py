"""Stable-Baselines3's PPO on easy Sokoban: python sb3_ppo.py [STEPS]"""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

from gym_gridplan.sb3 import GridPolicy, make_vec_env

ENV_ID = "GridPlan/Sokoban-Easy-v0"
steps = int(sys.argv[1]) if sys.argv[1:] else 2_400_000

rewards = {"step_reward": 0.0, "progress_reward": 0.3, "solve_reward": 1.0}
envs = make_vec_env(ENV_ID, 128, seed=0, max_episode_steps=24, crop_border=True, **rewards)
model = PPO(
    GridPolicy,
    envs,
    learning_rate=lambda left: 3e-3 * min(1, max(0, 2 * left)),
    n_steps=8,
    batch_size=256,
    n_epochs=1,
    gamma=0.93,
    gae_lambda=0.8,
    ent_coef=0.05,
    seed=0,
)
model.learn(steps).save("ppo-sokoban")

# One environment for each test level, and one episode in each.
count = min(1000, steps)
tests = make_vec_env(ENV_ID, count, levels="easy-test", crop_border=True)
tests.set_options([{"level": level} for level in range(count)])
returns, _ = evaluate_policy(model, tests, count, return_episode_rewards=True)
solved = sum(total > 0 for total in returns)  # under the default rewards, only solving pays
print(f"solved {solved / count:.1%} of easy-test")
