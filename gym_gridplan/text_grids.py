"""Finds rectangular grids of characters among titles and notes."""

import itertools
import re
from collections.abc import Callable, Iterator

import numpy as np

from .game import Bytes
from .sources import Source

Rows = list[tuple[int, str]]  # line number and text

# Three small letters other than a board's o, v and x; a Markdown heading; or "LEVEL 1".
_PROSE = re.compile(r"[a-np-uwyz][a-z]{2}|[a-z]{2}[a-np-uwyz]|^#+ \w|^[A-Z]+ [0-9]+$")


def find_grids(
    source: Source, cell: str, also_row: Callable[[str], bool] = lambda line: False
) -> Iterator[tuple[str, Rows]]:
    """Each run of lines made of `cell` characters, with the line above it as its title.

    A line that is mostly cells counts as a row too, so that a typo is reported and does not
    quietly cut a board short.
    """
    title = ""
    rows: Rows = []
    texts = [*(line.strip() for line in source.lines), "", ""]
    for number, (text, below) in enumerate(itertools.pairwise(texts), 1):
        row = text.partition(" ;")[0].rstrip()
        if not text.startswith(";") and (also_row(row) or _is_row(row, cell, rows, below)):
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
            title = text.removeprefix(";").strip()


def _is_row(line: str, cell: str, above: Rows, below: str) -> bool:
    """The first rule that applies decides."""
    compact = _compact(line)
    strays = len(re.sub(cell, "", compact))
    if strays == 0:
        return bool(compact)
    as_wide = [
        text for text in (below, *(text for _, text in above[-1:])) if len(text) == len(line)
    ]
    if as_wide and _looks_drawn(line):
        return True
    if _is_small(line) and any(map(_is_small, as_wide)):
        return True
    if _PROSE.search(line):
        return False
    return strays <= len(compact) // 3 or (bool(above) and len(line) == len(above[-1][1]))


def _looks_drawn(line: str) -> bool:
    """Words seldom have two doubled characters, or two dots."""
    compact = _compact(line)
    doubled = len(re.findall(r"(?=([\w.])\1)", compact))
    return " " not in compact and (compact.count(".") >= 2 or (doubled >= 2 and len(compact) > 3))


def _is_small(line: str) -> bool:
    """Is it drawn with small letters alone, beyond the o and x that any board may have?"""
    return re.fullmatch(r"[.#_ox-]*[a-np-wyz][a-z.#_-]*", _compact(line)) is not None


def _compact(line: str) -> str:
    """Drop the separators of a row typed as `A A . . B`."""
    return re.sub(r"[\s,]", "", line) if re.fullmatch(r"[^\s,]([\s,]+[^\s,])+", line) else line


def to_letters(source: Source, rows: Rows) -> Bytes:
    """The rows as a (height, width) array of ASCII codes."""
    texts = [_compact(text) for _, text in rows]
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
