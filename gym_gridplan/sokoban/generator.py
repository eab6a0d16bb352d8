"""Options for the reverse-play generator."""

from collections.abc import Sequence

import numpy as np

from .. import checks
from .._core.game import MAX_SIDE
from .._core.sokoban_generator import Generator
from ..game import Bytes
from ..generating import generate_levels, has_optimum_in, move_range
from ..levels import Level, LevelSet
from .game import GAME

_NODE_LIMIT = 200_000


def generate(
    count: int,
    *,
    seed: int | None = None,
    board_size: int | Sequence[int] = 10,
    boxes: int | Sequence[int] = 4,
    effort: int = 1500,
    min_moves: int | None = None,
    max_moves: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> LevelSet:
    """Distinct, solvable levels by reverse play. The defaults resemble Boxoban.

    Args:
        board_size: the side, or (height, width), with the outer wall.
        boxes: a number, or an inclusive range to draw from. Of over 8, some may start on targets.
        effort: pulls tried in each room. More gives harder levels.
        min_moves, max_moves: keep only levels whose proved optimum lies in this range.
    """
    size = checks.pair("board_size", board_size, 3, MAX_SIDE)
    fewest, most = checks.span("boxes", boxes, 1, 256)
    effort = checks.integer("effort", effort, 1, 10**6)
    moves = move_range(min_moves, max_moves)
    if 2 * most + 2 > (size[0] - 2) * (size[1] - 2):
        raise ValueError(f"{most} boxes and their targets do not fit a board of {size}")
    rules = GAME.rules(size)

    def attempt(seed: int) -> Bytes | None:
        board = Generator(rules, fewest + seed % (most - fewest + 1), effort)(seed)
        if board is None or (min_moves is None and max_moves is None):
            return board
        return board if has_optimum_in(Level(GAME, board), moves, _NODE_LIMIT) else None

    patience = int(np.clip(2_000_000 // (effort * most), 20, 5000))
    return generate_levels(GAME, attempt, count, size, seed, patience, workers, progress)
