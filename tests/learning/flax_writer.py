"""Run as a script: writes two small Flax networks, and their outputs for frames.npy."""

from pathlib import Path

import flax.linen as nn
import flax.serialization
import jax
import jax.numpy as jnp
import numpy as np


def conv(width, side, name=None, **options):
    return nn.Conv(width, (side, side), name=name, **options)


class Cell(nn.Module):
    @nn.compact
    def __call__(self, encoded, below, h, c):
        project = self.param("project", nn.initializers.normal(1), (2, 8))
        pooled = project[0] * h.max((1, 2), keepdims=True) + project[1] * h.mean(
            (1, 2), keepdims=True
        )
        ring = jnp.pad(
            jnp.zeros((1, 10, 10, 2)), [(0, 0), (1, 1), (1, 1), (0, 0)], constant_values=1
        )
        z = conv(32, 3, "ih")(
            jnp.concatenate([encoded, below, jnp.broadcast_to(pooled, h.shape)], -1)
        )
        z += conv(32, 3, "hh", use_bias=False)(h)
        z += conv(32, 3, "fence", use_bias=False, padding="VALID")(ring)
        g, i, f, o = jnp.split(z, 4, -1)
        c = nn.sigmoid(f) * c + jnp.tanh(g) * nn.sigmoid(i)
        return jnp.tanh(o) * jnp.tanh(c), c


class ConvLSTM(nn.Module):
    @nn.compact
    def __call__(self, x):
        encoded = conv(8, 4, "conv_list_1")(conv(8, 4, "conv_list_0")(x))
        cells = [Cell(name=f"cell_list_{d}") for d in range(2)]
        h, c = [encoded * 0] * 2, [encoded * 0] * 2
        for _ in range(3):
            for d, cell in enumerate(cells):
                h[d], c[d] = cell(encoded, h[d - 1], h[d], c[d])
        return nn.Dense(256, name="dense_list_0")((h[-1] + encoded).reshape(len(x), -1))


class GuezResidualBlock(nn.Module):
    @nn.compact
    def __call__(self, x):
        return x + conv(8, 4)(nn.relu(x))


class GuezConvSequence(nn.Module):
    @nn.compact
    def __call__(self, x):
        x = conv(8, 4, "xXx_Input_xXx" if x.shape[-1] == 3 else None)(x)
        first = GuezResidualBlock()
        return GuezResidualBlock()(first(x))


class GuezResNet(nn.Module):
    @nn.compact
    def __call__(self, x):
        for _ in range(2):
            x = GuezConvSequence()(x)
        return nn.Dense(256)(nn.relu(x).reshape(len(x), -1))


class Head(nn.Module):
    width: int

    @nn.compact
    def __call__(self, x):
        return nn.Dense(self.width, name="Output")(x)


class Policy(nn.Module):
    body: type

    @nn.compact
    def __call__(self, x):
        hidden = nn.relu(self.body(name="network_params")(x / 255))
        return Head(4, name="actor_params")(hidden), Head(1, name="critic_params")(hidden)


rng, frames = np.random.default_rng(0), np.load("frames.npy")
for body, devices in (ConvLSTM, np.s_[None]), (GuezResNet, np.s_[:]):
    shapes = jax.eval_shape(Policy(body).init, jax.random.key(0), frames)
    params = jax.tree.map(lambda s: rng.normal(0, 0.1, s.shape).astype("f4"), shapes)
    np.save(f"{body.__name__}/outputs.npy", np.hstack(jax.jit(Policy(body).apply)(params, frames)))
    state = {
        "step": np.int32(7),
        "params": jax.tree.map(lambda p, at=devices: p[at], params),
        "opt_state": {},
    }
    Path(body.__name__, "model").write_bytes(flax.serialization.to_bytes(state))
