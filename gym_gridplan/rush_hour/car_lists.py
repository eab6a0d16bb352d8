"""Rush Hour boards as lists of cars: the course CSV, and the `jams.txt` of many AI courses."""

import csv
import re
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from .. import checks
from .._core.game import FLOOR, MARK, MAX_SIDE
from .._core.rush_hour import CAR_ACROSS, CAR_DOWN, RED_CAR, RushHour
from ..levels import LevelSet
from ..pieces import place
from ..sources import Source

_COLUMNS = ("car", "orientation", "col", "row", "length")
_HEADER = re.compile(r'(?=.*\bcar\b)(?=.*\blength\b)[\s"]*[a-z]+"?\s*([,;\t])', re.IGNORECASE)
_CSV_CAR = re.compile(r"\w{1,2}[,;\t] ?[hv]([,;\t] ?[0-9]+){3}", re.IGNORECASE)
_JAM_CAR = re.compile(r"\s*([0-9]+)\s+([0-9]+)\s+([hv])\s+([0-9]+)", re.IGNORECASE)


class _Car(NamedTuple):
    line: int
    row: int
    col: int
    across: bool
    length: int
    red: bool


def read(source: Source) -> list[LevelSet] | None:
    """The levels, or None if the file is in neither format."""
    for index, line in enumerate(source.lines[:50]):
        if header := _HEADER.match(line[:200]):
            with source.one_level():
                return [_read_csv(source, index, header[1])]
            return []
        if _CSV_CAR.fullmatch(line[:200]):
            with source.one_level():
                raise source.error(
                    index + 1, f"a list of cars needs the header {','.join(_COLUMNS)}"
                )
            return []
        if _JAM_CAR.fullmatch(line):
            return _read_jams(source)
    return None


def _read_csv(source: Source, header: int, delimiter: str) -> LevelSet:
    def cells(line: str) -> list[str]:
        row = next(csv.reader([line[:1000]], delimiter=delimiter, skipinitialspace=True), [])
        return [cell.strip() for cell in row]

    names = [name.lower().replace("column", "col") for name in cells(source.lines[header])]
    if missing := [name for name in _COLUMNS if name not in names]:
        raise source.error(
            header + 1, f"the header lacks {', '.join(missing)}; expected {','.join(_COLUMNS)}"
        )
    cars = []
    for number, line in enumerate(source.lines[header + 1 :], header + 2):
        row = dict(zip(names, cells(line), strict=False))
        if not any(row.values()) or line.startswith(("#", "```")):
            continue
        name, way, *numbers = (row.get(column, "").upper() for column in _COLUMNS)
        if way not in ("H", "V", "HORIZONTAL", "VERTICAL"):
            raise source.error(number, f"the orientation is H or V, not {way!r}")
        if not all(re.fullmatch(r"[0-9]{1,4}(\.0+)?", text) for text in numbers):
            raise source.error(number, f"col, row and length are whole numbers, not {numbers}")
        col, top, length = (int(float(text)) for text in numbers)
        cars.append(_Car(number, top - 1, col - 1, way[0] == "H", length, name == "X"))
    if not any(car.red for car in cars):
        raise source.error(header + 1, "there is no red car (X)")
    return _assemble(source, _csv_size(source, header + 1), cars, header + 1, "")


def _csv_size(source: Source, line: int) -> tuple[int, int]:
    if (size := source.options.get("csv_size")) is not None:
        return checks.pair("csv_size", size, 2, MAX_SIDE)
    if named := re.search(r"([0-9]+)[x×]\1(?![0-9])", PurePath(source.name).name, re.IGNORECASE):
        return int(named[1]), int(named[1])
    raise source.error(
        line,
        "a CSV does not state the size of its square board: put it in the file's name (6x6), "
        "or give csv_size to rush_hour.load",
    )


def _read_jams(source: Source) -> list[LevelSet]:
    """Each puzzle is a name, a size, `col row h/v length` for each car (red first), and a dot."""
    levels = []
    puzzle: list[tuple[int, str]] = []
    for number, line in enumerate([*source.lines, "."], 1):
        if line.strip() not in ("", "."):
            puzzle.append((number, line.strip()))
        elif line.strip() and puzzle:
            with source.one_level():
                levels.append(_read_jam(source, puzzle))
            puzzle = []
    return levels


def _read_jam(source: Source, lines: list[tuple[int, str]]) -> LevelSet:
    if len(lines) < 3 or not re.fullmatch("[0-9]{1,4}", lines[1][1]):
        raise source.error(lines[0][0], "expected a name, then the board's size, then cars")
    cars: list[_Car] = []
    for number, line in lines[2:]:
        if not (car := _JAM_CAR.fullmatch(line[:100])):
            raise source.error(number, "expected a car: col row h/v length")
        cars.append(_Car(number, int(car[2]), int(car[1]), car[3] in "hH", int(car[4]), not cars))
    side = int(lines[1][1])
    return _assemble(source, (side, side), cars, lines[0][0], lines[0][1])


def _assemble(
    source: Source, size: tuple[int, int], cars: list[_Car], line: int, title: str
) -> LevelSet:
    source.check_size(line, *size)
    board = np.full(size, FLOOR, np.uint8)
    for car in cars:
        if car.length not in (2, 3):
            raise source.error(car.line, f"a car's length is 2 or 3, not {car.length}")
        if car.red and not car.across:
            raise source.error(car.line, "the red car must lie across")
        anchor = RED_CAR if car.red else CAR_ACROSS if car.across else CAR_DOWN
        shape = RushHour.shapes[anchor + 2 * (car.length == 3)]  # each truck follows its car
        if not place(board, shape, car.row, car.col):
            raise source.error(
                car.line, f"the car overlaps another or leaves the {size[0]}x{size[1]} board"
            )
        if car.red:
            board[car.row, -1] |= np.uint8(MARK)
    return source.level(board, [line], title)
