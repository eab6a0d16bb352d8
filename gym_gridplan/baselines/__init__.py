"""Networks, trainers and trained agents. Names load on first use, because they need torch."""

import importlib
from typing import TYPE_CHECKING, Any

from .. import checks

if TYPE_CHECKING:
    from .agent import Agent as Agent
    from .agent import load_agent as load_agent
    from .drc import DRC as DRC
    from .episodes import play as play
    from .evaluation import evaluate as evaluate
    from .resnet import ResNet as ResNet
    from .slcsrn import SLCSRN as SLCSRN
    from .slcsrn import load_heuristic as load_heuristic
    from .training import train as train
    from .vtrace import vtrace_targets as vtrace_targets

from .recipes import RECIPES as RECIPES
from .recipes import recipe as recipe

_MODULE_OF = {
    "Agent": "agent",
    "load_agent": "agent",
    "DRC": "drc",
    "evaluate": "evaluation",
    "play": "episodes",
    "ResNet": "resnet",
    "SLCSRN": "slcsrn",
    "load_heuristic": "slcsrn",
    "train": "training",
    "vtrace_targets": "vtrace",
}
__all__ = ["RECIPES", "recipe", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    checks.require("torch", "safetensors")
    return getattr(importlib.import_module(f".{_MODULE_OF[name]}", __name__), name)
