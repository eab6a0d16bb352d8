"""A side task for imitation: to say, on every cell, what the solver's plan will do there.

A move tells the network two bits about a position, and a plan far more. The head that reads the
answer is used in training only.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from .._core.game import FLOOR, PART
from ..game import Bytes
from ..levels import LevelSet
from .network import Network

_PLANES, _CLASSES = 2, 5


def next_directions(happens: NDArray[np.bool_], actions: Sequence[int]) -> Bytes:
    """For each step and cell, 1 + the direction of the move at which it next happens, or 0."""
    labels = np.zeros((len(happens) + 1, *happens.shape[1:]), np.uint8)
    for step in reversed(range(len(happens))):
        labels[step] = np.where(happens[step], actions[step] % 4 + 1, labels[step + 1])
    return labels[:-1]


def plan_labels(positions: LevelSet, actions: Sequence[int]) -> Bytes:
    """(steps, height, width, 2): which way the player, and a box or piece, next leaves a cell."""
    before, after = positions.boards[:-1], positions.boards[1:]
    leaves = (before != after) & (before & PART != FLOOR)
    is_actor = np.isin(before, positions.game.actor_codes)
    return next_directions(np.stack([leaves & is_actor, leaves & ~is_actor], -1), actions)


class Foresight(nn.Linear):
    """Reads the hidden state of all layers, one cell at a time."""

    def __init__(self, network: Network) -> None:
        layers, channels = network.state_size()
        if layers == 0:
            raise ValueError("plan_weight needs a DRC: it trains the recurrent state")
        super().__init__(layers * channels, _PLANES * _CLASSES, device=network.dense.weight.device)
        nn.init.zeros_(self.weight)
        nn.init.zeros_(self.bias)

    def loss(self, state: Tensor, labels: Tensor) -> Tensor:
        hidden = state[0].movedim(0, -2).flatten(-2)
        border = (labels.shape[1] - hidden.shape[1]) // 2  # what the network does not see
        seen = labels.narrow(1, border, hidden.shape[1]).narrow(2, border, hidden.shape[2])
        return functional.cross_entropy(self(hidden).view(-1, _CLASSES), seen.flatten().long())
