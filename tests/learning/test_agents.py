import gymnasium as gym
import numpy as np
import pytest
import safetensors.torch
import torch
from tiny import untrained

from gym_gridplan import rush_hour, sokoban
from gym_gridplan.baselines import checkpoints, evaluate, load_agent, load_heuristic, play
from gym_gridplan.baselines.evaluation import wilson_interval

# Well under what each solves, and far over what a broken one would.
BUNDLED = {
    "drc33-sokoban": 0.8,
    "drc33-sokoban-impala": 0.6,
    "drc-rush-hour": 0.8,
    "drc-tetris": 0.85,
}


def drive(agent, levels, index, thinking_steps=0, limit=120):
    env = gym.make(agent.env_id, levels=levels, max_episode_steps=limit, **agent.env_keywords)
    observation, _ = env.reset(options={"level": index})
    agent.reset()
    for _ in range(thinking_steps):
        agent.think(observation)
    actions, total, ended = [], 0.0, False
    while not ended:
        actions.append(agent.act(observation, env.unwrapped.action_masks()))
        observation, reward, solved, cut, _ = env.step(actions[-1])
        total, ended = total + reward, solved or cut
    return actions, total, solved


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_agents_play(name):
    agent = load_agent(name)
    assert evaluate(agent, agent.load_levels()[:40]).success_rate >= BUNDLED[name]


@pytest.mark.parametrize("thinking_steps", [0, 3])
def test_batched_play_equals_driving_one_environment(thinking_steps):
    agent, levels = load_agent("drc-tetris"), load_agent("drc-tetris").load_levels()[:6]
    by_hand = [drive(agent, levels, index, thinking_steps, 14) for index in range(6)]
    episodes = list(play(agent, levels, thinking_steps=thinking_steps, max_steps=14))
    assert [episode.actions.tolist() for episode in episodes] == [case[0] for case in by_hand]
    result = evaluate(agent, levels, thinking_steps=thinking_steps, max_steps=14)
    assert result.solved == sum(case[2] for case in by_hand)
    assert result.mean_return == pytest.approx(np.mean([case[1] for case in by_hand]))


def test_wilson_interval_matches_newcombes_examples():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_the_wrong_game_or_observation_is_refused():
    agent = untrained()
    with pytest.raises(ValueError, match="rush-hour levels, not sokoban"):
        evaluate(agent, rush_hour.load("test"))
    for env_id, obs_type in (
        ("Sokoban", "rgb"),
        ("Tetris", "symbolic"),
        ("Sokoban", "multi_layered"),
    ):
        observation, _ = gym.make(f"GridPlan/{env_id}-v0", obs_type=obs_type).reset(seed=0)
        with pytest.raises(ValueError, match="needs the observations of"):
            agent.act(observation)


def test_only_a_local_read_out_plays_larger_boards():
    large = sokoban.generate(2, seed=0, board_size=(12, 14))
    assert evaluate(untrained(), large, max_steps=2).levels == 2
    with pytest.raises(ValueError, match="do not fit"):
        evaluate(untrained(readout="flatten"), large)


def test_a_resnet_cannot_think():
    with pytest.raises(ValueError, match="does not apply to a ResNet"):
        evaluate(untrained("resnet", widths=[4]), thinking_steps=1)


def test_damaged_and_foreign_checkpoints_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "agent.safetensors"
    untrained().save(path)
    whole = path.read_bytes()
    foreign = safetensors.torch.save({"weight": torch.zeros(2)})
    for content in b"", whole[:20], whole[:-1], foreign, b"\x80\x04K\x01.":
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged, or is not"):
            load_agent(path)
    with pytest.raises(ValueError, match="does not hold an agent"):
        load_agent("slcsrn-tetris")
    with pytest.raises(ValueError, match="does not hold a heuristic"):
        load_heuristic("drc-tetris")
    with monkeypatch.context() as later_release:
        later_release.setattr(checkpoints, "VERSION", 2)
        untrained().save(path)
    with pytest.raises(ValueError, match="upgrade"):
        load_agent(path)
