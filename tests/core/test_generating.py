import numpy as np
import pytest
from models import model, optimum
from random_levels import GAMES

from gym_gridplan import rush_hour, sokoban, solve_all, tetris

# size, objects, least optimum, range of the mean optimum, test levels
BUNDLED = {
    ("sokoban", ""): ((10, 10), (4, 4), 8, (28, 36), 1000),
    ("sokoban", "easy-"): ((7, 7), (1, 2), 5, (9, 99), 1000),
    ("rush-hour", ""): ((6, 6), (8, 13), 10, (25, 99), 1000),
    ("rush-hour", "easy-"): ((6, 6), (3, 6), 5, (7, 99), 1000),
    ("tetris", ""): ((6, 4), (3, 6), 6, (11, 99), 1000),
    ("tetris", "easy-"): ((4, 4), (2, 4), 3, (5, 99), 500),
}


@pytest.mark.parametrize(("game", "prefix"), BUNDLED)
def test_bundled_sets(game, prefix):
    size, objects, least, (low, high), test_count = BUNDLED[game, prefix]
    train, test = (GAMES[game].load(prefix + split) for split in ("train", "test"))
    assert len(test) == test_count
    for levels in train, test:
        counts = levels.object_counts()
        assert (levels.board_size, (counts.min(), counts.max())) == (size, objects)
        assert levels.game.rules(size).first_flaw(levels.boards) is None
        costs = [solution.cost for solution in solve_all(levels[:1000])]
        assert min(costs) >= least
        assert low <= np.mean(costs) <= high
    seen = {board.tobytes() for board in train.boards}
    assert len(seen) == len(train)
    for turn in train.game.symmetries:
        assert seen.isdisjoint(board.tobytes() for board in turn(test.boards))


@pytest.mark.parametrize("game", GAMES)
def test_symmetries_keep_the_optimum(game):
    levels = GAMES[game].load("easy-test")[:20]
    turned = [type(levels)(levels.game, turn(levels.boards)) for turn in levels.game.symmetries]
    assert len({tuple(solution.cost for solution in solve_all(each)) for each in turned}) == 1


@pytest.mark.parametrize(
    ("game", "options", "objects"),
    [
        (sokoban, {"board_size": (6, 8), "boxes": 2}, 2),
        (rush_hour, {"board_size": (4, 5), "cars": 5, "walls": 1}, 5),
        (tetris, {"board_size": (5, 3), "pieces": 2}, 2),
    ],
)
def test_levels_are_as_asked_and_depend_only_on_the_seed(game, options, objects):
    options |= {"min_moves": 6, "max_moves": 8}
    levels = game.generate(6, seed=1, workers=1, **options)
    assert levels.board_size == options["board_size"]
    assert set(levels.object_counts()) == {objects}
    assert all(6 <= optimum(model(level)) <= 8 for level in levels)
    assert len(set(levels)) == 6
    assert game.generate(9, seed=1, workers=2, **options)[:6] == levels
    assert game.generate(6, seed=2, **options) != levels


@pytest.mark.parametrize(
    "make",
    [
        lambda: sokoban.generate(3, seed=0, board_size=(12, 20), boxes=6, effort=60),
        lambda: rush_hour.generate(2, seed=0, board_size=9, cars=28, min_moves=5),
        lambda: rush_hour.generate(2, seed=0, min_moves=40),
        lambda: tetris.generate(3, seed=0, board_size=(12, 4), style="ipc"),
    ],
)
def test_large_and_hard_levels_are_solvable(make):
    levels = make()
    assert all(solution.cost for solution in solve_all(levels, algorithm="gbfs"))
    assert levels.game.module.parse(levels.to_text()) == levels


@pytest.mark.parametrize(
    "make",
    [
        lambda: sokoban.generate(1, board_size=4, boxes=4),
        lambda: sokoban.generate(1, board_size=5, boxes=1, effort=20, min_moves=500),
        lambda: sokoban.generate(0),
        lambda: sokoban.generate(10**9),
        lambda: rush_hour.generate(1, cars=30),
        lambda: rush_hour.generate(1, min_moves=9, max_moves=8),
        lambda: tetris.generate(100, board_size=2, pieces=1),
    ],
)
def test_impossible_requests_end_with_an_error(make):
    with pytest.raises(ValueError, match=r"\w+"):
        make()
