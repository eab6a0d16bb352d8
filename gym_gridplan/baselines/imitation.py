"""Learning from the solver: its optimal moves, and the discounted return of its plans."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..levels import Level
from .config import Imitation
from .foresight import Foresight
from .learner import PolicyLearner
from .optimisers import Optimiser
from .rollouts import MASKED
from .teacher import Teacher

_MOST_FAILURES = 1000
_PLAUSIBLE = 0.02  # the probability from which a move is worth a search of its own

Terms = dict[str, Tensor]


class Advice(NamedTuple):
    """About one position of each episode. The arrays of moves are (episodes, actions)."""

    positions: list[Level]
    legal: NDArray[np.bool_]
    optimal: NDArray[np.bool_]
    fatal: NDArray[np.bool_]
    moves_left: NDArray[np.float32]


def imitation_loss(logits: Tensor, values: Tensor, advice: Advice, config: Imitation) -> Terms:
    optimal, fatal, left = (
        torch.from_numpy(array).to(logits.device)
        for array in (advice.optimal, advice.fatal, advice.moves_left)
    )
    log_policy = logits.log_softmax(-1)
    policy_loss, risk = (
        -log_policy.masked_fill(wrong, MASKED).logsumexp(-1).mean() for wrong in (~optimal, fatal)
    )
    value_loss = (values - config.solve_reward * config.discount ** (left - 1)).square().mean()
    loss = policy_loss + config.caution * risk + config.value_weight * value_loss
    accuracy = optimal.gather(-1, logits.argmax(-1, keepdim=True)).float().mean()
    return {"loss": loss, "value_loss": value_loss, "accuracy": accuracy}


class ImitationLearner(PolicyLearner):
    def __init__(self, config: Imitation, device: torch.device) -> None:
        super().__init__(config, device)
        self.config = config
        self.foresight = Foresight(self.network) if config.plan_weight else None
        self.optimiser = Optimiser(self.network, config, self.dtype, self.foresight)
        self.teachers = [Teacher(config.explore_limit) for _ in range(config.num_envs)]
        self.state = self.network.initial_state(config.num_envs)

    def start(self, seed: int) -> None:
        self.envs = self.make_envs(self.levels)
        self.observations, _ = self.envs.reset(seed=seed)
        self.starts = np.ones(self.config.num_envs, bool)
        self.rng = np.random.default_rng(seed)

    def iterate(self) -> dict[str, float]:
        steps = [self.step() for _ in range(self.config.unroll)]
        means = {name: torch.stack([terms[name] for terms in steps]).mean() for name in steps[0]}
        self.optimiser.update(means["loss"])
        self.state = self.state.detach()
        return {name: mean.item() for name, mean in means.items()}

    def step(self) -> Terms:
        """Judge the network on one position of each episode, and move on."""
        config, advice = self.config, self.advice()
        seen, starts, legal = (
            torch.tensor(array[None], device=self.device)
            for array in (self.observations, self.starts, advice.legal)
        )
        logits, values, self.state = self.network(seen, self.state, starts)
        if config.use_masks:
            logits = logits.masked_fill(~legal, MASKED)
        policy = logits[0].detach().softmax(-1).cpu().numpy() * advice.legal
        if config.caution:
            self.judge(advice, policy >= _PLAUSIBLE)
        terms = imitation_loss(logits[0], values[0], advice, config)
        if self.foresight is not None:
            plans = np.stack(list(map(Teacher.plan, self.teachers, advice.positions)))
            terms["plan_loss"] = self.foresight.loss(self.state, seen.new_tensor(plans))
            terms["loss"] = terms["loss"] + config.plan_weight * terms["plan_loss"]
        favourites = policy == policy.max(1, keepdims=True)
        self.move(favourites if config.own_moves else advice.optimal, advice.legal)
        return terms

    def move(self, chosen: NDArray[np.bool_], legal: NDArray[np.bool_]) -> None:
        """Play one of the chosen moves in each episode, or now and then any legal one."""
        strays = self.rng.random((len(chosen), 1)) < self.config.noise
        choices = np.where(strays, legal, chosen)
        actions = (choices * (1 + self.rng.random(choices.shape))).argmax(1)
        self.observations, _, solved, cut, _ = self.envs.step(actions)
        self.restart_teachers(solved | cut)
        self.starts = solved | cut

    def advice(self) -> Advice:
        """What the teachers know as it is. An episode with no way out starts anew."""
        for _ in range(_MOST_FAILURES):
            positions, legal = list(self.envs.positions()), self.envs.action_masks()
            optimal, left = np.zeros_like(legal), np.zeros(len(legal), np.float32)
            for index, (teacher, level) in enumerate(zip(self.teachers, positions, strict=True)):
                optimal[index, teacher.best_moves(level, legal[index])] = True
                left[index] = teacher.distance(level)
            lost = ~optimal.any(1)
            if not lost.any():
                return Advice(positions, legal, optimal, np.zeros_like(legal), left)
            self.observations, _ = self.envs.reset(options={"reset_mask": lost})
            self.restart_teachers(lost)
            self.starts = self.starts | lost
        raise ValueError(
            "the solver finds no plans for these levels, so there is nothing to imitate"
        )

    def judge(self, advice: Advice, moves: NDArray[np.bool_]) -> None:
        """Mark those of the moves that are optimal too, and those that lose the level."""
        for index, move in np.argwhere(moves & ~advice.optimal).tolist():
            regret = self.teachers[index].regret(advice.positions[index], move)
            advice.optimal[index, move], advice.fatal[index, move] = regret == 0, regret == np.inf

    def restart_teachers(self, finished: NDArray[np.bool_]) -> None:
        for index in np.flatnonzero(finished):
            self.teachers[index].forget()
