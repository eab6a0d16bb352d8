"""The Deep Repeated ConvLSTM of Guez et al. (2019).

A layer's gates are one convolution of [encoding, layer below, pooled state, own state] plus a
boundary term. Only the second and the last change across the board from tick to tick, so only
they are convolved on each tick. The encoding's share is computed once for all ticks and steps,
and the pooled state, being the same on every cell, needs just a small matrix product.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import checks
from .convolution import Kernel, convolve
from .network import CellHook, Network, lecun_normal


class LayerWeights(NamedTuple):
    """A layer's parameters, arranged and cast once for a whole unroll."""

    recurrent: Kernel  # for [layer below, own state]
    pooled: Tensor  # (C, 9 * 4C), a matrix for each tap of the kernel
    pooling: Tensor  # (3, C): weights of the maximum and the mean, and a bias


class Layer(nn.Module):
    def __init__(self, channels: int, is_bush: bool) -> None:
        super().__init__()
        self.channels = channels
        # Outputs: candidate, input, forget, output. Bush's network has a fifth that is never read.
        self.gates = nn.Conv2d(4 * channels, (4 + is_bush) * channels, 3)
        self.pooling = nn.Parameter(torch.empty(2 + is_bush, channels).uniform_(-0.7, 0.7))
        self.fence = None if is_bush else nn.Conv2d(1, 4 * channels, 3, bias=False)

    def initialise(self) -> None:
        inputs, own = self.gates.weight.detach().split(3 * self.channels, 1)
        lecun_normal(inputs, inputs[0].numel())
        lecun_normal(own, own[0].numel())
        lecun_normal(self.pooling, 2)

    def prepare(self, encoded: Tensor) -> tuple[Tensor, LayerWeights]:
        """The gates' share that no tick changes, and the weights for the rest."""
        used = slice(4 * self.channels)
        encoding, below, pooled, own = self.gates.weight[used].to(encoded.dtype).chunk(4, 1)
        assert self.gates.bias is not None
        fixed = convolve(encoded, encoding, self.gates.bias[used])
        if self.fence is not None:
            ring = functional.pad(
                self.fence.weight.new_zeros(1, 1, *encoded.shape[1:3]), [1] * 4, value=1
            )
            fixed = fixed + self.fence(ring).permute(0, 2, 3, 1).to(encoded.dtype)
        return fixed, LayerWeights(
            Kernel.of(torch.cat([below, own], 1), encoded),
            pooled.permute(1, 2, 3, 0).flatten(1),
            functional.pad(self.pooling, (0, 0, 0, 3 - len(self.pooling))).to(encoded.dtype),
        )


def tick(
    fixed: Tensor,
    below: Tensor,
    hidden: Tensor,
    cell: Tensor,
    taps: Tensor,
    weights: LayerWeights,
    sigmoid_output: bool,
    edit: Callable[[Tensor], Tensor | None] | None = None,
) -> tuple[Tensor, Tensor]:
    """One update of one layer. `taps` (cells, 9) says which taps of each cell are on the board."""
    flat = hidden.flatten(1, 2)
    pooled = weights.pooling[0] * flat.amax(1) + weights.pooling[1] * flat.mean(1)
    by_tap = ((pooled + weights.pooling[2]) @ weights.pooled).unflatten(1, (9, -1))
    injected = torch.bmm(taps.expand(len(flat), -1, -1), by_tap).view(fixed.shape)
    gates = weights.recurrent.apply(torch.cat([below, hidden], -1)) + fixed + injected
    candidate, admit, keep, output = gates.chunk(4, -1)
    cell = keep.sigmoid() * cell + _tanh(candidate) * admit.sigmoid()
    if edit is not None and (edited := edit(cell)) is not None:
        cell = edited
    output = output.sigmoid() if sigmoid_output else _tanh(output)
    return (output * _tanh(cell)).to(hidden.dtype), cell


class DRC(Network):
    """`depth` ConvLSTM layers, run `repeats` times for each step.

    `variant` is "guez", as trained by Garriga-Alonso et al., or "bush", the network that Bush et
    al. probe. `Network` describes the other keywords.
    """

    def __init__(
        self,
        depth: int = 3,
        repeats: int = 3,
        *,
        channels: int = 32,
        variant: str = "guez",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        checks.one_of("variant", variant, ("guez", "bush"))
        self.depth = checks.integer("depth", depth, 1, 64)
        self.repeats = checks.integer("repeats", repeats, 1, 1024)
        self.channels = checks.integer("channels", channels, 1, 1024)
        self.is_bush = variant == "bush"
        self.encoder = nn.ModuleList(
            [nn.Conv2d(self.in_channels, channels, 3)]
            if self.is_bush
            else [nn.Conv2d(self.in_channels, channels, 4), nn.Conv2d(channels, channels, 4)]
        )
        layers = [Layer(channels, self.is_bush) for _ in range(depth)]
        self.layers = nn.ModuleList(layers)
        self.add_heads(channels * (1 + self.is_bush))
        self.tick = tick  # the trainer swaps in a compiled one
        if not self.is_bush:
            self.initialise()
            for layer in layers:
                layer.initialise()

    def state_size(self) -> tuple[int, int]:
        return self.depth, self.channels

    def features(
        self, cells: Tensor, state: Tensor, starts: Tensor | None, hook: CellHook | None
    ) -> tuple[Tensor, Tensor]:
        steps, batch, height, width, _ = cells.shape
        encoded = cells.flatten(0, 1)
        for conv in self.encoder:
            encoded = convolve(encoded, conv.weight, conv.bias)  # type: ignore[arg-type]
        prepared = [layer.prepare(encoded) for layer in self.layers]  # type: ignore[operator]
        fixed = [share.unflatten(0, (steps, batch)).unbind() for share, _ in prepared]
        on_board = functional.pad(encoded.new_ones(height, width), [1] * 4)
        taps = on_board.unfold(0, 3, 1).unfold(1, 3, 1).reshape(-1, 9)

        hidden, cell = list(state[0].to(encoded.dtype)), list(state[1])
        if encoded.requires_grad:  # so that a compiled tick sees one kind of input
            hidden, cell = ([_tracked(t) for t in part] for part in (hidden, cell))
        outputs = []
        for step in range(steps):
            if starts is not None:
                carried = ~starts[step, :, None, None, None]
                hidden, cell = [h * carried for h in hidden], [c * carried for c in cell]
            for repeat in range(self.repeats):
                for layer, (_, weights) in enumerate(prepared):
                    # The first layer reads the last one's output from the tick before.
                    inputs = fixed[layer][step], hidden[layer - 1], hidden[layer], cell[layer]
                    if hook is None:
                        updated = self.tick(*inputs, taps, weights, self.is_bush)
                    else:
                        edit = functools.partial(hook, layer, repeat)
                        updated = tick(*inputs, taps, weights, self.is_bush, edit)
                    hidden[layer], cell[layer] = updated
            outputs.append(hidden[-1])
        top, encoded = torch.stack(outputs), encoded.unflatten(0, (steps, batch))
        features = torch.cat([encoded, top], -1) if self.is_bush else top + encoded
        return features, torch.stack([torch.stack(hidden).to(state.dtype), torch.stack(cell)])


def _tanh(x: Tensor) -> Tensor:
    """On a CPU, torch's sigmoid is several times faster than its tanh."""
    return 2 * (2 * x).sigmoid() - 1 if x.is_cpu and x.dtype == torch.float32 else x.tanh()


def _tracked(tensor: Tensor) -> Tensor:
    return tensor if tensor.requires_grad else tensor.detach().requires_grad_()
