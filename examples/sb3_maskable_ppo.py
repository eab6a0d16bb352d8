"""MaskablePPO on easy Rush Hour or Tetris: python sb3_maskable_ppo.py [STEPS] [RushHour|Tetris]"""

import sys

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy

from gym_gridplan.sb3 import MaskableGridPolicy, make_vec_env

steps = int(sys.argv[1]) if sys.argv[1:] else 200_000
env_id = f"GridPlan/{sys.argv[2] if sys.argv[2:] else 'RushHour'}-Easy-v0"

rewards = {"step_reward": 0.0, "progress_reward": 0.1, "solve_reward": 1.0}
model = MaskablePPO(
    MaskableGridPolicy,
    make_vec_env(env_id, 128, seed=0, max_episode_steps=24, **rewards),
    learning_rate=lambda left: 3e-3 * min(1, max(0, 2 * left)),
    n_steps=16,
    batch_size=256,
    n_epochs=2,
    gamma=0.9,
    gae_lambda=0.8,
    ent_coef=0.02,
    seed=0,
)
model.learn(steps).save("maskable-ppo")

# One environment for each test level, and one episode in each.
count = min(len(make_vec_env(env_id, levels="easy-test").envs.levels), steps)
tests = make_vec_env(env_id, count, levels="easy-test")
tests.set_options([{"level": level} for level in range(count)])
returns, _ = evaluate_policy(model, tests, count, return_episode_rewards=True)
solved = sum(total > 0 for total in returns)  # under the default rewards, only solving pays
print(f"solved {solved / count:.1%} of easy-test")
