"""Rush Hour puzzles by hill climbing.

A random layout is slid through every position that it can reach, which gives each one's exact
distance from the exit. While the farthest is too near, one car is put somewhere else.
"""

import random
from collections.abc import Sequence

import numpy as np

from .. import checks
from .._core.game import FLOOR, MARK, MAX_SIDE, PART, WALL
from .._core.rush_hour import CAR_ACROSS, CAR_DOWN, RED_CAR, TRUCK_ACROSS, TRUCK_DOWN, RushHour
from ..game import Bytes
from ..generating import generate_levels, move_range
from ..levels import Level, LevelSet
from ..pieces import place
from ..solving import solve
from .game import GAME

_CARS = [CAR_ACROSS, CAR_DOWN] * 3 + [TRUCK_ACROSS, TRUCK_DOWN]
_MOST_POSITIONS = 3000  # looser layouts are seldom hard, and slow to explore


def generate(
    count: int,
    *,
    seed: int | None = None,
    board_size: int | Sequence[int] = 6,
    cars: int | Sequence[int] = (8, 13),
    walls: int | Sequence[int] = 0,
    min_moves: int | None = 10,
    max_moves: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> LevelSet:
    """Distinct, solvable puzzles whose proved optimum, in single steps, is in the given range.

    Args:
        board_size: the side, or (height, width).
        cars: a number, or an inclusive range to draw from. The red car counts.
        walls: likewise, for wall cells.
    """
    size = checks.pair("board_size", board_size, 1, MAX_SIDE)
    car_range, wall_range = checks.span("cars", cars, 1), checks.span("walls", walls)
    moves = move_range(min_moves, max_moves)
    if size[1] < 3 or 2 * car_range[0] + wall_range[0] >= size[0] * size[1]:
        raise ValueError(f"{car_range[0]} cars have no room to move on a board of {size}")

    def attempt(seed: int) -> Bytes | None:
        rng = random.Random(seed)
        board = _layout(rng, size, rng.randint(*car_range), rng.randint(*wall_range))
        return None if board is None else _climb(rng, board, moves)

    return generate_levels(GAME, attempt, count, size, seed, 200, workers, progress)


def _layout(rng: random.Random, size: tuple[int, int], cars: int, walls: int) -> Bytes | None:
    board = np.full(size, FLOOR, np.uint8)
    row = (size[0] - 1) // 2
    board[row, -1] |= np.uint8(MARK)
    place(board, RushHour.shapes[RED_CAR], row, rng.randrange(size[1] - 2))
    outside_lane = [cell for cell in range(board.size) if cell // size[1] != row]
    board.flat[rng.sample(outside_lane, min(walls, len(outside_lane)))] = WALL
    return board if all(_add_car(rng, board) for _ in range(cars - 1)) else None


def _add_car(rng: random.Random, board: Bytes) -> bool:
    height, width = board.shape
    for _ in range(200):
        anchor, row, col = rng.choice(_CARS), rng.randrange(height), rng.randrange(width)
        in_red_lane = anchor < CAR_DOWN and row == (height - 1) // 2
        if not in_red_lane and place(board, RushHour.shapes[anchor], row, col):
            return True
    return False


def _move_a_car(rng: random.Random, board: Bytes) -> Bytes:
    objects = GAME.rules(board.shape).objects(board)
    chosen = objects == rng.randint(1, objects.max())
    if (board[chosen] & PART >= RED_CAR).any():
        return board
    changed = np.where(chosen, board & MARK | FLOOR, board).astype(np.uint8)
    return changed if _add_car(rng, changed) else board


def _farthest(rng: random.Random, board: Bytes, most: int) -> tuple[Bytes, int]:
    """The hardest position of this layout within `most` moves, and its optimum; -1 if none."""
    level = Level(GAME, board)
    explored = GAME.metrics["moves"].space(level).explore(_MOST_POSITIONS)
    if explored is not None:
        boards, distances = explored
        best = int(distances[distances <= most].max())
        return boards[rng.choice(np.flatnonzero(distances == best).tolist())], best
    solution = solve(level, node_limit=_MOST_POSITIONS if board.size > 36 else 0)
    if solution.cost is None:
        return board, -1
    skipped = solution.actions[: max(0, solution.cost - most)]
    return level.replay(skipped).boards[-1], solution.cost - len(skipped)


def _climb(rng: random.Random, board: Bytes, moves: range) -> Bytes | None:
    board, best = _farthest(rng, board, moves[-1])
    stalled = 0
    while best < moves[0] and stalled < 20 + 4 * max(0, best):
        stalled += 1
        changed = _move_a_car(rng, board)
        if changed is board:
            continue
        candidate, distance = _farthest(rng, changed, moves[-1])
        if distance > best:
            stalled = 0
        if distance >= best:
            board, best = candidate, distance
    return board if best in moves else None
