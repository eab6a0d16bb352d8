"""Finds each board's title in the text around it."""

import itertools
import re

_TITLE = re.compile(r"[;\s]*title\s*:(.*)", re.IGNORECASE)
_NOTE = re.compile(
    r"[;\s]*(author|collection|comment(.?end)?|copyright|date[\w ]*|description|difficulty|e-?mail"
    r"|homepage|id|moves|notes?|pushes|solver|time|url|website)\s*:|::|[-=*_#~ ]+$",
    re.IGNORECASE,
)
_SOLUTION = re.compile(r"\s*((best |own )?solution|save ?game)\b", re.IGNORECASE)


def find_titles(lines: list[str], boards: list[range]) -> list[str]:
    """A `Title:` among the notes below a board wins over the line above it."""
    edges = [0, *(edge for board in boards for edge in (board.start, board.stop)), len(lines)]
    gaps = [lines[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    # A file either heads its boards with `Title:` or has it in the notes below them.
    keys_lead = bool(boards) and not _keyed_title(gaps[-1])
    titles = []
    for index in range(len(boards)):
        heading = _last_paragraph(gaps[index], follows_board=index > 0)
        below = gaps[index + 1]
        if keys_lead and index + 1 < len(boards):
            below = below[: _heading_start(below)]
        above = _keyed_title(heading) if keys_lead else ""
        titles.append(_keyed_title(below) or above or _plain_title(heading))
    return titles


def _heading_start(gap: list[str]) -> int:
    """Where the paragraph that introduces the next board begins."""
    end = len(gap)
    while end and not gap[end - 1].strip():
        end -= 1
    start = end
    while start and gap[start - 1].strip():
        start -= 1
    if start > 0:
        return start
    # It touches the board above, so it is that board's notes, but for a last line that
    # touches the board below as well.
    return max(0, end - 1) if end == len(gap) else len(gap)


def _last_paragraph(gap: list[str], follows_board: bool) -> list[str]:
    gap = gap if follows_board else ["", *gap]
    return [line for line in gap[_heading_start(gap) :] if line.strip()]


def _keyed_title(lines: list[str]) -> str:
    return next((key[1].strip() for line in lines if (key := _TITLE.match(line))), "")


def _plain_title(paragraph: list[str]) -> str:
    if paragraph and paragraph[-1].startswith("; ") and len(paragraph) == 1:
        return paragraph[0][2:]
    if paragraph and (_SOLUTION.match(paragraph[0]) or paragraph[0].endswith(":")):
        return ""
    lines = list(itertools.filterfalse(_NOTE.match, paragraph))
    lines = [line.strip().lstrip("; ") for line in lines if not _TITLE.match(line)]
    if len(lines) == 2 and lines[1][:1] in "'\"":  # a number, then a quoted name
        return " ".join(lines)
    if len(lines) > 1 and not paragraph[-1].startswith(";"):
        return lines[0] if paragraph[0].startswith(";") else ""
    return lines[-1] if lines else ""
