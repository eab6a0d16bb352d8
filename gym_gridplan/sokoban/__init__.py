"""Sokoban: push every box onto a target."""

from .. import loading
from ..levels import LevelSet
from .env import SokobanEnv, SokobanVectorEnv
from .game import GAME
from .generator import generate
from .lurd import from_lurd, to_lurd

__all__ = [
    "DOWN",
    "GAME",
    "LEFT",
    "NOOP",
    "RIGHT",
    "UP",
    "SokobanEnv",
    "SokobanVectorEnv",
    "from_lurd",
    "generate",
    "load",
    "parse",
    "to_lurd",
]

UP, DOWN, LEFT, RIGHT, NOOP = range(5)


def load(source: loading.LevelSource, *, skip_invalid: bool = False) -> LevelSet:
    """Levels from a set's name, a file (.txt, .xsb, .sok, .slc, .npz) or a folder.

    A broken level raises `LevelError`; with `skip_invalid` it is left out with a warning.
    """
    return loading.load(GAME, source, skip_invalid)


def parse(text: str, *, skip_invalid: bool = False) -> LevelSet:
    """Levels from text in any of the formats that `load` reads."""
    return loading.parse(GAME, text, skip_invalid)
