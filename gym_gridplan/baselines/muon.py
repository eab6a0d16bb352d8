"""Muon (Jordan et al., 2024) for convolutions, which torch's own Muon does not take."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, orthogonalised."""

    def __init__(self, weights: Iterable[Tensor], lr: Any, decay: float, dtype: torch.dtype):
        super().__init__(weights, {"lr": lr})
        self.decay, self.dtype = decay, dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            state = self.state[weight]
            if not state:
                state["momentum"] = torch.zeros_like(weight)
            state["momentum"].lerp_(weight.grad, 0.05)
            update = weight.grad.lerp(state["momentum"], 0.95).flatten(1)
            update = orthogonalise(update.to(self.dtype)).view_as(weight)
            weight.sub_((update + self.decay * weight) * group["lr"])


def orthogonalise(matrix: Tensor) -> Tensor:
    """Five Newton–Schulz steps, which bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T.contiguous()
    x: Tensor = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x
