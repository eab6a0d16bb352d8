"""Tetris boards as text: `.` empty, `#` wall, `o` square, `L` three times for an L, and a domino
as an arrow (`^ v < >`) with `+` for its tail. A row of dashes lies under the rows to clear;
without one they are the top half.
"""

import re

import numpy as np

from .._core.game import FLOOR, MARK, PART, WALL
from .._core.tetris import ELL, HEAD, SQUARE, TAIL, Tetris
from ..game import Bytes
from ..levels import LevelSet
from ..pieces import place
from ..sources import Source
from ..text_grids import Rows, find_grids, to_letters

_LETTERS = {
    WALL: "#",
    FLOOR: ".",
    SQUARE: "o",
    **{HEAD + way: arrow for way, arrow in enumerate("^v<>")},
    **{TAIL + way: "+" for way in range(4)},
    **{ELL + cell: "L" for cell in range(3)},
}
_ANCHORS = {_LETTERS[anchor].upper(): shape for anchor, shape in Tetris.shapes.items()}
_INCOMPLETE = {
    "L": "an L needs the cell below its top, and the one to the right of that",
    "+": "a domino's tail has no head that points away from it",
}


def rows_to_clear(board: Bytes) -> int:
    return int(np.nonzero(board & MARK)[0].max()) + 1


def mark_rows(board: Bytes, rows: int) -> None:
    board[:rows][board[:rows] != WALL] |= np.uint8(MARK)


def to_text(board: Bytes) -> str:
    lines = ["".join(_LETTERS[part] for part in row) for row in (board & PART).tolist()]
    lines.insert(rows_to_clear(board), "-" * board.shape[1])
    return "\n".join(lines)


def read(source: Source) -> list[LevelSet]:
    levels = []
    for title, rows in find_grids(source, r"[.#oO^vV<>+Ll\-]"):
        with source.one_level():
            levels.append(_read_grid(source, rows, title))
    return levels


def _read_grid(source: Source, rows: Rows, title: str) -> LevelSet:
    rules = [index for index, (_, text) in enumerate(rows) if re.fullmatch("[- ]+", text)]
    if len(rules) > 1 or rules == [len(rows) - 1]:
        raise source.error(rows[rules[-1]][0], "a board has one row of dashes, under its top rows")
    below = source.lines[rows[-1][0] : rows[-1][0] + 2]
    if not rules and len(below) == 2 and below[1] and re.fullmatch(r"\s*[^\w\s;]+", below[0]):
        raise source.error(
            rows[-1][0] + 1, "draw a goal line with dashes; a blank line ends a board"
        )
    rows = [row for index, row in enumerate(rows) if index not in rules]
    letters = [row.tobytes().decode().upper() for row in to_letters(source, rows)]
    board = np.array([[WALL if c == "#" else FLOOR for c in row] for row in letters], np.uint8)
    for row, col in np.ndindex(board.shape):
        if board[row, col] == FLOOR and (shape := _ANCHORS.get(letters[row][col])):
            place(board, shape, row, col)
            if board[row, col] == FLOOR:
                break
    for row, col in np.ndindex(board.shape):
        given, placed = letters[row][col], _LETTERS[board.item(row, col)].upper()
        if given != placed:
            raise source.error(rows[row][0], f"column {col + 1}: {_explain(given, placed)}")
    if not rules and (board <= FLOOR).all():
        raise source.error(rows[0][0], "this board has no pieces; a blank line ends a board")
    mark_rows(board, rules[0] if rules else len(board) // 2)
    return source.level(board, [number for number, _ in rows], title)


def _explain(given: str, placed: str) -> str:
    if given not in "".join(_LETTERS.values()).upper():
        return f"unknown character {given!r}"
    if placed == "L" or given == "L":
        return _INCOMPLETE["L"]
    return _INCOMPLETE["+"] if given == "+" else "a domino needs its tail (+) behind its head"
