import json
import math

import pytest
import torch
from tiny import RUN, tiny_run

from gym_gridplan import sokoban
from gym_gridplan.baselines import RECIPES, evaluate, load_agent, recipe, runs, train
from gym_gridplan.baselines.config import Impala, PolicyTraining
from gym_gridplan.baselines.impala import ImpalaLearner
from gym_gridplan.observations import OBS_TYPES

POLICIES = [name for name, config in RECIPES.items() if isinstance(config, PolicyTraining)]


def weights(result):
    return torch.cat([w.flatten() for w in load_agent(result.folder).network.parameters()])


@pytest.mark.parametrize("name", POLICIES)
def test_every_recipe_runs_and_its_checkpoint_evaluates(name, tmp_path):
    changes = {"curriculum": False} if isinstance(RECIPES[name], Impala) else {}
    result = tiny_run(
        tmp_path, name, levels="easy-train", total_steps=32, held_out=0, symmetries=False, **changes
    )
    assert math.isfinite(result.metrics["loss"])
    agent = load_agent(tmp_path)
    assert evaluate(agent, agent.load_levels("easy-test")[:3], max_steps=3).levels == 3
    assert any((tmp_path / "tensorboard").iterdir())


@pytest.mark.parametrize("name", ["sokoban-easy", "rush-hour-easy", "tetris-easy"])
@pytest.mark.parametrize("obs_type", OBS_TYPES)
def test_every_observation_trains(name, obs_type, tmp_path):
    tile = 2 if obs_type == "rgb" else 1
    options = {"levels": "easy-test", "curriculum": False, "total_steps": 32}
    result = tiny_run(tmp_path, name, obs_type=obs_type, tile_size=tile, **options)
    assert load_agent(result.folder).env_keywords["obs_type"] == obs_type


def test_impala_learns(tmp_path):
    result = tiny_run(tmp_path, depth=1, channels=16, num_envs=32, total_steps=16_000, held_out=200)
    assert result.metrics["eval_success"] > 0.5


def test_the_curriculum_moves_on(tmp_path):
    result = tiny_run(tmp_path, curriculum=True, promote_at=0.0, num_envs=256, total_steps=20_000)
    assert result.metrics["stage"] == 2


def test_one_seed_gives_one_result(tmp_path):
    a, b, other = (tiny_run(tmp_path / str(n), seed=n // 2) for n in range(3))
    assert torch.equal(weights(a), weights(b))
    assert not torch.equal(weights(a), weights(other))


def test_held_out_levels_are_not_trained_on():
    learner = ImpalaLearner(recipe("sokoban-easy", held_out=50), torch.device("cpu"))
    assert len(learner.eval_levels) == 50
    assert not set(learner.eval_levels) & set(learner.levels)


def test_an_earlier_run_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = tiny_run(None), tiny_run(None)
    assert first.folder != second.folder
    with pytest.raises(FileExistsError, match="--resume"):
        tiny_run(first.folder)


def test_own_level_files_train(tmp_path):
    sokoban.generate(30, seed=0, board_size=(6, 9), boxes=1).save(tmp_path / "own.xsb")
    result = tiny_run(tmp_path / "run", "sokoban-easy", levels=str(tmp_path / "own.xsb"))
    assert evaluate(result.folder, tmp_path / "own.xsb", max_steps=5).levels == 30


@pytest.mark.parametrize(
    "changes",
    [{"total_steps": 0}, {"minibatches": 3}, {"discount": 2.0}, {"device": "gpu"}, {"noop": True}],
)
def test_bad_settings_leave_no_folder(changes, tmp_path):
    with pytest.raises((ValueError, TypeError)):
        tiny_run(tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["paper-drc33", "paper-resnet", "speedrun", "rush-hour"])
def test_acting_and_learning_read_nothing_from_the_device(name):
    small = {"num_envs": 8, "unroll": 2, "minibatches": 2, "depth": 1, "compile": False}
    learner = ImpalaLearner(recipe(name, levels="test", **small), torch.device("meta"))
    learner.actor.choose()
    learner.learn()
    assert learner.terms.is_meta
    assert learner.actor.now.actions.is_meta


def test_ranking_recipes_log_their_settings(tmp_path):
    train("slcsrn-paper-tetris", out=tmp_path, **RUN)
    assert json.loads((tmp_path / "config.json").read_text())["version"] == 1
    assert "eval_accuracy" in runs.read_metrics(tmp_path)[-1]
