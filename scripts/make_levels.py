"""Make the bundled level sets again, exactly: python scripts/make_levels.py [GAME ...]"""

import sys

import numpy as np

from gym_gridplan import LevelSet, solve_all
from gym_gridplan.game import GAME_NAMES, get_game

EASY_SOKOBAN = {"board_size": 7, "effort": 100, "min_moves": 5}
EASY_RUSH_HOUR = {"cars": (3, 6)}

# (game, prefix): (training levels, test levels, generator options for each equal share)
SETS = {
    ("sokoban", ""): (60_000, 1000, [{"min_moves": 8}]),
    ("sokoban", "easy-"): (20_000, 1000, [{**EASY_SOKOBAN, "boxes": n} for n in (1, 2)]),
    ("rush-hour", ""): (15_000, 1000, [{"min_moves": n} for n in (10, 18, 25, 31)]),
    ("rush-hour", "easy-"): (20_000, 1000, [{**EASY_RUSH_HOUR, "min_moves": n} for n in (5, 7)]),
    ("tetris", ""): (50_000, 1000, [{"min_moves": 6}]),
    ("tetris", "easy-"): (3000, 500, [{"board_size": 4, "pieces": (2, 4), "min_moves": 3}]),
}
LEAST_KEPT = {("rush-hour", ""): 11}  # which lifts the mean optimum clear of 25


def images(levels: LevelSet) -> list[tuple[bytes, ...]]:
    """Each level under all its symmetries, and under a plain mirror of which cells are alike."""
    stacks = [turn(levels.boards) for turn in levels.game.symmetries]
    if levels.game.name == "tetris":  # without an L, a problem has a mirror image after all
        swap = np.arange(256, dtype=np.uint8)
        for left in 5, 9, 37, 41:  # heads and tails that face left, below and above the line
            swap[[left, left + 1]] = left + 1, left
        stacks.append(swap[levels.boards[:, :, ::-1]])
    return [tuple(board.tobytes() for board in boards) for boards in zip(*stacks, strict=True)]


def make(name: str, prefix: str) -> None:
    game = get_game(name)
    train_count, test_count, shares = SETS[name, prefix]
    rng = np.random.default_rng(0)
    seen: set[bytes] = set()
    train, test = [], []
    for seed, options in enumerate(shares):
        tests, total = test_count // len(shares), (train_count + test_count) // len(shares)
        spare = 1.35 if prefix else 1.15  # for images of others
        pool = game.module.generate(int(total * spare), seed=seed, progress=True, **options)
        fresh = []
        for index, forms in enumerate(images(pool)):
            if forms[0] not in seen:
                seen.update(forms)
                fresh.append(index)
        if len(fresh) < total:
            raise SystemExit(f"only {len(fresh)} of {total} levels are distinct")
        chosen = rng.permutation(fresh[:total])
        test.append(pool[chosen[:tests]])
        train.append(pool[chosen[tests:]])
    shuffled = [s[rng.permutation(len(s))] for s in map(LevelSet.join, (train, test))]
    save(name, prefix, shuffled[1] + shuffled[0])


def save(name: str, prefix: str, levels: LevelSet) -> None:
    """The first levels are the test set."""
    if least := LEAST_KEPT.get((name, prefix)):
        levels = levels[np.array([solution.cost for solution in solve_all(levels)]) >= least]
    test_count = SETS[name, prefix][1]
    levels[:test_count].save(levels.game.bundled[prefix + "test"])
    levels[test_count:].save(levels.game.bundled[prefix + "train"])


if __name__ == "__main__":
    for name, prefix in SETS:
        if name in (sys.argv[1:] or GAME_NAMES):
            make(name, prefix)
