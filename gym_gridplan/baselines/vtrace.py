"""V-trace (Espeholt et al., 2018) as a pure function."""

import torch
from torch import Tensor


@torch.no_grad()
def vtrace_targets(
    values: Tensor,
    rewards: Tensor,
    log_ratios: Tensor,
    terminated: Tensor,
    truncated: Tensor,
    discount: float,
    trace_decay: float,
) -> tuple[Tensor, Tensor]:
    """Value targets and policy advantages, each (time, batch).

    `values` has one more step than the rest. `log_ratios` is log π(a) − log μ(a). A truncated
    step has no error of its own, so the steps before it bootstrap from its value.
    """
    v_t, v_next = values[:-1], values[1:]
    rho_t = log_ratios.clamp(max=0).exp()
    discount_t = discount * ~(terminated | truncated)
    r_t = torch.where(truncated, v_t, rewards)
    delta_t = rho_t * (r_t + discount_t * v_next - v_t)
    carry_t = discount_t * trace_decay * rho_t
    errors = [torch.zeros_like(v_t[0])]
    for t in reversed(range(len(rewards))):
        errors.append(delta_t[t] + carry_t[t] * errors[-1])
    error_t = torch.stack(errors[:0:-1])
    # With both ratios clipped at 1 and the decay in the advantage too, the two are the same.
    return v_t + error_t, error_t
