import signal
import threading
import time

import gymnasium as gym
import numpy as np
import pytest
from models import model, optimum
from random_levels import GAMES, random_levels

import gym_gridplan
from gym_gridplan import Expert, estimate, sokoban, solve, solve_all, trajectory

METRICS = [(name, metric) for name, game in GAMES.items() for metric in game.GAME.metrics]


def ends_solved(level, actions):
    position = model(level)
    for action in actions:
        assert position.remaining() > 0
        assert position.move(action) != position
        position = position.move(action)
    return position.remaining() == 0


@pytest.fixture(scope="module")
def endless():
    return sokoban.generate(2, seed=0, board_size=30, boxes=25, effort=3000)


@pytest.mark.parametrize(("game", "metric"), METRICS)
def test_exhaustive_search_agrees(game, metric):
    outcomes = []
    for seed in range(150):
        level = random_levels(game, seed)[0]
        truth = optimum(model(level), metric)
        outcomes.append(truth)
        for heuristic in [*level.game.heuristics, "blind", "hmax"]:
            solution = solve(level, metric=metric, heuristic=heuristic)
            assert solution.cost == truth, (str(level), heuristic)
            assert solution.status == ("unsolvable" if truth is None else "solved")
            assert solution.optimal == ends_solved(level, solution.actions) == (truth is not None)
            assert truth is None or estimate(level, heuristic, metric=metric) <= truth
        for heuristic in None, "hadd", "hff":
            greedy = solve(level, metric=metric, algorithm="gbfs", heuristic=heuristic)
            assert greedy.status == solution.status
            assert not greedy.optimal
            assert truth is None or (greedy.cost >= truth and ends_solved(level, greedy.actions))
    assert outcomes.count(None) >= 5
    assert sum(map(bool, outcomes)) >= 10


@pytest.mark.parametrize(("game", "metric"), METRICS)
def test_the_best_heuristic_agrees_with_blind_search_on_real_levels(game, metric):
    levels = GAMES[game].load("test")[:40]
    levels = levels[levels.object_counts() <= 4][:12] if game == "tetris" else levels[:4]
    costs = [
        [solution.cost for solution in solve_all(levels, metric=metric, heuristic=heuristic)]
        for heuristic in (None, "blind")
    ]
    assert costs[0] == costs[1]


@pytest.mark.parametrize("game", GAMES)
def test_exploring_gives_exact_distances(game):
    for level in random_levels(game, 1, 6):
        boards, distances = level.game.metrics["moves"].space(level).explore(10**6)
        for index in range(0, len(boards), 1 + len(boards) // 5):
            truth = optimum(model(gym_gridplan.Level(level.game, boards[index])))
            assert distances[index] == (-1 if truth is None else truth)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ({"time_limit": 0.05}, "time"),
        ({"node_limit": 50}, "nodes"),
        ({"memory_limit": 2}, "memory"),
    ],
)
def test_a_limit_is_reported_as_one(endless, limit, name):
    for solution in solve(endless[0], **limit), *solve_all(endless, workers=2, **limit):
        assert (solution.status, solution.limit, solution.cost) == ("limit", name, None)
        assert (solution.actions, solution.optimal) == ([], False)


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_ends_a_search(endless, workers):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        solve_all(endless, workers=workers, time_limit=60)
    assert time.monotonic() - started < 20


def test_many_boxes_take_the_simpler_bound():
    level = sokoban.parse("\n".join(["#" * 74, "#@$." + "*" * 69 + "#", "#" * 74]))[0]
    assert solve(level).actions == [sokoban.RIGHT]


def test_solve_all_keeps_the_order():
    levels = sokoban.load("test")[:30]
    assert solve_all(levels, workers=2) == [solve(level) for level in levels]


@pytest.mark.parametrize("game", GAMES)
def test_the_expert_plays_on_from_anywhere(game):
    env = gym.make(GAMES[game].GAME.env_id)
    env.reset(seed=0)
    plan = solve(env).actions
    env.step(plan[0])
    assert solve(env).cost == len(plan) - 1
    expert = Expert()
    assert [env.step(expert(env))[2] for _ in plan[1:]][-1]
    assert expert(env) is None
    envs = gym.make_vec(GAMES[game].GAME.env_id, 3)
    envs.reset(seed=0)
    before = [solution.cost for solution in solve_all(envs)]
    envs.step(expert(envs))
    assert [solution.cost + 1 for solution in solve_all(envs)] == before


def test_trajectory():
    level = sokoban.parse("######\n#@ $.#\n######")[0]
    path = trajectory(level, crop_border=True)
    assert path.observations.argmax(-1)[:, 0].tolist() == [[4, 1, 2, 6], [1, 4, 2, 6], [1, 1, 4, 3]]
    assert (path.actions.tolist(), path.steps_to_go.tolist()) == ([3, 3], [2, 1, 0])
    with pytest.raises(ValueError, match="unsolvable"):
        trajectory(sokoban.parse("#####\n#@.$#\n#####")[0])


def test_a_function_as_heuristic():
    level = sokoban.load("easy-test")[0]
    sizes = []

    def boxes_left(observations):
        sizes.append(len(observations))
        return observations[..., 2].sum((1, 2))

    solution = solve(level, heuristic=boxes_left)
    assert ends_solved(level, solution.actions)
    assert not solution.optimal
    assert max(sizes) > 1
    assert solve(level, heuristic=lambda o: np.full(len(o), np.inf)).status == "solved"
    with pytest.raises(ZeroDivisionError):
        solve_all([level, level], heuristic=lambda observations: 1 / 0)
    for wrong in lambda o: [1, 2, 3] * 99, lambda o: np.full(len(o), np.nan):
        with pytest.raises(ValueError, match="heuristic gave"):
            solve(level, heuristic=wrong)


@pytest.mark.parametrize("game", GAMES)
def test_greedy_ties_are_first_in_first_out(game):
    for level in GAMES[game].load("easy-test")[:20]:
        assert solve(level, algorithm="gbfs", heuristic="blind").cost == solve(level).cost


@pytest.mark.parametrize(
    "options", [{"metric": "slides"}, {"algorithm": "dfs"}, {"heuristic": "h"}, {"time_limit": -1}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        solve(sokoban.load("test")[0], **options)
