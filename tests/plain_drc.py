"""A DRC written straight from its definition, on the parameters of ours."""

import torch
from torch.nn import functional


def conv(x, weight, bias=None):
    before, after = (weight.shape[-1] - 1) // 2, weight.shape[-1] // 2
    return functional.conv2d(functional.pad(x, (before, after) * 2), weight, bias)


def plain_features(network, cells, state, starts, hook=None):
    """Stands in for `DRC.features`: every tick convolves everything, channels first."""
    hidden, cell = (list(part.permute(0, 1, 4, 2, 3)) for part in state)
    outputs = []
    for step, frame in enumerate(cells.permute(0, 1, 4, 2, 3)):
        encoded = frame
        for layer in network.encoder:
            encoded = conv(encoded, layer.weight, layer.bias)
        if starts is not None:
            keep = ~starts[step, :, None, None, None]
            hidden, cell = [h * keep for h in hidden], [c * keep for c in cell]
        for _ in range(network.repeats):
            for index, layer in enumerate(network.layers):
                own, weights = hidden[index], layer.pooling[..., None, None]
                pooled = weights[0] * own.amax((2, 3), True) + weights[1] * own.mean((2, 3), True)
                pooled = pooled + weights[2] if network.is_bush else pooled
                inputs = torch.cat([encoded, hidden[index - 1], pooled.expand_as(own), own], 1)
                gates = conv(inputs, layer.gates.weight, layer.gates.bias)
                if not network.is_bush:
                    ring = functional.pad(torch.zeros_like(own[:1, :1]), (1,) * 4, value=1)
                    gates = gates + functional.conv2d(ring, layer.fence.weight)
                g, i, f, o = gates.split(network.channels, 1)[:4]
                cell[index] = f.sigmoid() * cell[index] + g.tanh() * i.sigmoid()
                hidden[index] = (o.sigmoid() if network.is_bush else o.tanh()) * cell[index].tanh()
        top = torch.cat([encoded, hidden[-1]], 1) if network.is_bush else hidden[-1] + encoded
        outputs.append(top)
    state = torch.stack([torch.stack(hidden), torch.stack(cell)])
    return torch.stack(outputs).permute(0, 1, 3, 4, 2), state.permute(0, 1, 2, 4, 5, 3)
