"""The feed-forward ResNet baseline of Guez et al. (2019)."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from .convolution import convolve
from .network import CellHook, Network


class Block(nn.Module):
    def __init__(self, in_channels: int, channels: int) -> None:
        super().__init__()
        self.entry = nn.Conv2d(in_channels, channels, 4)
        self.first = nn.Conv2d(channels, channels, 4)
        self.second = nn.Conv2d(channels, channels, 4)

    def forward(self, x: Tensor) -> Tensor:
        x = convolve(x, self.entry.weight, self.entry.bias)
        for conv in self.first, self.second:
            x = x + convolve(x.relu(), conv.weight, conv.bias)
        return x


class ResNet(Network):
    """One block for each of `widths`. `Network` describes the other keywords."""

    def __init__(self, widths: Sequence[int] = (32,) * 2 + (64,) * 7, **options: Any) -> None:
        super().__init__(**options)
        self.blocks = nn.Sequential(*map(Block, [self.in_channels, *widths], widths))
        self.add_heads(widths[-1])
        self.initialise()

    def features(
        self, cells: Tensor, state: Tensor, starts: Tensor | None, hook: CellHook | None
    ) -> tuple[Tensor, Tensor]:
        return self.blocks(cells.flatten(0, 1)).relu().unflatten(0, cells.shape[:2]), state
