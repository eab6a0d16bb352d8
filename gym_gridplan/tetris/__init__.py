"""Planning Tetris (IPC 2014): move every piece out of the top half."""

from .. import loading
from ..levels import LevelSet
from ..pieces import DOWN, LEFT, RIGHT, UP, action
from .env import TetrisEnv, TetrisVectorEnv
from .game import GAME
from .generator import generate
from .ipc import to_ipc

__all__ = [
    "DOWN",
    "GAME",
    "LEFT",
    "RIGHT",
    "UP",
    "TetrisEnv",
    "TetrisVectorEnv",
    "action",
    "generate",
    "load",
    "parse",
    "to_ipc",
]


def load(source: loading.LevelSource, *, skip_invalid: bool = False) -> LevelSet:
    """Levels from a set's name, a file (.pddl, .txt, .npz) or a folder.

    A broken level raises `LevelError`; with `skip_invalid` it is left out with a warning.
    """
    return loading.load(GAME, source, skip_invalid)


def parse(text: str, *, skip_invalid: bool = False) -> LevelSet:
    """Levels from text grids or IPC problems."""
    return loading.parse(GAME, text, skip_invalid)
