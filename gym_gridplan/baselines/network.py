"""What the policy networks share: their interface, their input and their read-outs.

Tensors are channels-last, like the observations: (..., height, width, channels).
"""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import checks

# (layer, tick, cell state) -> the cell state to go on with, or None to leave it as it is
CellHook = Callable[[int, int, Tensor], Tensor | None]

HIDDEN = 256


class Network(nn.Module):
    """A policy and a value for boards. The defaults are the Boxoban papers' setting.

    Args:
        obs_shape: (height, width, channels) of one observation.
        obs_high: observations are divided by this.
        tile_size: pixels a cell; each tile becomes one position.
        trim_border: ignore the outer ring of cells, which saves time where it is all wall.
        readout: "flatten" for a dense layer over the whole board, as in the papers, or "local",
            which is independent of position and of board size.
        actor_tiles: what the player's cell looks like, flattened; a local read-out reads that
            cell. Without any, actions name cells, and it gives four logits for each.
    """

    def __init__(
        self,
        obs_shape: Sequence[int] = (10, 10, 3),
        actions: int = 4,
        obs_high: int = 255,
        tile_size: int = 1,
        trim_border: bool = False,
        readout: str = "flatten",
        actor_tiles: Sequence[Sequence[int]] = (),
    ) -> None:
        super().__init__()
        checks.one_of("readout", readout, ("flatten", "local"))
        self.obs_shape, self.actions, self.obs_high = tuple(obs_shape), actions, obs_high
        self.tile_size, self.border, self.is_local = tile_size, int(trim_border), readout == "local"
        self.in_channels = obs_shape[2] * tile_size**2
        self.actor_tiles: Tensor
        tiles = torch.tensor(actor_tiles, dtype=torch.uint8).view(-1, self.in_channels)
        self.register_buffer("actor_tiles", tiles, persistent=False)
        self.dtype = torch.float32  # of the arithmetic; the parameters stay float32

    def add_heads(self, channels: int) -> None:
        height, width = self.grid_size(self.obs_shape)
        self.per_cell = self.is_local and len(self.actor_tiles) == 0
        if self.per_cell and self.actions != 4 * height * width:
            raise ValueError("a local read-out needs actor_tiles, or four actions for each cell")
        hidden = 64 if self.per_cell else HIDDEN
        self.dense = nn.Linear(channels * (3 if self.is_local else height * width), hidden)
        self.actor = nn.Linear(hidden, 4 if self.per_cell else self.actions)
        self.critic = nn.Linear(hidden, 1)

    def initialise(self) -> None:
        """As in the Boxoban papers: LeCun normal, zero biases and orthogonal heads."""
        for module in self.modules():
            if isinstance(module, nn.Conv2d | nn.Linear):
                lecun_normal(module.weight, module.weight[0].numel())
                if module.bias is not None:
                    nn.init.zeros_(module.bias)
        nn.init.orthogonal_(self.actor.weight)
        nn.init.orthogonal_(self.critic.weight)

    def grid_size(self, obs_shape: Sequence[int]) -> tuple[int, int]:
        height, width = (side // self.tile_size - 2 * self.border for side in obs_shape[:2])
        return height, width

    def initial_state(self, batch: int, obs_shape: Sequence[int] | None = None) -> Tensor:
        """Zeros of shape (2, layers, batch, height, width, channels): hidden, then cell state."""
        layers, channels = self.state_size()
        size = self.grid_size(obs_shape or self.obs_shape)
        return torch.zeros(2, layers, batch, *size, channels, device=self.dense.weight.device)

    def state_size(self) -> tuple[int, int]:
        return 0, 0

    def features(
        self, cells: Tensor, state: Tensor, starts: Tensor | None, hook: CellHook | None
    ) -> tuple[Tensor, Tensor]:
        raise NotImplementedError

    def forward(
        self,
        observations: Tensor,
        state: Tensor | None = None,
        starts: Tensor | None = None,
        hook: CellHook | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits (time, batch, actions), values (time, batch) and the state afterwards.

        `observations` is uint8 (time, batch, height, width, channels). Where `starts`
        (time, batch) is true, an episode begins and the state is zeroed first.
        """
        if state is None:
            state = self.initial_state(observations.shape[1], observations.shape[2:])
        cells = self._cells(observations)
        scaled = (cells / self.obs_high).to(self.dtype)
        features, state = self.features(scaled, state, starts, hook)
        logits, values = self._read_out(features.flatten(2, 3), cells.flatten(2, 3))
        return logits, values, state

    def _cells(self, observations: Tensor) -> Tensor:
        side, border = self.tile_size, self.border
        tiles = observations.unflatten(2, (-1, side)).unflatten(4, (-1, side))
        cells: Tensor = tiles.transpose(3, 4).flatten(4)
        return cells[:, :, border : cells.shape[2] - border, border : cells.shape[3] - border]

    def _read_out(self, features: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        if not self.is_local:
            summary = features.flatten(2)
        else:
            pooled = torch.cat([features.amax(2), features.mean(2)], -1)
            if self.per_cell:
                summary = torch.cat([features, pooled[:, :, None].expand(*cells.shape[:3], -1)], -1)
            else:
                at_actor = (cells[..., None, :] == self.actor_tiles).all(-1).any(-1, keepdim=True)
                summary = torch.cat([(features * at_actor).sum(2), pooled], -1)
        weight, bias = self.dense.weight.to(self.dtype), self.dense.bias.to(self.dtype)
        hidden = functional.linear(summary, weight, bias).relu().float()
        if self.per_cell:
            return self.actor(hidden).flatten(2), self.critic(hidden.mean(2))[..., 0]
        return self.actor(hidden), self.critic(hidden)[..., 0]


def lecun_normal(weight: Tensor, fan_in: int) -> None:
    deviation = math.sqrt(1 / fan_in) / 0.8796  # makes up for cutting the tails off
    nn.init.trunc_normal_(weight, std=deviation, a=-2 * deviation, b=2 * deviation)
