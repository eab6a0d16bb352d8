"""One Sokoban board to and from its rows of text."""

import re
from collections.abc import Sequence

import numpy as np

from .._core.game import FLOOR, MARK, MAX_SIDE, WALL
from .._core.sokoban import BOX, PLAYER
from ..game import Bytes
from ..levels import LevelSet
from ..sources import Source

UNKNOWN = 255
FLOORS = " -_"

# The first spelling of each is the one that is written.
_SPELLINGS = {
    WALL: "#W",
    FLOOR: FLOORS,
    FLOOR | MARK: ".",
    BOX: "$b",
    BOX | MARK: "*B",
    PLAYER: "@p",
    PLAYER | MARK: "+P",
}
_CODES = {letter: int(code) for code, letters in _SPELLINGS.items() for letter in letters}
TO_CODES = bytes(_CODES.get(chr(byte), UNKNOWN) for byte in range(256))
_TO_LETTERS = bytes(ord(_SPELLINGS.get(code, "?")[0]) for code in range(256))
_RUN = re.compile(r"([0-9]*)(.?)", re.DOTALL)


def to_text(board: Bytes) -> str:
    return "\n".join(row.tobytes().translate(_TO_LETTERS).decode() for row in board)


def expand_runs(text: str, limit: int) -> str:
    """Undo run-length encoding: `3#2(-$)` is `###-$-$`."""
    groups: list[tuple[int, list[str]]] = [(1, [])]
    length = 0
    for run in _RUN.finditer(text):
        digits, symbol = run.groups()
        if digits and symbol in ("", ")"):
            raise ValueError(f"the count {digits[:20]} repeats nothing")
        count = int(digits[:12] or 1)
        if symbol == "(":
            groups.append((count, []))
            continue
        if symbol == ")":
            if len(groups) == 1:
                raise ValueError("a bracket closes that never opened")
            count, pieces = groups.pop()
            symbol = "".join(pieces)
            length -= len(symbol)
        length += count * len(symbol)
        if length > limit or len(groups) > 100:
            raise ValueError(f"run-length encoding expands past the limit of {limit:,} characters")
        groups[-1][1].append(symbol * count)
    if len(groups) > 1:
        raise ValueError("a bracket never closes")
    return "".join(groups[0][1])


def read_board(source: Source, lines: Sequence[tuple[int, str]], title: str) -> LevelSet:
    """A level from (line number, text) pairs."""
    numbers: list[int] = []
    rows: list[str] = []
    for number, line in lines:
        if re.search("[0-9()]", line):
            try:
                line = expand_runs(line, (MAX_SIDE + 1) ** 2)
            except ValueError as error:
                raise source.error(number, str(error)) from None
        for row in line.removesuffix("|").split("|", MAX_SIDE + 1):
            numbers.append(number)
            rows.append(row.rstrip(FLOORS))
        source.check_size(numbers[0], len(rows), 1)
    indent = min((len(row) - len(row.lstrip(FLOORS)) for row in rows if row), default=0)
    width = max(map(len, rows), default=0) - indent
    source.check_size(numbers[0], len(rows), width)
    text = "".join(row[indent:].ljust(width) for row in rows)
    codes = text.encode("ascii", "replace").translate(TO_CODES)
    if (index := codes.find(UNKNOWN)) >= 0:
        cause = "a tab, whose width is unknown" if text[index] == "\t" else repr(text[index])
        raise source.error(numbers[index // width], f"the board has a stray character: {cause}")
    board = np.frombuffer(codes, np.uint8).reshape(len(rows), width)
    level = source.level(board, numbers, title)  # before the outside hides a gap in the wall
    return LevelSet(source.game, _wall_outside(board)[None], level.titles, check=False)


def _wall_outside(board: Bytes) -> Bytes:
    """Turn the floor that surrounds a ragged board into wall."""
    width = board.shape[1] + 2
    padded = np.full((board.shape[0] + 2, width), FLOOR, np.uint8)
    padded[1:-1, 1:-1] = board
    cells = bytearray(padded)
    stack = [0]
    while stack:
        cell = stack.pop()
        if 0 <= cell < len(cells) and cells[cell] == FLOOR:
            cells[cell] = WALL
            stack += cell - 1, cell + 1, cell - width, cell + width
    return np.frombuffer(cells, np.uint8).reshape(-1, width)[1:-1, 1:-1]
