import copy
import functools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from plain_drc import conv, plain_features

from gym_gridplan.baselines import DRC, ResNet, devices, vtrace_targets
from gym_gridplan.baselines.convolution import Kernel, convolve

BUSH = {"variant": "bush", "obs_shape": (8, 8, 7), "actions": 5, "obs_high": 1}


@pytest.mark.parametrize(
    ("make", "count", "norm"),
    [
        (lambda: DRC(3, 3), 1_285_125, 39.7),
        (lambda: DRC(1, 1), 987_525, 27.2),
        (ResNet, 3_068_421, 42.4),
        (lambda: DRC(3, 3, **BUSH), 1_606_150, None),
    ],
)
def test_the_papers_parameter_counts_and_initial_norms(make, count, norm):
    torch.manual_seed(0)
    weights = torch.cat([weight.flatten() for weight in make().parameters()])
    assert len(weights) == count
    assert norm is None or weights.norm().item() == pytest.approx(norm, rel=0.015)


@given(
    height=st.integers(1, 13),
    width=st.integers(1, 13),
    side=st.sampled_from([1, 3, 4]),
    batch=st.sampled_from([1, 20]),
)
def test_convolving_equals_torch(height, width, side, batch):
    torch.manual_seed(0)
    x, weight = torch.randn(batch, height, width, 32), torch.randn(128, 32, side, side) / 20
    expected = conv(x.permute(0, 3, 1, 2), weight).permute(0, 2, 3, 1)
    torch.testing.assert_close(convolve(x, weight), expected, atol=5e-4, rtol=0)


def test_the_papers_board_takes_winograds_way():
    assert Kernel.of(torch.zeros(128, 64, 3, 3), torch.zeros(8, 10, 10, 64)).basis is not None


def outputs_and_gradients(network, batch=4):
    generator = torch.Generator().manual_seed(0)
    size = 3, batch, *network.obs_shape
    frames = torch.randint(network.obs_high + 1, size, generator=generator, dtype=torch.uint8)
    starts = torch.rand(3, batch, generator=generator) < 0.3
    state = 0.3 * torch.randn(network.initial_state(batch).shape, generator=generator)
    outputs = network(frames, state, starts)
    sum(output.square().mean() for output in outputs).backward()
    return [*outputs, *(weight.grad for weight in network.parameters())]


def assert_equals_plain(network, tolerance, batch=4):
    plain = copy.deepcopy(network)
    plain.features, plain.dtype = functools.partial(plain_features, plain), torch.float32
    results = (outputs_and_gradients(one, batch) for one in (network, plain))
    for ours, theirs in zip(*results, strict=True):
        assert (ours - theirs).norm() <= tolerance * theirs.norm()


@pytest.mark.parametrize("batch", [1, 5])
@pytest.mark.parametrize("options", [{}, BUSH, {"obs_shape": (5, 7, 3)}])
def test_outputs_and_gradients_equal_a_plain_drcs(options, batch):
    torch.manual_seed(0)
    assert_equals_plain(DRC(2, 2, **options), 2e-3, batch)


def test_bf16_stays_near_a_plain_drc():
    torch.manual_seed(0)
    network = DRC(1, 1, channels=8, obs_shape=(4, 4, 3))
    network.dtype = torch.bfloat16
    assert_equals_plain(network, 0.15)


def test_a_compiled_tick_equals_a_plain_drc():
    torch.manual_seed(0)
    network = DRC(1, 2, obs_shape=(8, 8, 3))
    devices.compile_ticks(network)
    assert_equals_plain(network, 2e-3)


def test_the_network_stays_eager_without_a_compiler(monkeypatch, capsys):
    def no_compiler(*arguments, **options):
        raise RuntimeError("no C++ compiler")

    monkeypatch.setattr(torch, "compile", no_compiler)
    monkeypatch.setattr(devices, "_can_compile", devices._can_compile.__wrapped__)
    network = DRC(1, 1, channels=8)
    devices.compile_ticks(network)
    assert_equals_plain(network, 2e-3)
    assert "unavailable" in capsys.readouterr().err


def test_a_hook_reads_and_edits_every_layer_and_tick():
    network, frames = DRC(2, 3, channels=8), torch.full((1, 1, 10, 10, 3), 200, dtype=torch.uint8)
    seen = {}
    logits, _, state = network(frames, hook=lambda *at: seen.update({at[:2]: at[2]}))
    assert list(seen) == [(layer, tick) for tick in range(3) for layer in range(2)]
    assert torch.equal(seen[1, 2], state[1, 1])
    assert torch.equal(logits, network(frames)[0])
    _, _, erased = network(frames, hook=lambda layer, _, cell: cell * layer)
    assert not erased[:, 0].any()
    assert erased[:, 1].any()


@given(seed=st.integers(0, 10**6), decay=st.floats(0, 1), steps=st.integers(1, 7))
def test_vtrace_equals_the_slow_formula(seed, decay, steps):
    torch.manual_seed(seed)
    values, rewards, log_ratios = (torch.randn(n, 1).double() for n in (steps + 1, steps, steps))
    ending = torch.randint(6, (steps, 1))
    terminated, truncated = ending == 0, ending == 1
    rho = log_ratios.exp().clamp(max=1)

    def target(start):
        total, weight = values[start].clone(), 1.0
        for t in range(start, steps):
            if truncated[t]:
                break
            following = 0 if terminated[t] else 0.9 * values[t + 1]
            total += weight * rho[t] * (rewards[t] + following - values[t])
            if terminated[t]:
                break
            weight = weight * 0.9 * decay * rho[t]
        return total

    targets, advantages = vtrace_targets(
        values, rewards, log_ratios, terminated, truncated, 0.9, decay
    )
    for t in range(steps):
        following = 0.9 * ((1 - decay) * values[t + 1] + decay * target(t + 1)) * ~terminated[t]
        advantage = rho[t] * (rewards[t] + following - values[t]) * ~truncated[t]
        torch.testing.assert_close(targets[t], target(t), atol=1e-5, rtol=0)
        torch.testing.assert_close(advantages[t], advantage, atol=1e-5, rtol=0)
