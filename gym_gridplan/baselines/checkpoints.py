"""Checkpoints: safetensors files whose metadata describes the model in JSON."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from ..files import StrPath, write_atomically

VERSION = 1
LATEST = "latest.safetensors"
BUNDLED = Path(__file__).parent / "weights"

_KEY = "gym_gridplan"
_MODEL = "model."

Tensors = dict[str, Tensor]
Model = TypeVar("Model", bound=nn.Module)


def model_tensors(model: nn.Module, dtype: torch.dtype = torch.float32) -> Tensors:
    return {_MODEL + name: tensor.to(dtype) for name, tensor in model.state_dict().items()}


def save(path: StrPath, tensors: Tensors, description: dict[str, Any]) -> None:
    on_host = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    metadata = {_KEY: json.dumps({**description, "version": VERSION})}
    write_atomically(path, safetensors.torch.save(on_host, metadata))


def save_model(
    path: StrPath, model: nn.Module, description: dict[str, Any], half: bool = False
) -> None:
    save(path, model_tensors(model, torch.half if half else torch.float32), description)


def find(source: StrPath) -> Path:
    """The file behind a bundled name, a run folder or a checkpoint's path."""
    bundled = {path.stem: path for path in sorted(BUNDLED.glob("*.safetensors"))}
    path = Path(source).expanduser()
    if isinstance(source, str) and source in bundled:
        if path.exists():
            raise ValueError(f"{source!r} is both a bundled name and a path: write './{source}'")
        return bundled[source]
    if path.is_dir():
        path = path / LATEST
    if not path.is_file():
        raise FileNotFoundError(
            f"{str(source)!r} is no checkpoint, run folder or bundled name ({', '.join(bundled)})"
        )
    return path


def load(source: StrPath) -> tuple[Tensors, dict[str, Any]]:
    path = find(source)
    try:
        with safetensors.safe_open(path, "pt") as file:
            description = json.loads((file.metadata() or {})[_KEY])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version = description["version"]
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} is damaged, or is not a gym-gridplan checkpoint") from None
    if version != VERSION:
        raise ValueError(f"{path} has format {version}; upgrade gym-gridplan to read it")
    return tensors, description


def rebuild(build: Callable[[], Model], tensors: Tensors, source: StrPath) -> Model:
    """A model with these weights. A false description takes no memory before it is found out."""
    with torch.device("meta"):
        _weights_for(build(), tensors, source)
    model = build()
    restore(model, tensors, source)
    return model.requires_grad_(False)


def restore(model: nn.Module, tensors: Tensors, source: StrPath) -> None:
    model.load_state_dict(_weights_for(model, tensors, source))


def _weights_for(model: nn.Module, tensors: Tensors, source: StrPath) -> Tensors:
    weights = {n.removeprefix(_MODEL): t for n, t in tensors.items() if n.startswith(_MODEL)}
    shapes = {name: tensor.shape for name, tensor in model.state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in weights.items()}:
        raise ValueError(f"the weights in {source} do not fit this network")
    return weights
