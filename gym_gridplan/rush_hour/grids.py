"""Rush Hour boards as letters: a grid, or all rows on one line."""

import itertools
import math
import re
import string

import numpy as np
from numpy.typing import NDArray

from .._core.game import MARK, PART
from .._core.rush_hour_letters import read_grids
from ..game import Bytes, get_game
from ..levels import LevelSet
from ..sources import Source
from ..text_grids import Rows, find_grids, to_letters, without_separators
from .one_line import CELL, RED_CAR, OneLine, find_board

_OTHER_CARS = [letter for letter in string.ascii_uppercase if letter not in "AX"]
_EXIT = re.compile(r"exit column:? ([0-9]{1,3})", re.IGNORECASE)


def to_text(board: Bytes) -> str:
    """Fogleman's letters. An exit that is not at the right edge is named on a last line."""
    objects = get_game("rush-hour").rules(board.shape).objects(board)
    numbers, names = objects.tolist(), itertools.cycle(_OTHER_CARS)
    letters = {objects.item((board & PART).argmax()): "A"}  # the red car's parts are the highest
    for number in range(1, objects.max() + 1):
        near = _letters_near(objects, number, letters) if number > len(_OTHER_CARS) else ()
        if number not in letters:
            letters[number] = next(name for name in names if name not in near)
    lines = [
        "".join(letters.get(car, "." if part else "x") for car, part in zip(*row, strict=True))
        for row in zip(numbers, (board & PART).tolist(), strict=True)
    ]
    exit_column = int(np.nonzero(board & MARK)[1][0]) + 1
    return "\n".join(lines + [f"exit column {exit_column}"] * (exit_column < board.shape[1]))


def _letters_near(objects: NDArray[np.uint16], car: int, letters: dict[int, str]) -> set[str]:
    """Once the alphabet repeats, neighbours must still differ."""
    rows, cols = np.nonzero(objects == car)
    near = objects[max(0, rows[0] - 1) : rows[-1] + 2, max(0, cols[0] - 1) : cols[-1] + 2]
    return {letters[other] for other in near.ravel().tolist() if other in letters}


def read(source: Source) -> list[LevelSet]:
    levels = []
    for title, run in find_grids(source, CELL, lambda line: find_board(line) is not None):
        for rows in _between_rules(run):
            levels += _read_rows(source, rows, title)
            title = ""
    return levels


def _between_rules(rows: Rows) -> list[Rows]:
    """A line of dashes is empty cells only where other rows have dashes too."""
    groups = [(rule, list(run)) for rule, run in itertools.groupby(rows, _is_rule)]
    boards = [run for rule, run in groups if not rule]
    dashes = {text[0] for rule, run in groups if rule for _, text in run}
    return [rows] if any(dashes & set(text) for run in boards for _, text in run) else boards


def _is_rule(row: tuple[int, str]) -> bool:
    return re.fullmatch("[-_ ]+", row[1]) is not None


def _read_rows(source: Source, rows: Rows, title: str) -> list[LevelSet]:
    levels = []
    boards = [find_board(text) for _, text in rows]
    # A wide grid's rows look like one-line boards, but only one of them has the red car.
    reds = sum(bool(board and RED_CAR.search(board.cells)) for board in boards)
    if not any(boards) or (reds <= 1 and len(rows) > 1 and not re.search("[0-9]", rows[0][1])):
        with source.one_level():
            levels.append(_read_grid(source, rows, title))
        return levels
    for (line, text), board in zip(rows, boards, strict=True):
        with source.one_level():
            levels.append(_read_one_line(source, line, board or OneLine(text), title))
        title = ""
    return levels


def _read_one_line(source: Source, line: int, board: OneLine, title: str) -> LevelSet:
    cells, side = board.cells, math.isqrt(len(board.cells))
    if side * side != len(cells):
        raise source.error(line, f"{len(cells)} cells do not make a square board; 6x6 has 36")
    if find_board(board.label):
        raise source.error(line, "this line holds two boards; give each a line of its own")
    rows = [(line, cells[start : start + side]) for start in range(0, len(cells), side)]
    level = _read_grid(source, rows, board.label.lstrip("#; ") or title, exit_note=False)
    ratings = None if board.slides is None else np.array([board.slides], np.int16)
    return LevelSet(source.game, level.boards, level.titles, ratings, check=False)


def _in_capitals(source: Source, rows: Rows) -> Rows:
    """A board in small letters reads alike, unless its x or o could be a car."""
    letters = "".join(text for _, text in rows)
    if not (letters.islower() and re.search("[a-np-wyz]", letters)):
        return rows
    doubt = "xx|o" if re.search("[._-]", letters) else "xx"
    for line, text in rows:
        if found := re.search(doubt, without_separators(text)):
            meaning = "the red car or walls" if found[0] != "o" else "a car or an empty cell"
            raise source.error(line, f"{found[0]!r} could be {meaning}; write cars in capitals")
    return [(line, text.upper().replace("X", "x").replace("O", "o")) for line, text in rows]


def _read_grid(source: Source, rows: Rows, title: str, exit_note: bool = True) -> LevelSet:
    lines = [number for number, _ in rows]
    letters = to_letters(source, _in_capitals(source, rows))
    boards, flaw = read_grids(letters[None])
    if flaw:
        raise source.error(lines[flaw[1]], flaw[2])
    middle = (len(letters) - 1) // 2
    exit_row = letters[middle].tobytes()
    if b"RR" in exit_row and b"A" not in exit_row and not {*b"QX"} & {*letters.tobytes()}:
        raise source.error(lines[middle], "is R the red car, or A? Call the red one X")
    board = boards[0]
    below = "".join(source.lines[lines[-1] : lines[-1] + 1]).strip()
    if exit_note and (note := _EXIT.fullmatch(below)):
        if not 1 <= int(note[1]) <= board.shape[1]:
            raise source.error(lines[-1] + 1, "the exit column is off the board")
        row = np.nonzero(board & MARK)[0][0]
        board[row, -1] ^= np.uint8(MARK)
        board[row, int(note[1]) - 1] |= np.uint8(MARK)
    return source.level(board, lines, title)
