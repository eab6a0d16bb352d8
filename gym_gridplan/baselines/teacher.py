"""The solver as a teacher: how far positions are from the goal, and which moves lead there."""

import math

import numpy as np
from numpy.typing import NDArray

from ..game import Bytes
from ..levels import Level
from ..solving import solve
from .foresight import plan_labels

_NODE_LIMIT = 200_000


class Teacher:
    """Remembers what it has found out about the positions of one episode."""

    def __init__(self, explore_limit: int) -> None:
        self.explore_limit = explore_limit
        self.distances: dict[bytes, float] = {}
        self.plans: dict[bytes, Bytes] = {}

    def forget(self) -> None:
        self.distances, self.plans = {}, {}

    def distance(self, level: Level) -> float:
        """The fewest moves that solve the position; infinite if none do, NaN if unknown."""
        key = level.board.tobytes()
        if key not in self.distances:
            self._study(level)
        return self.distances[key]

    def regret(self, level: Level, move: int) -> float:
        """How many moves longer the best plan becomes if it starts with this one."""
        if move >= level.rules.action_count:  # waiting
            return 1
        return 1 + self.distance(level.replay([move])[1]) - self.distance(level)

    def best_moves(self, level: Level, legal: NDArray[np.bool_]) -> list[int]:
        """The moves known to be optimal: one at least, if there is a way to the goal."""
        left, rules = self.distance(level), level.rules
        moves = np.flatnonzero(legal[: rules.action_count]).tolist() if left < math.inf else []
        after = {move: rules.play(level.board, [move])[1].tobytes() for move in moves}
        return [move for move, key in after.items() if self.distances.get(key) == left - 1]

    def plan(self, level: Level) -> Bytes:
        """The `plan_labels` of an optimal plan; all zero if the solver finds none."""
        key = level.board.tobytes()
        if key not in self.plans:
            self._solve(level)
        return self.plans.get(key, np.zeros((*level.board.shape, 2), np.uint8))

    def _study(self, level: Level) -> None:
        explored = level.game.metrics["moves"].space(level).explore(self.explore_limit)
        if explored is None:
            self._solve(level)
        else:
            boards, distances = explored
            moves_left = np.where(distances < 0, math.inf, distances).tolist()
            self.distances.update(zip(_keys(boards), moves_left, strict=True))

    def _solve(self, level: Level) -> None:
        solution = solve(level, node_limit=_NODE_LIMIT)
        if solution.status != "solved":
            verdict = math.inf if solution.status == "unsolvable" else math.nan
            self.distances.setdefault(level.board.tobytes(), verdict)
            return
        positions = level.replay(solution.actions)
        keys = _keys(positions.boards)
        self.distances.update(zip(keys, reversed(range(len(keys))), strict=True))
        labels = plan_labels(positions, solution.actions)
        self.plans = dict(zip(keys[:-1], labels, strict=True)) | self.plans


def _keys(boards: Bytes) -> list[bytes]:
    keys: list[bytes] = boards.reshape(len(boards), -1).view(f"V{boards[0].size}")[:, 0].tolist()
    return keys
