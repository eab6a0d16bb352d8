"""Tetris problems: pieces are dropped at random, and the search proves that they can be cleared."""

import random
from collections.abc import Sequence

import numpy as np

from .. import checks
from .._core.game import FLOOR, MAX_SIDE
from .._core.tetris import ELL, HEAD, SQUARE, Tetris
from ..game import Bytes
from ..generating import generate_levels, has_optimum_in, move_range
from ..levels import Level, LevelSet
from ..pieces import DOWN, place
from ..solving import solve
from .game import GAME
from .grids import mark_rows

_ANCHORS = [SQUARE] * 4 + [HEAD + way for way in range(4)] + [ELL] * 3
_NODE_LIMIT = 50_000


def generate(
    count: int,
    *,
    seed: int | None = None,
    board_size: int | Sequence[int] = (6, 4),
    pieces: int | Sequence[int] = (3, 6),
    style: str = "random",
    min_moves: int | None = None,
    max_moves: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> LevelSet:
    """Distinct problems, each proved solvable.

    Args:
        board_size: the side, or (height, width). The top `height // 2` rows are to be cleared.
        pieces: a number, or an inclusive range to draw from. Each is anchored in the top half.
        style: "random", or "ipc" for the competition's way of filling, which ignores `pieces`.
        min_moves, max_moves: keep only problems whose proved optimum lies in this range.
    """
    size = checks.pair("board_size", board_size, 1, MAX_SIDE)
    piece_range = checks.span("pieces", pieces, 1)
    checks.one_of("style", style, ("random", "ipc"))
    moves = move_range(min_moves, max_moves)
    if size[0] < 2 or (style == "random" and piece_range[0] > size[0] // 2 * size[1]):
        raise ValueError(f"{piece_range[0]} pieces do not fit the top half of a board of {size}")

    def attempt(seed: int) -> Bytes | None:
        rng = random.Random(seed)
        board = np.full(size, FLOOR, np.uint8)
        mark_rows(board, size[0] // 2)
        if style == "ipc":
            _fill_as_ipc(rng, board)
        elif not all(_drop(rng, board, _ANCHORS) for _ in range(rng.randint(*piece_range))):
            return None
        level = Level(GAME, board)
        if min_moves is None and max_moves is None:
            return board if solve(level, algorithm="gbfs", node_limit=_NODE_LIMIT).cost else None
        return board if has_optimum_in(level, moves, _NODE_LIMIT) else None

    patience = max(50, 50_000 // (size[0] * size[1]))
    return generate_levels(GAME, attempt, count, size, seed, patience, workers, progress)


def _drop(rng: random.Random, board: Bytes, anchors: list[int]) -> bool:
    rows, cols = board.shape[0] // 2, board.shape[1]
    return any(
        place(board, Tetris.shapes[rng.choice(anchors)], rng.randrange(rows), rng.randrange(cols))
        for _ in range(100)
    )


def _fill_as_ipc(rng: random.Random, board: Bytes) -> None:
    """Ls, then head-down dominoes, then squares, all anchored left of the last column."""
    height, width = board.shape
    for _ in range(rng.randint(1, max(1, 2 * (height // 4)))):
        _drop(rng, board, [ELL])
    for anchor in HEAD + DOWN, SQUARE:
        for row, col in np.ndindex(height // 2, width - 1):
            if rng.random() < 0.5:
                place(board, Tetris.shapes[anchor], row, col)
