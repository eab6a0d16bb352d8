"""Finds a Rush Hour board that is written on one line, among any numbers and labels."""

import re
import string
from typing import NamedTuple

CELL = r"[A-Zox#._\-]"
RED_CAR = re.compile("AA|XX|aa|xx")

_GAPS = ' \t,;"'
_LONG_WORD = re.compile(r'(?<![^\s,;:"])[^\s,;:"0-9][^\s,;:"]{15,}')
_ROWS = re.compile(rf"(?<![\w#.-]){CELL}{{3,}}(?:[ /|]{CELL}{{3,}}){{2,}}(?![\w#.-])")


class OneLine(NamedTuple):
    cells: str
    slides: str | None = None  # the stated move count
    label: str = ""


def find_board(line: str) -> OneLine | None:
    if found := _spaced_rows(line) or _long_word(line):
        before, after = line[: found.start()].strip(_GAPS), line[found.end() :].strip(_GAPS)
        cells = re.sub("[ /|]", "", line[found.start() : found.end()])
        label = " ".join(part for part in (before, after) if part.strip(_GAPS + string.digits))
        if not label or RED_CAR.search(cells):
            return OneLine(cells, before if re.fullmatch("[0-9]{1,4}", before) else None, label)
    return None


def _spaced_rows(line: str) -> re.Match[str] | None:
    """As in `BB..C. AA..C. ......`."""
    rows = _ROWS.search(line.upper() if line.islower() and line.isascii() else line)
    return rows if rows and RED_CAR.search(rows[0]) and re.search("[._-]|oo|OO", rows[0]) else None


def _long_word(line: str) -> re.Match[str] | None:
    return next((word for word in _LONG_WORD.finditer(line) if _is_board(word[0])), None)


def _is_board(word: str) -> bool:
    is_english = word.isalpha() and len(word) < 30 and re.search("[a-np-wyz]", word)
    is_drawn = len(re.findall(CELL, word.upper())) >= 0.9 * len(word) and len(set(word)) > 1
    return is_drawn and not (is_english and not RED_CAR.search(word))
