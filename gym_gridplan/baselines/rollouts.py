"""IMPALA's actor: plays a batch of environments and stores what the learner replays."""

from collections import deque
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .devices import Graphed, Lane
from .network import Network

MASKED = -1e9


@dataclass(frozen=True)
class Rollout:
    """Time comes first and environments second. The first three have a step to bootstrap from."""

    observations: Tensor
    masks: Tensor
    starts: Tensor
    actions: Tensor
    log_probs: Tensor
    rewards: Tensor
    terminated: Tensor
    truncated: Tensor
    state: Tensor  # before the first observation; environments are its third axis

    @classmethod
    def empty(cls, network: Network, steps: int, envs: int, **where: Any) -> "Rollout":
        def zeros(count: int, dtype: torch.dtype, *shape: int) -> Tensor:
            return torch.zeros(count, envs, *shape, dtype=dtype, **where)

        return cls(
            observations=zeros(steps + 1, torch.uint8, *network.obs_shape),
            masks=zeros(steps + 1, torch.bool, network.actions).fill_(True),
            starts=zeros(steps + 1, torch.bool),
            actions=zeros(steps, torch.int64),
            log_probs=zeros(steps, torch.float32),
            rewards=zeros(steps, torch.float32),
            terminated=zeros(steps, torch.bool),
            truncated=zeros(steps, torch.bool),
            state=network.initial_state(envs),
        )

    def take(self, source: "Rollout", envs: slice = slice(None)) -> None:
        for name in (field.name for field in fields(self)):
            tensor = getattr(source, name)
            part = tensor[:, :, envs] if name == "state" else tensor[:, envs]
            getattr(self, name).copy_(part, non_blocking=True)


class Actor:
    """Fills `rollout`, which lives on the host: in pinned memory, if there is a GPU."""

    def __init__(self, network: Network, steps: int, envs: int, use_masks: bool, graphs: bool):
        device = network.dense.weight.device
        self.network, self.use_masks = network, use_masks
        self.rollout = Rollout.empty(network, steps, envs, pin_memory=device.type == "cuda")
        self.now = Rollout.empty(network, 1, envs, device=device)  # the step's inputs and outputs
        self.lane = Lane(device)
        self.choose = Graphed(self.choose_actions, graphs)
        self.finished: deque[tuple[bool, float, float]] = deque(maxlen=100_000)

    def attach(self, envs: Any, seed: int) -> None:
        """Start new episodes in these environments."""
        self.envs = envs
        self.observations, _ = envs.reset(seed=seed)
        self.starts = np.ones(envs.num_envs, bool)
        self.returns, self.lengths = np.zeros((2, envs.num_envs))

    @torch.no_grad()
    def choose_actions(self) -> None:
        now = self.now
        logits, _, state = self.network(now.observations[:1], now.state, now.starts[:1])
        log_policy = logits.masked_fill(~now.masks[:1], MASKED).log_softmax(-1)
        # The Gumbel trick; torch.multinomial would read the device to check its input.
        noise = torch.empty_like(log_policy).exponential_().clamp(min=1e-30).log()
        actions = (log_policy - noise).argmax(-1)
        now.actions.copy_(actions)
        now.log_probs.copy_(log_policy.gather(-1, actions[..., None])[..., 0])
        now.state.copy_(state)

    def collect(self) -> None:
        rollout, now = self.rollout, self.now
        with self.lane.enter():
            rollout.state.copy_(now.state)
            for t in range(len(rollout.actions)):
                self._store_inputs(t)
                for name in "observations", "masks", "starts":
                    getattr(now, name)[0].copy_(getattr(rollout, name)[t], non_blocking=True)
                self.choose()
                rollout.actions[t].copy_(now.actions[0], non_blocking=True)
                rollout.log_probs[t].copy_(now.log_probs[0], non_blocking=True)
                self.lane.finish()
                self._step(t)
            self._store_inputs(-1)

    def _store_inputs(self, t: int) -> None:
        self.rollout.observations.numpy()[t] = self.observations
        self.rollout.starts.numpy()[t] = self.starts
        if self.use_masks:
            self.rollout.masks.numpy()[t] = self.envs.action_masks()

    def _step(self, t: int) -> None:
        rollout = self.rollout
        self.observations, rewards, solved, cut, _ = self.envs.step(rollout.actions.numpy()[t])
        rollout.rewards.numpy()[t] = rewards
        rollout.terminated.numpy()[t], rollout.truncated.numpy()[t] = solved, cut
        self.starts = ended = solved | cut
        self.returns += rewards
        self.lengths += 1
        self.finished.extend(
            zip(solved[ended], self.returns[ended], self.lengths[ended], strict=True)
        )
        self.returns[ended] = self.lengths[ended] = 0
