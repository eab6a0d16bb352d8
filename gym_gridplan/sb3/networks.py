"""A feature extractor and policies for boards too small for SB3's `NatureCNN`."""

from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.preprocessing import is_image_space, is_image_space_channels_first
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from ..baselines.muon import Muon

_HEAD_WIDTH = 64
_MUON_RATIO = 7  # Muon's rate over Adam's


class GridFeatures(BaseFeaturesExtractor):
    """Residual convolutions that keep the board's size, for any of our observation types.

    Args:
        features_dim: the width of a dense layer over the whole board. With None, the board's
            features come out flat, in (row, column, channel) order.
        channels, depth: the width and number of the 3x3 convolutions.
        tile_size: that of RGB observations, so that each tile becomes one position.
    """

    def __init__(
        self,
        observation_space: spaces.Box,
        features_dim: int | None = 256,
        channels: int = 32,
        depth: int = 5,
        tile_size: int = 1,
    ) -> None:
        # SB3 moves an image's channels to the front, and leaves other observations alone.
        is_image = is_image_space(observation_space)
        is_moved = is_image and is_image_space_channels_first(observation_space)
        shape = observation_space.shape
        height, width, planes = (*shape[1:], shape[0]) if is_moved else shape
        flat = channels * (height // tile_size) * (width // tile_size)
        super().__init__(observation_space, features_dim or flat)
        self.is_moved, self.channels = is_moved, channels
        self.entry = nn.Conv2d(planes, channels, 3 * tile_size, tile_size, padding=tile_size)
        convs = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(depth - 1))
        self.convs = nn.ModuleList(convs)
        dense = [nn.Linear(flat, features_dim), nn.ReLU()] if features_dim else []
        self.dense = nn.Sequential(*dense)

    def forward(self, observations: Tensor) -> Tensor:
        x = self.entry(observations if self.is_moved else observations.permute(0, 3, 1, 2))
        for conv in self.convs:
            x = x + conv(x.relu())
        features: Tensor = self.dense(x.relu().permute(0, 2, 3, 1).flatten(1))
        return features


class _CellHead(nn.Module):
    """Outputs for each cell, or pooled over all, from flat `GridFeatures`."""

    def __init__(self, channels: int, outputs: int, per_cell: bool) -> None:
        super().__init__()
        self.per_cell = per_cell
        self.hidden = nn.Linear(channels, _HEAD_WIDTH)
        self.out = nn.Linear(_HEAD_WIDTH * (1 if per_cell else 2), outputs)
        nn.init.zeros_(self.out.weight)

    def forward(self, features: Tensor) -> Tensor:
        cells = self.hidden(features.unflatten(1, (-1, self.hidden.in_features))).relu()
        summary = cells if self.per_cell else torch.cat([cells.max(1).values, cells.mean(1)], 1)
        outputs: Tensor = self.out(summary).flatten(1)
        return outputs


class _AdamAndMuon(torch.optim.Adam):
    """SB3 drives one optimiser with one rate."""

    def __init__(self, policy: Any, **options: Any) -> None:
        hidden = {conv.weight: None for conv in policy.features_extractor.convs}
        super().__init__(
            [weight for weight in policy.parameters() if weight not in hidden], **options
        )
        self.muon = Muon(hidden, 0, 0.05, torch.float32)

    def step(self, closure: Any = None) -> Any:
        self.muon.param_groups[0]["lr"] = _MUON_RATIO * self.param_groups[0]["lr"]
        self.muon.step()
        return super().step(closure)

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.muon.zero_grad(set_to_none)
        super().zero_grad(set_to_none)


class _PositionIndependent:
    """Swaps a policy's dense heads for ones that treat every cell alike, and learn far sooner."""

    action_net: Any
    value_net: Any
    optimizer: Any

    def __init__(self, *arguments: Any, **options: Any) -> None:
        extractor = {**(options.get("features_extractor_kwargs") or {}), "features_dim": None}
        options |= {
            "features_extractor_class": GridFeatures,
            "features_extractor_kwargs": extractor,
        }
        super().__init__(*arguments, **options | {"net_arch": [], "ortho_init": False})

    def _build(self: Any, lr_schedule: Any) -> None:
        self._build_mlp_extractor()
        channels, actions = self.features_extractor.channels, int(self.action_space.n)
        per_cell = actions == 4 * self.features_dim // channels
        self.action_net = _CellHead(channels, 4 if per_cell else actions, per_cell)
        self.value_net = _CellHead(channels, 1, per_cell=False)
        options = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = _AdamAndMuon(self, **options)


class GridPolicy(_PositionIndependent, ActorCriticPolicy):
    """For PPO and A2C. `features_extractor_kwargs` go to `GridFeatures`."""


class MaskableGridPolicy(_PositionIndependent, MaskableActorCriticPolicy):
    """`GridPolicy` for MaskablePPO."""
