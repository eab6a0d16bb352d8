import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from models import model, optimum
from random_levels import GAMES, random_levels
from tiny import tiny_run

from gym_gridplan import sokoban, tetris
from gym_gridplan.baselines import checkpoints, recipe, train
from gym_gridplan.baselines.foresight import plan_labels
from gym_gridplan.baselines.imitation import Advice, ImitationLearner, imitation_loss
from gym_gridplan.baselines.teacher import Teacher
from gym_gridplan.sokoban import DOWN, LEFT, RIGHT, UP

EASY = {"env": "GridPlan/Tetris-Easy-v0", "channels": 16, "held_out": 200, "num_envs": 16}
ROOM = "######\n#    #\n# $ .#\n#@   #\n######"


def distance(position):
    return math.inf if (cost := optimum(position)) is None else cost


@pytest.mark.parametrize("game", GAMES)
@given(seed=st.integers(0, 2**31), explore_limit=st.sampled_from([0, 10_000]))
def test_the_teacher_agrees_with_exhaustive_search(game, seed, explore_limit):
    level, teacher = random_levels(game, seed)[0], Teacher(explore_limit)
    start, left = model(level), teacher.distance(level)
    assert left == distance(start)
    best = teacher.best_moves(level, np.ones(level.rules.action_count, bool))
    assert bool(best) == (0 < left < math.inf)
    if best:
        assert all(distance(start.move(move)) == left - 1 for move in best)
        for move in range(seed % 8, seed % 8 + 4) if game != "sokoban" else range(4):
            assert teacher.regret(level, move) == 1 + distance(start.move(move)) - left


def test_a_search_that_gives_up_condemns_no_move(monkeypatch):
    level, teacher = sokoban.parse(ROOM)[0], Teacher(0)
    assert teacher.distance(level) == 3
    monkeypatch.setattr("gym_gridplan.baselines.teacher._NODE_LIMIT", 0)
    assert math.isnan(teacher.regret(level, RIGHT))


def test_plan_labels_say_how_each_cell_is_next_left():
    level, actions = sokoban.parse(ROOM)[0], [RIGHT, LEFT, UP, RIGHT, RIGHT]
    labels = plan_labels(level.replay(actions), actions)

    def arrows(plane):
        return {(r, c): plane[r, c] - 1 for r, c in np.argwhere(plane).tolist()}

    pushing = {(2, 1): RIGHT, (2, 2): RIGHT}
    assert arrows(labels[0, ..., 0]) == {(3, 1): RIGHT, (3, 2): LEFT} | pushing
    assert arrows(labels[2, ..., 0]) == {(3, 1): UP} | pushing
    assert arrows(labels[0, ..., 1]) == {(2, 2): RIGHT, (2, 3): RIGHT}
    assert arrows(labels[4, ..., 1]) == {(2, 3): RIGHT}
    level, down = tetris.parse(".o\n..")[0], [1 * 4 + DOWN]
    assert arrows(plan_labels(level.replay(down), down)[0, ..., 1]) == {(0, 1): DOWN}


def test_judging_finds_fatal_moves(tmp_path):
    sokoban.parse(ROOM)[0].replay([RIGHT])[1:].save(tmp_path / "a.txt")
    config = recipe("sokoban-imitation", levels=str(tmp_path / "a.txt"), num_envs=1, compile=False)
    learner = ImitationLearner(config, torch.device("cpu"))
    learner.start(0)
    advice = learner.advice()
    learner.judge(advice, advice.legal)
    assert (np.flatnonzero(advice.optimal), np.flatnonzero(advice.fatal)) == ([LEFT], [UP])


def test_caution_charges_only_for_fatal_moves():
    optimal, fatal = np.eye(4, dtype=bool)[:2, None]
    advice = Advice([], optimal | True, optimal, fatal, np.ones(1, np.float32))
    config = recipe("sokoban-imitation", caution=2.0, value_weight=0.0)
    terms = imitation_loss(
        torch.tensor([[0.4, 0.3, 0.2, 0.1]]).log(), torch.ones(1), advice, config
    )
    assert terms["loss"].item() == pytest.approx(-math.log(0.4) - 2 * math.log(0.7))


def test_imitation_learns_and_impala_starts_from_it(tmp_path):
    first = tiny_run(tmp_path / "a", "tetris-imitation", total_steps=8000, **EASY)
    assert first.metrics["eval_success"] > 0.5
    second = train("tetris-easy", out=tmp_path / "b", init=str(first.folder), total_steps=1)
    assert second.metrics["eval_success"] > 0.5
    with pytest.raises(ValueError, match="do not fit"):
        tiny_run(tmp_path / "c", init=str(first.folder))


def test_it_learns_from_its_own_moves_and_foresees_plans(tmp_path):
    options = {"own_moves": True, "caution": 1.0, "plan_weight": 1.0, "total_steps": 8000}
    result = tiny_run(tmp_path, "tetris-imitation", **options, **EASY)
    assert result.metrics["eval_success"] > 0.5
    assert result.metrics["plan_loss"] < math.log(5) / 2


def test_resuming_keeps_the_head_that_reads_plans(tmp_path):
    tiny_run(tmp_path, "sokoban-imitation", levels="easy-test", plan_weight=1.0)
    before = checkpoints.load(tmp_path)[0]["optimiser.side_head.weight"].clone()
    train("sokoban-imitation", out=tmp_path, resume=True)
    assert before.any()
    assert torch.equal(checkpoints.load(tmp_path)[0]["optimiser.side_head.weight"], before)


def test_a_resnet_has_no_state_to_hold_a_plan(tmp_path):
    with pytest.raises(ValueError, match="needs a DRC"):
        tiny_run(tmp_path, "tetris-imitation", network="resnet", plan_weight=1.0)
