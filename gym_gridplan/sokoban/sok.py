"""Sokoban collections as text (.txt, .xsb, .sok): boards among titles, notes and solutions."""

import enum
import itertools
import os
import re
from collections.abc import Iterator

from ..levels import LevelSet
from ..sources import Source
from .boards import read_board
from .titles import find_titles

_SYMBOLS = re.compile(r"[#W@+$*.pPbB\-_ \t0-9()|]+")
_OTHER_WALLS = re.compile(r"[xX][xX .*$@+]+[xX]")
_HEADING = re.compile(r"#+ ?[0-9]+\.?|[0-9]+ ?#")
_WORD = re.compile(r"[^\W\d_]{3}")
_OBJECT = re.compile(r"[@+$*.pPbB]")
_PLAYER = re.compile(r"[@+pP]")
_COMMENT_KEY = re.compile(r"\s*comment([-_ ]?end)?\s*:", re.IGNORECASE)


class _Line(enum.Enum):
    TEXT = enum.auto()
    ROW = enum.auto()
    BARE = enum.auto()  # no wall in it: a row between two rows, otherwise a rule or an ornament
    TYPO = enum.auto()  # nearly a row: beside a row it is one, and reading it says what is wrong


def read(source: Source) -> list[LevelSet]:
    lines = source.lines
    rows = [line.partition(";")[0].rstrip() for line in lines]
    kinds = [_classify(row) for row in rows]
    for block in _comment_blocks(lines):
        kinds[block] = [_Line.TEXT] * len(kinds[block])
    boards = list(_find_boards(rows, kinds))
    levels = []
    for board, title in zip(boards, find_titles(lines, boards), strict=True):
        texts = rows[board.start : board.stop]
        indent = len(re.split(r"\S", os.path.commonprefix(texts), maxsplit=1)[0])  # noqa: RUF071
        with source.one_level():
            numbered = [(index + 1, rows[index][indent:]) for index in board]
            levels.append(read_board(source, numbered, title))
    return levels


def _classify(row: str) -> _Line:
    stripped = row.strip()
    if not stripped or _HEADING.fullmatch(stripped):
        return _Line.TEXT
    if _SYMBOLS.fullmatch(stripped):
        walled = "#" in stripped or stripped.count("W") > 1 or re.search("[0-9]W", stripped)
        if walled or ("$" in stripped and not re.search("[0-9]", stripped)):
            return _Line.ROW
        return _Line.TEXT if re.search("[0-9pPbW(]", stripped) else _Line.BARE
    if re.match(r"[-_ 0-9]*#.*#|.?#.*[#$@]|#.{0,2}$", stripped):
        is_prose = _WORD.search(stripped) and not re.search(r"#[ .*]*[$@]|^###.*##[ ;]", stripped)
        return _Line.TEXT if is_prose else _Line.TYPO
    return _Line.TYPO if _OTHER_WALLS.fullmatch(stripped) else _Line.TEXT


def _comment_blocks(lines: list[str]) -> Iterator[slice]:
    """`Comment:` to `Comment-End:`, where diagrams are not levels."""
    start = None
    for index, line in enumerate(lines):
        if key := _COMMENT_KEY.match(line):
            if key[1] and start is not None:
                yield slice(start, index + 1)
            start = None if key[1] else index


def _find_boards(rows: list[str], kinds: list[_Line]) -> Iterator[range]:
    for is_text, group in itertools.groupby(range(len(rows)), lambda i: kinds[i] == _Line.TEXT):
        indices = list(group)
        if is_text:
            continue
        for board in _split_at_rules(rows, kinds, indices):
            text = "".join(rows[board.start : board.stop])
            clean = sum(kinds[index] == _Line.ROW for index in board)
            # A line or two of bare wall is an ornament. Anything more must be a good level.
            if len(board) > 2 or "|" in text or (clean and _OBJECT.search(text)):
                yield board


def _split_at_rules(rows: list[str], kinds: list[_Line], indices: list[int]) -> list[range]:
    """A line like `-----` parts two boards if each side has a player; else it is a blank row."""
    boards: list[range] = []
    has_player = False
    for is_bare, group in itertools.groupby(indices, lambda i: kinds[i] == _Line.BARE):
        run = list(group)
        if is_bare:
            continue
        player = any(_PLAYER.search(rows[index]) for index in run)
        start = run[0] if not boards or (player and has_player) else boards.pop().start
        boards.append(range(start, run[-1] + 1))
        has_player |= player
    return boards
