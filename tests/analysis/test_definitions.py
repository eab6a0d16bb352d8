"""Episodes small enough to work out on paper."""

import gymnasium as gym
import numpy as np
import pytest
import torch

from gym_gridplan import Level, sokoban, solve
from gym_gridplan.analysis import concept_labels, cycles, macro_f1, shortcut_levels
from gym_gridplan.analysis.corridors import in_order
from gym_gridplan.analysis.interventions import took_long_route
from gym_gridplan.analysis.linear_probes import Probes, confusion, fit
from gym_gridplan.analysis.pacing import Cycle, matching_states
from gym_gridplan.analysis.shortcuts import route
from gym_gridplan.analysis.thinking import outcomes, time_to_boxes
from gym_gridplan.baselines.episodes import Episode

ROOM = sokoban.parse("######\n#@$ .#\n# $. #\n#    #\n######")[0]


def episode(moves, level=ROOM):
    actions = ["udlr".index(move) for move in moves] if isinstance(moves, str) else moves
    env = gym.make("GridPlan/Sokoban-v0", levels=level).unwrapped
    env.reset()
    steps = [env.step(action) for action in actions]
    return Episode(level, np.array(actions), np.array([s[1] for s in steps]), steps[-1][2])


def arrows(labels):
    return ["".join(".udlr"[value] for value in row) for row in labels]


def test_concept_labels():
    labels = concept_labels(episode("urrlldr"))  # the first move is blocked
    assert arrows(labels[0, 0]) == ["lrr.", "dr..", "...."]
    assert arrows(labels[0, 1]) == [".rr.", ".r..", "...."]
    assert arrows(labels[3, 0]) == ["ll..", "dr..", "...."]
    assert arrows(labels[3, 1]) == ["....", ".r..", "...."]


def test_time_to_boxes():
    assert time_to_boxes(episode("urrlldr"), 2).tolist() == [2, 6]
    np.testing.assert_equal(time_to_boxes(episode("rrl"), 2), [1, np.nan])
    np.testing.assert_equal(time_to_boxes(episode("dd"), 2), [np.nan, np.nan])


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("rrlldr", []),
        ("urrlldr", []),  # one blocked move is no cycle
        ("dudurrlldr", [(0, 4)]),
        ("durrlrlldr", [(0, 2), (4, 2)]),
        ("dudu", []),  # nothing is placed
        ("rrlrlr", []),  # after the last placement
    ],
)
def test_cycles(moves, expected):
    assert cycles(episode(moves)) == expected


def test_matching_states():
    original = episode("durrlldr")
    assert matching_states(original, episode("rrlldr"), Cycle(0, 2)) == 30
    assert matching_states(original, episode("rrlrll"), Cycle(0, 2)) == 3


def test_outcomes():
    solved = np.array([[0, 1, 1, 1, 1, 0, 0, 0], [1, 0, 1, 1, 1, 0, 0, 0]], bool)
    returns = np.array([[0, 9, 8, 0.1 + 0.2, 9, 0, 0, 1], [9, 0, 9, 0.3, 8, 0, 1, 0]])
    assert [row["share"] * 8 for row in outcomes(solved, returns)] == [1, 1, 1, 1, 1, 2, 1]


def test_macro_f1():
    truth, predicted = torch.tensor([0, 0, 0, 1]), torch.tensor([0, 0, 1, 1])
    counts = confusion(predicted.view(1, 1, 1, 2, 2), truth.view(1, 1, 2, 2))
    assert macro_f1(counts).item() == pytest.approx((4 / 5 + 2 / 3) / 2)


@pytest.mark.parametrize(
    ("size", "shift", "shuffled", "finds"),
    [(1, 0, False, True), (1, 0, True, False), (1, 1, False, False), (3, 1, False, True)],
)
def test_probes_find_what_is_planted_and_nothing_else(size, shift, shuffled, finds):
    torch.manual_seed(0)
    labels = torch.randint(5, (200, 1, 8, 8))
    cells = torch.randn(5, 12)[labels[:, 0].roll(shift, 1)] + 0.3 * torch.randn(200, 8, 8, 12)
    labels = labels[torch.randperm(200)] if shuffled else labels
    trained = Probes({("layer1", size): fit(cells[:100], labels[:100], size, 2)}, "")
    predicted = trained.predict("layer1", size, cells[100:])
    scores = macro_f1(confusion(predicted, labels[100:]).sum(0))
    assert (scores > 0.85).all() if finds else (scores < 0.25).all()


@pytest.mark.parametrize("kind", ["agent", "box"])
def test_shortcut_levels_have_two_routes(kind):
    for case in shortcut_levels(kind, 4):
        short, long = (episode(plan, case.level) for plan in (case.short_plan, case.long_plan))
        assert short.solved
        assert solve(case.level).cost == len(short.actions) <= len(long.actions) - 4
        assert took_long_route(case, long)
        assert not took_long_route(case, short)
        assert not set(case.short_route) & set(route(case.level, case.long_plan, case.start))
        walled = case.level.board.copy()
        walled[case.short_route[0]] = 0
        assert solve(Level(sokoban.GAME, walled)).cost == len(long.actions)


def test_in_order():
    assert in_order([0, 1, 3, 2, 4, 5, 5]).tolist() == [1, 1, 0, 0, 1, 0, 0]
