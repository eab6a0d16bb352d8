"""Checks on arguments, with messages that say what would be right."""

import importlib.util
import math
import numbers
from collections.abc import Collection
from typing import Any

_EXTRA_OF_MODULE = {
    "pygame": "render",
    "PIL": "render",
    "torch": "baselines",
    "safetensors": "baselines",
    "tensorboard": "baselines",
    "matplotlib": "baselines",
    "msgpack": "baselines",
    "stable_baselines3": "sb3",
    "sb3_contrib": "sb3",
}


def one_of(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def integer(name: str, value: Any, least: int = 0, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if not least <= int(value) <= most:
        allowed = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be {allowed}, not {value}")
    return int(value)


def finite(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    return float(value)


def pair(name: str, value: Any, least: int, most: float) -> tuple[int, int]:
    """Two integers; one stands for both."""
    values = list(value) if isinstance(value, tuple | list) else [value, value]
    if len(values) != 2:
        raise ValueError(f"{name} must be one integer or two, not {value!r}")
    return integer(name, values[0], least, most), integer(name, values[1], least, most)


def span(name: str, value: Any, least: int = 0, most: float = math.inf) -> tuple[int, int]:
    """An inclusive range, given as (low, high) or as one integer."""
    low, high = pair(name, value, least, most)
    if low > high:
        raise ValueError(f"{name} must go from low to high, not {value!r}")
    return low, high


def require(*modules: str) -> None:
    """Name the extra that brings a missing optional module."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            extra = _EXTRA_OF_MODULE[module]
            raise ImportError(f"{module} is missing: pip install 'gym-gridplan[{extra}]'")
