"""Bias-free linear probes: training, scoring and storing them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .. import checks
from ..baselines import checkpoints
from ..baselines.agent import Agent
from ..files import StrPath
from ..levels import LevelSet
from ..observations import View
from .labels import CLASSES, CONCEPTS, concept_labels
from .recording import Recording, record, subject

BASELINE = "observation"

_MOST_BOARDS = 12_000  # kept for training, however many levels are played
_STEPS_A_LEVEL = 30
_UPDATES, _BATCH, _RATE = 1000, 32, 0.03


@dataclass(frozen=True)
class Probes:
    """`weights[source, size]` is (classes, seeds, concepts, channels, size, size).

    A source is "layer1", "layer2" and so on, or "observation" for the baseline.
    """

    weights: dict[tuple[str, int], Tensor]
    agent: str  # a fingerprint of the weights that were probed

    def predict(self, source: str, size: int, inputs: Tensor) -> Tensor:
        """Classes (boards, seeds, concepts, height, width), from channels-last inputs."""
        return _logits(self.weights[source, size], inputs).max(1).indices

    def vectors(self, layer: int, concept: str) -> Tensor:
        """(classes, channels): the first seed's 1×1 probe of a layer, counted from 0."""
        return self.weights[f"layer{layer + 1}", 1][:, 0, CONCEPTS.index(concept), :, 0, 0]

    def save(self, path: StrPath) -> None:
        tensors = {f"{source}/{size}": weight for (source, size), weight in self.weights.items()}
        checkpoints.save(path, tensors, {"probes": self.agent})


def load_probes(path: StrPath) -> Probes:
    tensors, description = checkpoints.load(path)
    if "probes" not in description:
        raise ValueError(f"{path} does not hold probes")
    keys = (name.split("/") for name in tensors)
    weights = {(source, int(size)): tensors[f"{source}/{size}"] for source, size in keys}
    return Probes(weights, description["probes"])


def fingerprint(agent: Agent) -> str:
    weights = torch.cat([weight.detach().flatten() for weight in agent.network.parameters()])
    return hashlib.sha256(weights.half().cpu().numpy().tobytes()).hexdigest()


def probes_for(agent: Agent, given: Probes | StrPath | None, **training: Any) -> Probes:
    """The given probes, if they are this agent's, or else new ones."""
    if given is None:
        return train_probes(agent, **training)
    probes = given if isinstance(given, Probes) else load_probes(given)
    if probes.agent != fingerprint(agent):
        raise ValueError("these probes were trained on another agent")
    return probes


def sources(recording: Recording) -> dict[str, Tensor]:
    """What the probes read at each step, by name."""
    positions = recording.episode.positions()[:-1]
    seen = View.of(positions, crop_border=True).painter(positions.game)(positions.boards)
    layers = {f"layer{n}": cells for n, cells in enumerate(recording.cells.unbind(1), 1)}
    return layers | {BASELINE: torch.from_numpy(seen).float()}


def train_probes(
    agent: Agent | StrPath,
    levels: Any = None,
    *,
    count: int | None = 300,
    sizes: Sequence[int] = (1, 3),
    seeds: int = 3,
    excluding: LevelSet | None = None,
) -> Probes:
    """Probes for every layer and the baseline; by default on the bundled training levels."""
    agent, levels = subject(agent, levels, count, split="train")
    if excluding is not None:
        unseen = set(excluding)
        levels = levels[np.array([level not in unseen for level in levels])]
    if len(levels) == 0:
        raise ValueError("no levels are left to train probes on: give other training levels")
    rng = np.random.default_rng(0)
    share = _MOST_BOARDS / (len(levels) * _STEPS_A_LEVEL)
    inputs: dict[str, list[Tensor]] = {}
    labels = []
    for recording in record(agent, levels):
        # Few steps from each, so that long failures do not crowd the rest out.
        steps = rng.permutation(len(recording.cells))[:_STEPS_A_LEVEL]
        steps = steps[rng.random(len(steps)) < share]
        labels.append(torch.from_numpy(concept_labels(recording.episode)[steps]))
        for name, values in sources(recording).items():
            inputs.setdefault(name, []).append(values[steps].half())
    weights = {
        (name, size): fit(torch.cat(parts), torch.cat(labels), size, seeds)
        for name, parts in inputs.items()
        for size in sizes
    }
    return Probes(weights, fingerprint(agent))


def fit(inputs: Tensor, labels: Tensor, size: int, seeds: int) -> Tensor:
    """Cross-entropy on all squares. Each seed has its own start and its own resample of boards."""
    checks.one_of("a probe's size", size, (1, 3, 5, 7))
    generator = torch.Generator().manual_seed(0)
    shape = len(CLASSES), checks.integer("seeds", seeds, 1), labels.shape[1], inputs.shape[-1]
    weight = (0.01 * torch.randn(*shape, size, size, generator=generator)).requires_grad_()
    copies = torch.poisson(torch.ones(len(inputs), seeds, 1, 1, 1), generator)
    optimiser = torch.optim.AdamW([weight], weight_decay=1e-3)
    updates = min(_UPDATES, 200 + len(inputs))
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - update / updates)
        batch = torch.randint(len(inputs), (_BATCH,), generator=generator)
        truth = labels[batch, None].long().expand(-1, seeds, -1, -1, -1)
        logits = _logits(weight, inputs[batch].float())
        losses = functional.cross_entropy(logits, truth, reduction="none")
        optimiser.zero_grad()
        (losses * copies[batch]).mean().backward()
        optimiser.step()
    return weight.detach()


def _logits(weight: Tensor, inputs: Tensor) -> Tensor:
    logits = functional.conv2d(inputs.permute(0, 3, 1, 2), weight.flatten(0, 2), padding="same")
    return logits.contiguous().unflatten(1, weight.shape[:3])  # type: ignore[no-any-return]


def confusion(predicted: Tensor, labels: Tensor) -> Tensor:
    """Counts (boards, seeds, concepts, true class, predicted class) over each board's squares."""
    pairs = (labels[:, None].long() * len(CLASSES) + predicted).flatten(3)
    counts = pairs.new_zeros(*pairs.shape[:3], len(CLASSES) ** 2)
    counts.scatter_add_(3, pairs, torch.ones_like(pairs))
    return counts.view(*pairs.shape[:3], len(CLASSES), len(CLASSES))


def macro_f1(counts: Tensor) -> Tensor:
    """The mean F1 of the classes that occur or are predicted, from (..., true, predicted)."""
    hits = counts.diagonal(dim1=-2, dim2=-1)
    return (2 * hits / (counts.sum(-1) + counts.sum(-2))).nanmean(-1)
