"""The text that a game's reader works on, and errors that point into it."""

from __future__ import annotations

import contextlib
import functools
import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._core.game import MAX_SIDE
from .game import Bytes, Game
from .levels import LevelSet, check_total

MAX_LINE = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # the first that fits is taken


class LevelError(ValueError):
    """Levels could not be read. The message names the file, the line and the cause."""


@dataclass
class Source:
    game: Game
    name: str
    content: bytes | str
    skip_invalid: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # for the game's reader
    _count: int = 0
    _size: tuple[int, int] = (0, 0)

    @functools.cached_property
    def raw(self) -> bytes:
        """The bytes with Unix line ends, for readers that need no decoding."""
        raw = (
            self.content.encode(errors="replace") if isinstance(self.content, str) else self.content
        )
        return raw.replace(b"\r\n", b"\n").removeprefix(b"\xef\xbb\xbf")

    @functools.cached_property
    def text(self) -> str:
        if isinstance(self.content, str):
            text = self.content
        else:
            import charset_normalizer

            # Boards are mostly punctuation, which the library's scores take for noise.
            readings = charset_normalizer.from_bytes(
                self.content, threshold=math.inf, cp_isolation=_ENCODINGS
            )
            text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))
        # Pasted and joined files bring no-break spaces and stray byte-order marks.
        return text.replace("\xa0", " ").replace("\ufeff", "")

    @functools.cached_property
    def lines(self) -> list[str]:
        """The lines without trailing space; item 0 is line 1."""
        text = self.text.replace("\r\n", "\n").replace("\r", "\n")
        lines = [line.rstrip(" \t\x0c\x1a") for line in text.split("\n")]
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE:
                raise self.error(number, f"the line is longer than {MAX_LINE:,} characters")
        return lines

    def error(self, line: int, cause: str) -> LevelError:
        return LevelError(f"{self.name}, line {line}: {cause}")

    @contextlib.contextmanager
    def one_level(self) -> Iterator[None]:
        """Around the reading of a level that `skip_invalid` may skip."""
        try:
            yield
        except LevelError as error:
            if not self.skip_invalid:
                raise
            warnings.warn(f"skipped a level: {error}", stacklevel=2)

    def check_size(self, line: int, height: int, width: int) -> None:
        if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
            raise self.error(
                line, f"the board is {height}x{width}; the limit is {MAX_SIDE}x{MAX_SIDE}"
            )

    def level(self, board: Bytes, lines: Sequence[int], title: str = "") -> LevelSet:
        """Check one board, whose rows stand on these lines."""
        if flaw := self.game.rules(board.shape).first_flaw(board[None]):
            raise self.error(lines[min(flaw[1], len(lines) - 1)], flaw[2])
        self._count += 1
        self._size = max(self._size[0], board.shape[0]), max(self._size[1], board.shape[1])
        check_total(self._count, *self._size)
        return LevelSet(self.game, board[None], [title], check=False)
