"""Reads the networks of Garriga-Alonso et al. (2024): a folder with `cfg.json` and `model`.

`model` is what Flax's serialiser writes, msgpack with arrays as extension types. JAX is not needed.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .. import checks
from .checkpoints import Tensors

_MOST_BYTES = 1 << 30
_ARRAY = 1  # Flax's extension type

# The only values that our networks compute. A key that a file leaves out is not checked.
_SUPPORTED = {
    "mlp_hiddens": [256],
    "head_scale": 1,
    "normalize_input": False,
    "yang_init": False,
    "use_relu": False,
    "skip_final": True,
    "residual": False,
    "pool_and_inject": "horizontal",
    "pool_projection": "per-channel",
    "output_activation": "tanh",
    "fence_pad": "valid",
    "forget_bias": 0,
}


def is_flax_folder(path: Path) -> bool:
    return (path / "cfg.json").is_file() and (path / "model").is_file()


def load(folder: Path) -> tuple[Tensors, dict[str, Any]]:
    """Weights and a description, as one of our own checkpoints has them."""
    checks.require("msgpack")
    import msgpack

    def decode(kind: int, payload: bytes) -> Any:
        if kind != _ARRAY:
            return None
        shape, dtype, content = msgpack.unpackb(payload)
        return np.frombuffer(content, dtype).reshape(shape)

    if (folder / "model").stat().st_size > _MOST_BYTES:
        raise ValueError(f"{folder / 'model'} is over the limit of {_MOST_BYTES:,} bytes")
    try:
        config = json.loads((folder / "cfg.json").read_bytes())
        net = config.get("cfg", config)["net"]
        _refuse_other_networks(net)
        tree = msgpack.unpackb((folder / "model").read_bytes(), ext_hook=decode)["params"]["params"]
        is_drc = net["_type_"].endswith(":ConvLSTMConfig")
        options, weights = (_drc if is_drc else _resnet)(net, tree["network_params"])
        for head in "actor", "critic":
            weights |= _dense(head, tree[f"{head}_params"]["Output"])
    except (AttributeError, KeyError, TypeError, ValueError, RuntimeError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{folder} is not a learned-planner checkpoint: {reason}") from None
    agent = {
        "env_id": "GridPlan/Boxoban-v0",
        "view": {"board_size": (10, 10), "obs_type": "rgb"},
        "network": "drc" if is_drc else "resnet",
        "network_options": options,
    }
    return {f"model.{name}": weight for name, weight in weights.items()}, {"agent": agent}


def _refuse_other_networks(net: dict[str, Any]) -> None:
    settings = net | net.get("recurrent", {})
    for name, wanted in _SUPPORTED.items():
        if settings.get(name, wanted) != wanted:
            raise ValueError(f"{name} is {settings[name]!r}, and only {wanted!r} is supported")
    if not net.get("norm", {}).get("_type_", "IdentityNorm").endswith("IdentityNorm"):
        raise ValueError("normalisation layers are not supported")


def _drc(net: dict[str, Any], tree: dict[str, Any]) -> tuple[dict[str, Any], Tensors]:
    weights = _dense("dense", tree["dense_list_0"])
    for index in range(len(net["embed"])):
        weights |= _conv(f"encoder.{index}", tree[f"conv_list_{index}"])
    for index in range(net["n_recurrent"]):
        cell, name = tree[f"cell_list_{index}"], f"layers.{index}"
        weights[f"{name}.gates.weight"] = torch.cat([_kernel(cell["ih"]), _kernel(cell["hh"])], 1)
        weights[f"{name}.gates.bias"] = _leaf(cell["ih"]["bias"], 1)
        weights[f"{name}.fence.weight"] = _kernel(cell["fence"]).sum(1, keepdim=True)
        weights[f"{name}.pooling"] = _leaf(cell["project"], 2)
    options = {"depth": net["n_recurrent"], "repeats": net["repeats_per_step"]}
    return options | {"channels": net["embed"][-1]["features"]}, weights


def _resnet(net: dict[str, Any], tree: dict[str, Any]) -> tuple[dict[str, Any], Tensors]:
    weights = _dense("dense", tree["Dense_0"])
    for index in range(len(net["channels"])):
        block, name = tree[f"GuezConvSequence_{index}"], f"blocks.{index}"
        weights |= _conv(f"{name}.entry", block["Conv_0" if index else "xXx_Input_xXx"])
        weights |= _conv(f"{name}.first", block["GuezResidualBlock_0"]["Conv_0"])
        weights |= _conv(f"{name}.second", block["GuezResidualBlock_1"]["Conv_0"])
    return {"widths": net["channels"]}, weights


def _leaf(array: Any, axes: int) -> Tensor:
    """Less the leading axis over devices, if there is one."""
    return torch.tensor(array[0] if array.ndim > axes else array, dtype=torch.float32)


def _kernel(layer: dict[str, Any]) -> Tensor:
    return _leaf(layer["kernel"], 4).permute(3, 2, 0, 1)


def _conv(name: str, layer: dict[str, Any]) -> Tensors:
    return {f"{name}.weight": _kernel(layer), f"{name}.bias": _leaf(layer["bias"], 1)}


def _dense(name: str, layer: dict[str, Any]) -> Tensors:
    return {f"{name}.weight": _leaf(layer["kernel"], 2).T, f"{name}.bias": _leaf(layer["bias"], 1)}
