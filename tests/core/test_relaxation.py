"""The relaxation heuristics and the PDDL export, against pyperplan."""

import pytest
from random_levels import GAMES

from gym_gridplan import estimate, solve, tetris, to_pddl

planner = pytest.importorskip("pyperplan.planner")


def pyperplan_task(level, folder, metric="moves"):
    paths = folder / "domain.pddl", folder / "problem.pddl"
    for path, text in zip(paths, to_pddl(level, metric), strict=True):
        path.write_text(text)
    return planner._ground(planner._parse(*map(str, paths)))


@pytest.mark.parametrize(
    ("game", "metric"), [*((g, "moves") for g in GAMES), ("rush-hour", "slides")]
)
def test_values_and_optima_equal_pyperplans(game, metric, tmp_path):
    from pyperplan.search import breadth_first_search, searchspace

    for level in GAMES[game].load("easy-test")[:8]:
        task = pyperplan_task(level, tmp_path, metric)
        root = searchspace.make_root_node(task.initial_state)
        hmax, hadd, hff = (estimate(level, name, metric=metric) for name in ("hmax", "hadd", "hff"))
        assert hmax == planner.HEURISTICS["hmax"](task)(root)
        assert hadd == planner.HEURISTICS["hadd"](task)(root)
        assert hmax <= hff <= hadd
        assert len(breadth_first_search(task)) == solve(level, metric=metric).cost


@pytest.mark.parametrize(
    ("name", "hmax", "hadd"),
    [("p02-4", 4, 10), ("p03-4", 3, 7), ("p05-6", 5, 20), ("p02-6", 7, 30), ("p01-8", 7, 40)],
)
def test_known_values_under_ipc_costs(public, name, hmax, hadd):
    level = tetris.load(public / f"tetris/opt/{name}.pddl")[0]
    assert [estimate(level, h, metric="ipc") for h in ("hmax", "hadd")] == [hmax, hadd]
    assert "(increase (total-cost) " in to_pddl(level, "ipc")[0]


def test_only_admissible_heuristics_claim_optimality():
    level = tetris.load("test")[0]
    assert [solve(level, heuristic=h).optimal for h in ("hmax", "hadd", "hff")] == [
        True,
        False,
        False,
    ]
