"""Trains an slCSRN on groups of positions with exact distances."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..game import Bytes
from ..levels import Level, LevelSet
from ..observations import View
from ..solving import solve
from .config import Ranking
from .learner import Learner
from .optimisers import Optimiser
from .slcsrn import SLCSRN, load_heuristic, monotonicity_loss

_NODE_LIMIT = 50_000
_MOST_FAILURES = 1000


def labelled_positions(
    level: Level, explore_limit: int, rng: np.random.Generator
) -> tuple[Bytes, NDArray[np.int32]]:
    """Solvable positions of a level, and their distances from the goal."""
    explored = level.game.metrics["moves"].space(level).explore(explore_limit)
    if explored is not None:
        boards, distances = explored
        return boards[distances >= 0], distances[distances >= 0]
    # Too many to list: take the optimal path, and those from a few steps astray of it.
    paths = [level.replay(solve(level, node_limit=_NODE_LIMIT).actions)]
    for _ in range(4):
        start = paths[0][int(rng.integers(len(paths[0])))]
        astray = start.replay(rng.integers(level.rules.action_count, size=16).tolist())[-1]
        paths.append(astray.replay(solve(astray, node_limit=_NODE_LIMIT).actions))
    paths = [path for path in paths if len(path) > 1]
    distances = np.array([left for path in paths for left in range(len(path))[::-1]], np.int32)
    return LevelSet.join(paths).boards if paths else level.board[None][:0], distances


class RankingLearner(Learner):
    def __init__(self, config: Ranking, device: torch.device) -> None:
        super().__init__(config, device)
        self.config = config
        self.model = self.heuristic = SLCSRN(
            self.game.name, config.obs_type, config.unfolded, config.iterations, config.hidden
        ).to(device)
        self.heuristic.dtype = self.dtype
        self.optimiser = Optimiser(self.model, config, self.dtype)
        self.steps_per_iteration = config.groups * config.group_size

    @staticmethod
    def settings_of(checkpoint: str) -> dict[str, Any]:
        return {k: v for k, v in load_heuristic(checkpoint).options.items() if k != "game"}

    def start(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def rank(self, levels: LevelSet, rng: np.random.Generator) -> tuple[torch.Tensor, float]:
        """The loss on a batch of groups, and the share of their pairs that are in order."""
        groups: list[tuple[Bytes, NDArray[np.int32]]] = []
        for _ in range(self.config.groups + _MOST_FAILURES):
            level = levels[int(rng.integers(len(levels)))]
            boards, distances = labelled_positions(level, self.config.explore_limit, rng)
            if distances.any():
                # Each distance is as likely as any other; most positions lie near the goal.
                weights = 1 / np.bincount(distances)[distances]
                chosen = rng.choice(len(boards), self.config.group_size, p=weights / weights.sum())
                groups.append((boards[chosen], distances[chosen]))
            if len(groups) == self.config.groups:
                break
        else:
            raise ValueError("the solver finds no plans for these levels, so there are no labels")
        positions = LevelSet(self.game, np.concatenate([group[0] for group in groups]), check=False)
        observations = View.of(positions, self.config.obs_type).painter(self.game)(positions.boards)
        truth = torch.tensor(np.stack([group[1] for group in groups]), device=self.device)
        values = self.heuristic(observations).view(truth.shape)
        farther = truth[:, :, None] > truth[:, None]
        in_order = (values[:, :, None] > values[:, None])[farther]
        return monotonicity_loss(values, truth), in_order.sum().item() / max(1, len(in_order))

    def iterate(self) -> dict[str, float]:
        loss, accuracy = self.rank(self.levels, self.rng)
        self.optimiser.update(loss)
        return {"loss": loss.item(), "accuracy": accuracy}

    @torch.no_grad()
    def evaluate(self) -> dict[str, float]:
        rng = np.random.default_rng(0)
        batches = max(1, min(len(self.eval_levels), 200) // self.config.groups)
        accuracy = np.mean([self.rank(self.eval_levels, rng)[1] for _ in range(batches)])
        return {"eval_accuracy": float(accuracy)}

    def description(self) -> dict[str, Any]:
        return self.heuristic.description()
