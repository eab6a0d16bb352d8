"""IMPALA (Espeholt et al., 2018), on one or many CPUs or GPUs."""

import numpy as np
import torch
from torch import Tensor

from . import devices
from .config import Impala
from .curriculum import Curriculum
from .learner import PolicyLearner
from .network import Network
from .optimisers import Optimiser
from .rollouts import MASKED, Actor, Rollout
from .vtrace import vtrace_targets

_TERMS = ("loss", "value_loss", "entropy")


def impala_loss(network: Network, batch: Rollout, config: Impala) -> Tensor:
    """The loss, the value loss and the entropy."""
    logits, values, _ = network(batch.observations, batch.state, batch.starts)
    log_policy = logits[:-1].masked_fill(~batch.masks[:-1], MASKED).log_softmax(-1)
    log_probs = log_policy.gather(-1, batch.actions[..., None])[..., 0]
    targets, advantages = vtrace_targets(
        values,
        batch.rewards,
        log_probs - batch.log_probs,
        batch.terminated,
        batch.truncated,
        config.discount,
        config.trace_decay,
    )
    kept = ~batch.truncated
    policy_loss = -(kept * advantages * log_probs).mean()
    value_loss = (kept * (targets - values[:-1]).square()).mean()
    entropy = -(kept * (log_policy.exp() * log_policy).sum(-1)).mean()
    heads = [*network.actor.parameters(), *network.critic.parameters()]
    loss = (
        policy_loss
        + config.value_weight * value_loss
        - config.entropy_weight * entropy
        + config.logit_penalty * logits.square().sum()
        + config.head_penalty * sum(weight.square().sum() for weight in heads)
    )
    return torch.stack([loss, value_loss, entropy])


class ImpalaLearner(PolicyLearner):
    def __init__(self, config: Impala, device: torch.device) -> None:
        super().__init__(config, device)
        self.config = config
        self.optimiser = Optimiser(self.network, config, self.dtype)
        steps, envs = config.unroll, config.num_envs
        graphs = config.cuda_graphs and device.type == "cuda"
        acting = self.new_network() if config.lag else self.network
        self.actor = Actor(acting, steps, envs, config.use_masks, graphs)
        self.rollout = Rollout.empty(self.network, steps, envs, device=device)
        self.batch = Rollout.empty(self.network, steps, envs // config.minibatches, device=device)
        self.terms = torch.zeros(len(_TERMS), device=device)
        self.lane = devices.Lane(device)
        self.backward = devices.Graphed(self.compute_gradient, graphs)
        self.step = devices.Graphed(self.optimiser.step, graphs)

    def start(self, seed: int) -> None:
        self.curriculum = Curriculum(self.config, self.levels, self.counters, seed)
        self.actor.attach(self.make_envs(self.curriculum.levels()), seed)
        self.publish_weights()
        if self.config.lag:
            self.actor.collect()

    def iterate(self) -> dict[str, float]:
        if not self.config.lag:
            self.actor.collect()
        self.rollout.take(self.actor.rollout)
        self.terms.zero_()
        devices.finish_all(self.device)
        with self.lane.enter():
            self.learn()
        if self.config.lag:
            self.actor.collect()  # a GPU is still learning meanwhile
        self.publish_weights()
        if self.curriculum.promotes(self.rollout):
            self.actor.attach(self.make_envs(self.curriculum.levels()), self.curriculum.seed)
        means = self.terms / (self.config.replays * self.config.minibatches)
        return dict(zip(_TERMS, means.tolist(), strict=True))

    def learn(self) -> None:
        size = self.config.num_envs // self.config.minibatches
        for _ in range(self.config.replays):
            for first in range(0, self.config.num_envs, size):
                self.batch.take(self.rollout, slice(first, first + size))
                self.backward()
                self.optimiser.share()
                self.step()

    def compute_gradient(self) -> None:
        terms = impala_loss(self.network, self.batch, self.config)
        self.optimiser.backward(terms[0])
        self.terms += terms.detach()

    def publish_weights(self) -> None:
        self.lane.finish()
        if self.config.lag:
            self.actor.network.load_state_dict(self.network.state_dict())
        devices.finish_all(self.device)

    def episode_statistics(self) -> dict[str, float]:
        if not self.actor.finished:
            return {}
        means = np.mean(self.actor.finished, axis=0).tolist()
        self.actor.finished.clear()
        return dict(zip(("success", "return", "length"), means, strict=True))
