"""Rush Hour: slide cars until the red one reaches the exit."""

from collections.abc import Sequence

import numpy as np

from .. import checks, loading
from .._core.game import PART, WALL
from ..levels import LevelSet
from ..pieces import DOWN, LEFT, RIGHT, UP, action
from .env import RushHourEnv, RushHourVectorEnv
from .game import GAME
from .generator import generate

__all__ = [
    "DOWN",
    "GAME",
    "LEFT",
    "RIGHT",
    "UP",
    "RushHourEnv",
    "RushHourVectorEnv",
    "action",
    "generate",
    "load",
    "parse",
]


def load(
    source: loading.LevelSource,
    *,
    slides: int | Sequence[int] | None = None,
    walls: int | Sequence[int] | None = None,
    csv_size: int | None = None,
    skip_invalid: bool = False,
) -> LevelSet:
    """Levels from a set's name, a file (.txt, .csv, .gz, .npz) or a folder.

    Args:
        slides: keep levels whose stated move count, as in Fogleman's database, is this number
            or in this inclusive range.
        walls: likewise for the number of wall cells.
        csv_size: the board's side, for a CSV file whose name does not say it.
        skip_invalid: leave a broken level out with a warning, instead of raising `LevelError`.
    """
    levels = loading.load(GAME, source, skip_invalid, csv_size=csv_size)
    if slides is not None:
        low, high = checks.span("slides", slides)
        if levels.ratings is None or (levels.ratings < 0).any():
            raise ValueError("slides= needs levels that state their move count, as Fogleman's do")
        levels = levels[(low <= levels.ratings) & (levels.ratings <= high)]
    if walls is not None:
        low, high = checks.span("walls", walls)
        counts = np.count_nonzero(levels.boards & np.uint8(PART) == WALL, axis=(1, 2))
        levels = levels[(low <= counts) & (counts <= high)]
    return levels


def parse(text: str, *, csv_size: int | None = None, skip_invalid: bool = False) -> LevelSet:
    """Levels from text in any of the formats that `load` reads."""
    return loading.parse(GAME, text, skip_invalid, csv_size=csv_size)
