"""Learning from the solver: its optimal moves, and the discounted return of its plans."""

import numpy as np
import torch
from numpy.typing import NDArray

from ..levels import Level
from ..solving import solve
from .config import Imitation
from .learner import PolicyLearner
from .rollouts import MASKED

_NODE_LIMIT = 200_000
_MOST_FAILURES = 1000


class Teacher:
    """Knows the way out of one episode's positions."""

    def __init__(self, explore_limit: int) -> None:
        self.explore_limit = explore_limit
        self.distances: dict[bytes, int] = {}

    def advise(self, level: Level, legal: NDArray[np.bool_]) -> tuple[list[int], int]:
        """The moves known to be optimal, and how many are left; none if no way is known."""
        if level.board.tobytes() not in self.distances:
            self._study(level)
        left = self.distances.get(level.board.tobytes(), -1)
        rules = level.rules
        moves = np.flatnonzero(legal[: rules.action_count]).tolist() if left > 0 else []
        after = (rules.play(level.board, [move])[1].tobytes() for move in moves)
        best = [
            m for m, key in zip(moves, after, strict=True) if self.distances.get(key) == left - 1
        ]
        return best, left

    def _study(self, level: Level) -> None:
        explored = level.game.metrics["moves"].space(level).explore(self.explore_limit)
        if explored is None:
            actions = solve(level, node_limit=_NODE_LIMIT).actions
            explored = level.replay(actions).boards, np.arange(len(actions), -1, -1, dtype=np.int32)
        boards, distances = explored
        keys = boards.reshape(len(boards), -1).view(f"V{level.board.size}")[:, 0].tolist()
        self.distances = dict(zip(keys, distances.tolist(), strict=True))


class ImitationLearner(PolicyLearner):
    def __init__(self, config: Imitation, device: torch.device) -> None:
        super().__init__(config, device)
        self.config = config
        self.teachers = [Teacher(config.explore_limit) for _ in range(config.num_envs)]
        self.state = self.network.initial_state(config.num_envs)

    def start(self, seed: int) -> None:
        self.envs = self.make_envs(self.levels)
        self.observations, _ = self.envs.reset(seed=seed)
        self.starts = np.ones(self.config.num_envs, bool)
        self.rng = np.random.default_rng(seed)

    def advice(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.float32]]:
        """Legal moves, optimal moves and moves left. An episode with no way out starts anew."""
        for _ in range(_MOST_FAILURES):
            legal = self.envs.action_masks()
            optimal, left = np.zeros_like(legal), np.zeros(len(legal), np.float32)
            for index, level in enumerate(self.envs.positions()):
                moves, left[index] = self.teachers[index].advise(level, legal[index])
                optimal[index, moves] = True
            lost = ~optimal.any(1)
            if not lost.any():
                return legal, optimal, left
            self.observations, _ = self.envs.reset(options={"reset_mask": lost})
            self.starts = self.starts | lost
        raise ValueError(
            "the solver finds no plans for these levels, so there is nothing to imitate"
        )

    @torch.no_grad()
    def own_choice(
        self, legal: NDArray[np.bool_], state: torch.Tensor
    ) -> tuple[NDArray[np.bool_], torch.Tensor]:
        """The network's best legal move in each episode, and its state afterwards."""
        seen, starts = (
            torch.tensor(array[None], device=self.device)
            for array in (self.observations, self.starts)
        )
        logits, _, state = self.network(seen, state, starts)
        scores = np.where(legal, logits[0].cpu().numpy(), -np.inf)
        return scores == scores.max(1, keepdims=True), state

    def demonstrate(self) -> list[torch.Tensor]:
        steps, state = [], self.state
        for _ in range(self.config.unroll):
            legal, optimal, left = self.advice()
            steps.append((self.observations, self.starts, legal, optimal, left))
            strays = self.rng.random((len(legal), 1)) < self.config.noise
            chosen = optimal
            if self.config.own_moves:
                chosen, state = self.own_choice(legal, state)
            choices = np.where(strays, legal, chosen)
            actions = (choices * (1 + self.rng.random(choices.shape))).argmax(1)
            self.observations, _, solved, cut, _ = self.envs.step(actions)
            self.starts = solved | cut
        return [torch.from_numpy(np.stack(c)).to(self.device) for c in zip(*steps, strict=True)]

    def iterate(self) -> dict[str, float]:
        config = self.config
        observations, starts, legal, optimal, left = self.demonstrate()
        logits, values, state = self.network(observations, self.state, starts)
        self.state = state.detach()
        if config.use_masks:
            logits = logits.masked_fill(~legal, MASKED)
        policy_loss = -logits.log_softmax(-1).masked_fill(~optimal, MASKED).logsumexp(-1).mean()
        value_loss = (values - config.solve_reward * config.discount ** (left - 1)).square().mean()
        loss = policy_loss + config.value_weight * value_loss
        self.optimiser.update(loss)
        accuracy = optimal.gather(-1, logits.argmax(-1, keepdim=True)).float().mean()
        return {"loss": loss.item(), "value_loss": value_loss.item(), "accuracy": accuracy.item()}
