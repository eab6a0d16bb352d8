"""Solutions in LURD notation: a letter for each move, and a capital for a push."""

import re
from collections.abc import Sequence

from .._core.game import PART
from .._core.sokoban import BOX
from ..levels import Level
from .boards import expand_runs

MAX_MOVES = 10_000_000
_LETTERS = "udlr"


def to_lurd(level: Level, actions: Sequence[int]) -> str:
    """Spell out actions, each of which must be a legal move."""
    letters = []
    board = level.board
    for step, action in enumerate(actions):
        after = level.rules.play(board, [action])[1]
        changed = after != board
        if not changed.any():
            raise ValueError(f"move {step + 1} ({_LETTERS[action]}) is blocked")
        pushed = (after[changed] & PART == BOX).any()
        letters.append(_LETTERS[action].upper() if pushed else _LETTERS[action])
        board = after
    return "".join(letters)


def from_lurd(text: str) -> list[int]:
    """The actions of a move list. Run lengths, spaces and line breaks may be in it."""
    compact = re.sub(r"[\s*\ufeff]", "", text).lower()
    if stray := re.search(r"[^udlr0-9()]", compact):
        raise ValueError(f"{stray[0]!r} is not a move; reverse play and Multiban are not supported")
    return [_LETTERS.index(letter) for letter in expand_runs(compact, MAX_MOVES)]
