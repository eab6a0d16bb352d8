"""Adam, with Muon for hidden convolutions, over one flat gradient."""

from typing import Any

import torch
from torch import Tensor, nn

from .checkpoints import Tensors
from .config import Training
from .devices import average_over_processes
from .muon import Muon

_PREFIX = "optimiser."


class Optimiser:
    """`backward`, `share` and `step` are apart so that CUDA graphs can hold the first and last.

    A `side_head` is trained with the model, but is saved with the optimiser's state.
    """

    def __init__(
        self,
        model: nn.Module,
        config: Training,
        dtype: torch.dtype,
        side_head: nn.Module | None = None,
    ) -> None:
        self.config = config
        self.side_weights = dict(side_head.named_parameters("side_head") if side_head else ())
        named = dict(model.named_parameters()) | self.side_weights
        self.names: dict[Tensor, str] = {weight: name for name, weight in named.items()}
        weights = list(self.names)
        device = weights[0].device
        self.gradient = torch.zeros(sum(weight.numel() for weight in weights), device=device)
        self.gradient_norm = torch.zeros((), device=device)
        sizes = [weight.numel() for weight in weights]
        for weight, piece in zip(weights, self.gradient.split(sizes), strict=True):
            weight.grad = piece.view_as(weight)

        def rate(value: float) -> Any:  # a graph can see a change only in a tensor
            return torch.tensor(value, device=device) if device.type == "cuda" else value

        def is_hidden(weight: Tensor) -> bool:
            is_first = weight is next(w for w in weights if w.ndim == 4)
            return (
                config.muon_rate > 0 and weight.ndim == 4 and weight.shape[1] > 1 and not is_first
            )

        adam = torch.optim.Adam(
            [weight for weight in weights if not is_hidden(weight)],
            lr=rate(config.learning_rate),
            betas=(0.9, config.adam_beta2),
            eps=config.adam_epsilon,
            fused=device.type in ("cpu", "cuda"),
            capturable=device.type == "cuda" and getattr(config, "cuda_graphs", False),
        )
        self.parts: list[tuple[torch.optim.Optimizer, float]] = [(adam, config.learning_rate)]
        if hidden := [weight for weight in weights if is_hidden(weight)]:
            muon = Muon(hidden, rate(config.muon_rate), config.muon_decay, dtype)
            self.parts.append((muon, config.muon_rate))

    def schedule(self, done: float) -> float:
        """Set the rates for this share of the run, and return Adam's."""
        falling = max(0.0, done - self.config.anneal_from) / max(1e-9, 1 - self.config.anneal_from)
        factor = 1 + falling * (self.config.final_rate_factor - 1)
        for optimiser, base in self.parts:
            (group,) = optimiser.param_groups
            if isinstance(group["lr"], Tensor):
                group["lr"].fill_(base * factor)
            else:
                group["lr"] = base * factor
        return self.config.learning_rate * factor

    def backward(self, loss: Tensor) -> None:
        self.gradient.zero_()
        loss.backward()

    def share(self) -> None:
        average_over_processes(self.gradient)

    def step(self) -> None:
        self.gradient_norm.copy_(self.gradient.norm())
        self.gradient *= (self.config.max_grad_norm / (self.gradient_norm + 1e-12)).clamp(max=1)
        for optimiser, _ in self.parts:
            optimiser.step()

    def update(self, loss: Tensor) -> None:
        self.backward(loss)
        self.share()
        self.step()

    def tensors(self) -> Tensors:
        return {
            f"{_PREFIX}{self.names[weight]}/{key}": value
            for optimiser, _ in self.parts
            for weight, state in optimiser.state.items()
            for key, value in state.items()
        } | {_PREFIX + name: weight for name, weight in self.side_weights.items()}

    def restore(self, tensors: Tensors) -> None:
        for name, weight in self.side_weights.items():
            weight.data.copy_(tensors[_PREFIX + name])
        for optimiser, _ in self.parts:
            for weight in optimiser.param_groups[0]["params"]:
                prefix = f"{_PREFIX}{self.names[weight]}/"
                for name, value in tensors.items():
                    if name.startswith(prefix):
                        key = name.removeprefix(prefix)
                        optimiser.state[weight][key] = value.to(weight.device, copy=True)
