"""Simple Sokoban levels in which the player, or one box, has a short route and a long one.

The solver proves both: the short route is the optimal plan's, and the long one is the optimal
plan's once the short route's first square is walled up.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .. import checks, sokoban
from .._core.game import DIRECTIONS, FLOOR, MARK, WALL
from .._core.sokoban import BOX, PLAYER
from ..game import Bytes
from ..levels import Level
from ..solving import solve
from .labels import occupants

Square = tuple[int, int]

KINDS = ("agent", "box")
_BOXES = 4
_LEAST_DETOUR = 4
_NODE_LIMIT = 20_000


@dataclass(frozen=True)
class Shortcut:
    level: Level
    start: Square  # of the player, or of the box
    short_route: list[Square]  # its squares up to where it meets the long one
    direction: int  # in which the long route sets off
    short_plan: list[int]
    long_plan: list[int]


def shortcut_levels(kind: str, count: int, *, seed: int = 0) -> list[Shortcut]:
    """10×10 levels whose boxes start beside targets, but for the one with a choice of routes."""
    checks.one_of("kind", kind, KINDS)
    checks.integer("count", count, 1, 10_000)
    rng = random.Random(seed)
    found: list[Shortcut] = []
    while len(found) < count:
        for room in sokoban.generate(20, seed=rng.getrandbits(32), boxes=1, effort=1).boards:
            cases = (_with_routes(kind, *layout) for layout in _layouts(rng, kind, room))
            if case := next(filter(None, cases), None):
                found.append(case)
    return found[:count]


def _layouts(rng: random.Random, kind: str, room: Bytes) -> Iterator[tuple[Level, Square]]:
    for _ in range(300):
        board = np.where(room == WALL, WALL, FLOOR).astype(np.uint8)
        free = [(row, col) for row, col in np.argwhere(board).tolist()]
        if len(free) < 25:
            return
        player, box, target, *others = rng.sample(free, 3 + _BOXES + 2)
        board[player] = PLAYER
        pillars, beside_targets = others[:2], others[2 : 2 + _BOXES - (kind == "box")]
        if kind == "box":
            board[box], board[target] = BOX, FLOOR | MARK
        for square in pillars:
            board[square] = WALL
        for square in beside_targets:
            board[square] = BOX
        if all(_add_target(rng, board, square) for square in beside_targets):
            yield Level(sokoban.GAME, board), box if kind == "box" else player


def _add_target(rng: random.Random, board: Bytes, box: Square) -> bool:
    for down, right in rng.sample(DIRECTIONS, 4):
        ahead, behind = (box[0] + down, box[1] + right), (box[0] - down, box[1] - right)
        if board[ahead] == FLOOR and board[behind] != WALL:
            board[ahead] = FLOOR | MARK
            return True
    return False


def _with_routes(kind: str, level: Level, start: Square) -> Shortcut | None:
    short_plan = solve(level, node_limit=_NODE_LIMIT).actions
    short = route(level, short_plan, start)
    if len(short) < 3 or level.board[short[0]] != FLOOR:
        return None
    walled = level.board.copy()
    walled[short[0]] = WALL
    long_plan = solve(Level(level.game, walled), node_limit=_NODE_LIMIT).actions
    long = route(level, long_plan, start)
    if not long or len(long_plan) < len(short_plan) + _LEAST_DETOUR:
        return None
    if kind == "agent" and _pushes(level, long_plan) != _pushes(level, short_plan):
        return None  # the player's detour must be a walk, and not another plan for the boxes
    meets = next((n for n, square in enumerate(short) if square in long or square == start), 0)
    if meets == 0 or short[meets] == start or long.index(short[meets]) < meets + 2:
        return None
    direction = DIRECTIONS.index((long[0][0] - start[0], long[0][1] - start[1]))
    return Shortcut(level, start, short[:meets], direction, short_plan, long_plan)


def _pushes(level: Level, actions: list[int]) -> list[bytes]:
    """Where the boxes stand, at the start and after each push."""
    boxes = occupants(level.replay(actions).boards)[:, KINDS.index("box")]
    return list(dict.fromkeys(board.tobytes() for board in boxes))


def route(level: Level, actions: list[int], start: Square) -> list[Square]:
    """The squares that the player or box on `start` moves through."""
    squares = [start]
    boards = level.replay(actions).boards
    for action, before, after in zip(actions, boards, boards[1:], strict=False):
        row, col = squares[-1]
        if before[row, col] != after[row, col]:
            squares.append((row + DIRECTIONS[action][0], col + DIRECTIONS[action][1]))
    return squares[1:]
