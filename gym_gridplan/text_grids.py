"""Finds rectangular grids of characters among titles and notes."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator

import numpy as np

from .game import Bytes
from .sources import Source

Rows = list[tuple[int, str]]  # line number and text

# Three small letters other than a board's o, v and x; a Markdown heading; or "LEVEL 1".
_PROSE = re.compile(r"[a-np-uwyz][a-z]{2}|[a-z]{2}[a-np-uwyz]|^#+ \w|^[A-Z]+ [0-9]+$")
_SEPARATED = re.compile(r"[^\s,;]([\s,;]+[^\s,;])+")
_AS_TYPED = str.maketrans({"…": "...", "—": "--"})  # before an editor corrected it


def find_grids(
    source: Source, cell: str, also_row: Callable[[str], bool] = lambda line: False
) -> Iterator[tuple[str, Rows]]:
    """Each run of lines made of `cell` characters, with the line above it as its title.

    A line that is mostly cells counts as a row too, so that a typo is reported and does not
    quietly cut a board short.
    """
    title, is_clean = "", re.compile(f"{cell}+").fullmatch
    rows: Rows = []
    texts = [*(line.strip().translate(_AS_TYPED) for line in source.lines), "", ""]
    for number, (text, below) in enumerate(itertools.pairwise(texts), 1):
        if text and not text.startswith(";"):
            if is_clean(text) or also_row(text):
                rows.append((number, text))
                continue
            above = rows[-1][1] if rows else ""
            widths = len(above), len(re.split(r"[\s;]", below, maxsplit=1)[0])
            if _is_row(row := _without_note(text, cell, widths), cell, above, below):
                rows.append((number, row))
                continue
        follows_grid = bool(rows)
        # A lone row may have been cut off by a stray blank line, so the reader must see it.
        if len(rows) > 1 or (rows and (also_row(rows[0][1]) or _looks_drawn(rows[0][1]))):
            yield title, rows
            title = ""
        elif rows and re.search(r"\w", rows[0][1]):  # a lone line such as "EASY"
            title = rows[0][1]
        rows = []
        if text.startswith(";") or (text and not follows_grid):
            title = source.lines[number - 1].strip().removeprefix(";").strip()


def _without_note(line: str, cell: str, widths: Collection[int]) -> str:
    """A note follows a `;`, or stands beside a row that is as wide as one of its neighbours."""
    line = re.split(r"\s;", line, maxsplit=1)[0].rstrip()
    if without_separators(line) != line:
        return line
    line = line.partition(";")[0].rstrip()
    row, *note = line.split() or [""]
    is_drawn = re.fullmatch(f"{cell}{{2,}}", row) and (
        _looks_drawn(row) or re.search(r"[^\w#]", row)
    )
    if note and is_drawn and len(row) in widths and not _looks_drawn(note[0]):
        return row
    return line


def _is_row(line: str, cell: str, above: str, below: str) -> bool:
    """The first rule that applies decides."""
    compact = without_separators(line)
    strays = len(re.sub(cell, "", compact))
    if strays == 0:
        return bool(compact)
    as_wide = [without_separators(text) for text in (above, below) if len(text) == len(line)]
    if as_wide and (_looks_drawn(line) or _has_small_pieces(compact, as_wide)):
        return True
    if _PROSE.search(line):
        return False
    return strays <= len(compact) // 3 or len(line) == len(above)


def _looks_drawn(line: str) -> bool:
    """Words seldom have two doubled characters, or two dots."""
    compact = without_separators(line)
    doubled = len(re.findall(r"(?=([\w.])\1)", compact))
    return " " not in compact and (compact.count(".") >= 2 or (doubled >= 2 and len(compact) > 3))


def _has_small_pieces(row: str, neighbours: list[str]) -> bool:
    """In a row of small letters, unlike a word, each letter goes on beside, above or below it."""
    return re.fullmatch("[a-z.#_-]+", row) is not None and all(
        letter in ".#_-ox" or letter * 2 in row or any(letter == n[i : i + 1] for n in neighbours)
        for i, letter in enumerate(row)
    )


def without_separators(line: str) -> str:
    """Drop the separators of a row typed as `A A . . B`."""
    return re.sub(r"[\s,;]", "", line) if _SEPARATED.fullmatch(line) else line


def to_letters(source: Source, rows: Rows) -> Bytes:
    """The rows as a (height, width) array of ASCII codes."""
    texts = [without_separators(text) for _, text in rows]
    for (number, _), text in zip(rows, texts, strict=True):
        if len(text) != len(texts[0]):
            raise source.error(
                number,
                f"this row has {len(text)} cells, but the one on line {rows[0][0]} has "
                f"{len(texts[0])}; start a title with ';'",
            )
        if stray := re.search(r"[^\x00-\x7f]", text):
            raise source.error(number, f"unknown character {stray[0]!r}")
    source.check_size(rows[0][0], len(texts), len(texts[0]))
    return np.frombuffer("".join(texts).encode(), np.uint8).reshape(len(texts), -1)
