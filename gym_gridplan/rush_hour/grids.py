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
from ..text_grids import Rows, find_grids, to_letters

_OTHER_CARS = [letter for letter in string.ascii_uppercase if letter not in "AX"]
_CELL = r"[A-Zox#._\-]"
_GAP = r"[\s,;]+"
_ONE_LINE = re.compile(rf"(?:([0-9]{{1,4}}){_GAP})?([^\s,;0-9][^\s,;]{{15,}})((?:{_GAP}[0-9]+)*)")
_GROUPS = re.compile(rf"{_CELL}{{3,}}(?:[ /|]{_CELL}{{3,}}){{2,}}")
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
    for title, rows in find_grids(source, _CELL, lambda line: _one_line(line) is not None):
        boards = [_one_line(text) for _, text in rows]
        # A wide grid's rows look like one-line boards, but only one of them has the red car.
        reds = sum(bool(board and re.search("[AX]|aa", board[0])) for board in boards)
        if not any(boards) or (reds <= 1 and len(rows) > 1 and not re.search("[0-9]", rows[0][1])):
            with source.one_level():
                levels.append(_read_grid(source, rows, title))
            continue
        for (line, text), board in zip(rows, boards, strict=True):
            with source.one_level():
                levels.append(_read_one_line(source, line, *(board or (text, None)), title))
            title = ""
    return levels


def _one_line(line: str) -> tuple[str, str | None] | None:
    """The cells and any stated move count, if the line could hold a whole board."""
    line = line.strip(" \t,;").replace('"', "")
    if _GROUPS.fullmatch(line) and re.search("AA|XX", line):
        return re.sub("[ /|]", "", line), None
    match = _ONE_LINE.fullmatch(line)
    if match and len(re.findall(_CELL, match[2].upper())) >= 0.9 * len(match[2]):
        is_word = match[2].isalpha() and len(match[2]) < 30 and not re.search("AA|XX", line)
        if not (is_word and re.search("[a-np-wyz]", line)) and len(set(match[2])) > 1:
            return match[2], match[1]
    return None


def _read_one_line(
    source: Source, line: int, cells: str, slides: str | None, title: str
) -> LevelSet:
    side = math.isqrt(len(cells))
    if side * side != len(cells):
        raise source.error(line, f"{len(cells)} cells do not make a square board; 6x6 has 36")
    rows = [(line, cells[start : start + side]) for start in range(0, len(cells), side)]
    level = _read_grid(source, rows, title, exit_note=False)
    ratings = None if slides is None else np.array([slides], np.int16)
    return LevelSet(source.game, level.boards, level.titles, ratings, check=False)


def _in_capitals(source: Source, rows: Rows) -> Rows:
    """A board in small letters reads alike, unless its x or o could be a car."""
    letters = "".join(text for _, text in rows)
    if not (letters.islower() and re.search("[a-np-wyz]", letters)):
        return rows
    doubt = r"x[\s,]*x|o" if re.search("[._-]", letters) else r"x[\s,]*x"
    for line, text in rows:
        if found := re.search(doubt, text):
            meaning = "the red car or walls" if found[0] != "o" else "a car or an empty cell"
            raise source.error(line, f"{found[0]!r} could be {meaning}; write cars in capitals")
    return [(line, text.upper().replace("X", "x").replace("O", "o")) for line, text in rows]


def _read_grid(source: Source, rows: Rows, title: str, exit_note: bool = True) -> LevelSet:
    lines = [number for number, _ in rows]
    boards, flaw = read_grids(to_letters(source, _in_capitals(source, rows))[None])
    if flaw:
        raise source.error(lines[flaw[1]], flaw[2])
    board = boards[0]
    below = "".join(source.lines[lines[-1] : lines[-1] + 1]).strip()
    if exit_note and (note := _EXIT.fullmatch(below)):
        if not 1 <= int(note[1]) <= board.shape[1]:
            raise source.error(lines[-1] + 1, "the exit column is off the board")
        row = np.nonzero(board & MARK)[0][0]
        board[row, -1] ^= np.uint8(MARK)
        board[row, int(note[1]) - 1] |= np.uint8(MARK)
    return source.level(board, lines, title)
