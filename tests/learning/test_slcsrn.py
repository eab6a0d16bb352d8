import itertools

import numpy as np
import pytest
import torch
from random_levels import GAMES

from gym_gridplan import solve, solve_all, tetris
from gym_gridplan.baselines import SLCSRN, checkpoints, load_heuristic, train
from gym_gridplan.baselines.slcsrn import monotonicity_loss
from gym_gridplan.observations import View


def observe(levels, obs_type, max_objects=None):
    return View.of(levels, obs_type, max_objects=max_objects).painter(levels.game)(levels.boards)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("obs_type", ["layered", "multi_layered", "symbolic"])
@pytest.mark.parametrize("unfolded", [False, True])
def test_every_form_scores_any_size_alone_or_in_a_batch(game, obs_type, unfolded):
    model = SLCSRN(game, obs_type, unfolded, iterations=2, hidden=4)
    for name in "easy-test", "test":
        observations = observe(GAMES[game].load(name)[:3], obs_type)
        alone = torch.cat([model(one[None]) for one in observations])
        torch.testing.assert_close(model(observations), alone, atol=1e-3, rtol=1e-4)
    solution = solve(GAMES[game].load("easy-test")[0], heuristic=model, node_limit=30)
    assert not solution.optimal


def test_spare_layers_and_the_order_of_pieces_change_nothing():
    model, levels = (
        SLCSRN("tetris", "multi_layered", iterations=3, hidden=5),
        tetris.load("test")[:4],
    )
    padded = observe(levels, "multi_layered", 9)
    padded[..., 3:] = padded[..., :2:-1]
    expected = model(observe(levels, "multi_layered"))
    torch.testing.assert_close(model(padded), expected, atol=1e-3, rtol=1e-4)


def test_the_loss_equals_the_slow_formula():
    rng = np.random.default_rng(0)
    values, distances = rng.normal(size=(3, 6)), rng.integers(4, size=(3, 6))
    terms = [
        max(0, 1 - np.sign(y[i] - y[j]) * (h[i] - h[j]))
        for h, y in zip(values, distances, strict=True)
        for i, j in itertools.permutations(range(6), 2)
        if y[i] != y[j]
    ]
    loss = monotonicity_loss(torch.tensor(values), torch.tensor(distances))
    assert loss.item() == pytest.approx(np.mean(terms))


def test_training_learns_an_order(tmp_path):
    small = {"iterations": 2, "hidden": 16, "total_steps": 6000, "groups": 4, "evaluations": 1}
    result = train("slcsrn-tetris", out=tmp_path, levels="easy-train", held_out=40, **small)
    assert result.metrics["eval_accuracy"] > 0.85
    assert solve(tetris.load("easy-test")[0], heuristic=load_heuristic(tmp_path)).actions


@pytest.mark.parametrize("game", ["rush-hour", "tetris"])
def test_bundled_heuristics_beat_hff(game):
    assert checkpoints.find(f"slcsrn-{game}").stat().st_size < 10**6
    levels, expanded = GAMES[game].load("test")[:50], []
    for heuristic in load_heuristic(f"slcsrn-{game}"), "hff":
        solutions = solve_all(levels, algorithm="gbfs", heuristic=heuristic)
        assert all(solution.status == "solved" for solution in solutions)
        expanded.append(sum(solution.expanded for solution in solutions))
    assert expanded[0] < expanded[1]
