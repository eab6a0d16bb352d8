import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import MaskablePPO, RecurrentPPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.vec_env import VecNormalize, VecVideoRecorder

from gym_gridplan import Expert, trajectory
from gym_gridplan.observations import OBS_TYPES
from gym_gridplan.sb3 import GridFeatures, GridPolicy, MaskableGridPolicy, make_vec_env

IDS = [f"GridPlan/{game}-Easy-v0" for game in ("Sokoban", "RushHour", "Tetris")]
SMALL = {"channels": 4, "depth": 2}
FEATURES = {"features_extractor_class": GridFeatures, "features_extractor_kwargs": SMALL}
SHORT = {"n_steps": 8, "batch_size": 16, "n_epochs": 1}


@pytest.mark.parametrize("env_id", IDS)
def test_an_ending_carries_what_sb3_needs(env_id):
    venv = make_vec_env(env_id, 2, seed=0)
    venv.set_options({"level": 5})
    first = venv.reset()
    path = trajectory(venv.envs.levels[5])
    idle = int(np.argmin(venv.env_method("action_masks")[1]))
    for step in range(50):
        actions = [path.actions[step] if step < len(path.actions) else 0, idle]
        observations, rewards, dones, infos = venv.step(np.array(actions))
        assert rewards.dtype == np.float32
        if step == len(path.actions) - 1:
            won = infos[0]
            assert dones.tolist() == [True, False]
            assert (won["is_success"], won["TimeLimit.truncated"]) == (True, False)
            assert (won["level_id"], won["episode"]["l"]) == (5, len(path.actions))
            assert np.array_equal(won["terminal_observation"], path.observations[-1])
            assert not np.array_equal(observations[0], path.observations[-1])
    assert (infos[1]["is_success"], infos[1]["TimeLimit.truncated"]) == (False, True)
    assert infos[1]["episode"]["r"] == pytest.approx(-5)
    assert np.array_equal(infos[1]["terminal_observation"], first[1])


def test_seeds_repeat_and_an_expert_succeeds():
    venv = make_vec_env(IDS[2], 4, seed=3)
    assert np.array_equal(venv.reset(), make_vec_env(IDS[2], 4, seed=3).reset())
    expert = Expert()
    infos = [info for _ in range(20) for info in venv.step(np.array(expert(venv.envs)))[3]]
    assert {info["is_success"] for info in infos if "episode" in info} == {True}


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("obs_type", OBS_TYPES)
def test_grid_features_take_every_observation(env_id, obs_type):
    venv = make_vec_env(env_id, 2, seed=0, obs_type=obs_type, board_size=(7, 8))
    model = PPO("MlpPolicy", venv, policy_kwargs=FEATURES, **SHORT).learn(16)
    assert model.policy.features_extractor.entry.in_channels == venv.observation_space.shape[2]


@pytest.mark.parametrize("env_id", IDS[:2])
@pytest.mark.parametrize(
    ("algorithm", "policy", "options"),
    [
        (PPO, GridPolicy, SHORT),
        (DQN, "MlpPolicy", {"buffer_size": 100, "learning_starts": 8}),
        (RecurrentPPO, "MlpLstmPolicy", SHORT),
        (MaskablePPO, MaskableGridPolicy, SHORT),
    ],
)
def test_learning_evaluating_saving_and_loading(env_id, algorithm, policy, options, tmp_path):
    venv, held_out = (make_vec_env(env_id, 2, seed=n, max_episode_steps=6) for n in (0, 1))
    kind = MaskableEvalCallback if algorithm is MaskablePPO else EvalCallback
    callback = kind(held_out, eval_freq=16, n_eval_episodes=2, log_path=tmp_path, verbose=0)
    model = algorithm(policy, venv, policy_kwargs=dict(FEATURES), **options).learn(32, callback)
    assert len(model.ep_success_buffer) >= 4
    assert np.load(tmp_path / "evaluations.npz")["successes"].shape == (1, 2)
    model.save(tmp_path / "model")
    observation, _ = gym.make(env_id).reset(seed=0)
    loaded = algorithm.load(tmp_path / "model", venv).learn(0)
    for ours, theirs in zip(model.policy.parameters(), loaded.policy.parameters(), strict=True):
        assert ours.equal(theirs)
    assert venv.action_space.contains(int(loaded.predict(observation)[0]))


@pytest.mark.parametrize("env_id", IDS)
def test_the_stock_cnn_takes_sprites(env_id):
    venv = make_vec_env(env_id, 2, obs_type="rgb", tile_size=9)
    assert PPO("CnnPolicy", venv, **SHORT).learn(16).num_timesteps == 16


def test_sb3_wrappers(tmp_path):
    venv = VecNormalize(make_vec_env(IDS[0], 2, render_mode="rgb_array"), norm_obs=False)
    venv = VecVideoRecorder(venv, str(tmp_path), lambda step: step == 0, video_length=2)
    venv.reset()
    for _ in range(3):
        venv.step(np.zeros(2, int))
    venv.close()
    assert len(list(tmp_path.glob("*.mp4"))) == 1
