"""Levels and sets of levels. Both are immutable."""

from __future__ import annotations

import gzip
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import checks, packs
from ._core.game import MAX_SIDE, WALL
from .files import StrPath, write_atomically
from .game import Bytes, Game, Rules

MAX_TOTAL_CELLS = 1 << 30
_OTHER_FORMATS = (".csv", ".gif", ".json", ".pddl", ".png", ".slc")  # never written as plain grids
MAX_TITLE = 200


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """One board. `print` gives its text form, and a notebook shows its picture."""

    game: Game
    board: Bytes
    title: str = ""

    @property
    def rules(self) -> Rules:
        return self.game.rules(self.board.shape)

    def replay(self, actions: Iterable[int]) -> LevelSet:
        """This position, and the one after each action."""
        return LevelSet(self.game, self.rules.play(self.board, actions), check=False)

    def picture(self, tile_size: int | None = None) -> Bytes:
        """An RGB image of the board."""
        from .observations import picture_painter

        frame: Bytes = picture_painter(self.game, self.board.shape, tile_size)(self.board[None])[0]
        return frame

    def _repr_png_(self) -> bytes | None:
        from .images import to_png

        try:
            return to_png(self.picture())
        except ImportError:
            return None  # the notebook shows the text form

    def __str__(self) -> str:
        return self.game.to_text(self.board)

    def __repr__(self) -> str:
        return f"<{self.game.name} level {self.title!r}\n{self}\n>"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Level)
            and self.game is other.game
            and np.array_equal(self.board, other.board)
        )

    def __hash__(self) -> int:
        return hash(self.board.tobytes())


class LevelSet:
    """Levels of one game on one board size: len, index, slice, iterate, add, save.

    `boards` is a read-only (levels, height, width) array of cell codes. `ratings` holds the
    difficulty that the source states for each level (Fogleman's slide count), or is None.
    """

    def __init__(
        self,
        game: Game,
        boards: Bytes,
        titles: Sequence[str] | NDArray[np.bytes_] | None = None,
        ratings: NDArray[np.int16] | None = None,
        *,
        check: bool = True,
    ) -> None:
        if check:
            boards = np.array(boards, order="C")
            _check_boards(game, boards)
        if titles is not None and not (isinstance(titles, np.ndarray) and titles.dtype.kind == "S"):
            lines = [" ".join(title.split())[:MAX_TITLE].encode() for title in titles]
            titles = np.array(lines, "S") if any(lines) else None
        if any(column is not None and len(column) != len(boards) for column in (titles, ratings)):
            raise ValueError("there must be one title and one rating for each board")
        self.game = game
        self.boards: Bytes = np.ascontiguousarray(boards).view()
        self.boards.flags.writeable = False
        self.ratings = ratings
        self._titles = titles

    @classmethod
    def join(cls, parts: Iterable[Level | LevelSet]) -> LevelSet:
        """One set, on a board that is large enough for all."""
        sets = map(_as_set, parts)
        head = list(itertools.islice(sets, 2))
        if not head:
            raise ValueError("a level set needs levels")
        if len(head) == 1:
            return head[0]
        # Parts are let go of one by one, so that a large set is never in memory twice.
        cells: list[tuple[tuple[int, int], bytearray]] = []
        titles, ratings, counts, total = [], [], [], 0
        for size, run in itertools.groupby(itertools.chain(head, sets), lambda s: s.board_size):
            cells.append((size, bytearray()))
            for part in run:
                if part.game is not head[0].game:
                    raise ValueError("a level set needs levels that are all of one game")
                check_total(total := total + len(part), *size)
                cells[-1][1].extend(part.boards.data)
                titles.append(part._titles)
                ratings.append(part.ratings)
                counts.append(len(part))
        stacks = [np.frombuffer(run, np.uint8).reshape(-1, *size) for size, run in cells]
        height, width = np.max([size for size, _ in cells], axis=0)
        return cls(
            head[0].game,
            stacks[0] if len(stacks) == 1 else _pad(stacks, height, width),
            _join_column(titles, counts, b""),
            _join_column(ratings, counts, np.int16(-1)),
            check=False,
        )

    @property
    def board_size(self) -> tuple[int, int]:
        return self.boards.shape[1], self.boards.shape[2]

    @property
    def titles(self) -> list[str]:
        return [self._title(index) for index in range(len(self))]

    def object_counts(self) -> NDArray[np.int32]:
        """The boxes, cars or pieces in each level."""
        return self.game.rules(self.board_size).count_objects(self.boards)

    def resized(self, board_size: int | Sequence[int]) -> LevelSet:
        """These levels with wall added at the bottom and right, or padding taken away."""
        height, width = checks.pair("board_size", board_size, 1, MAX_SIDE)
        if (height, width) == self.board_size:
            return self
        if self.boards[:, height:].any() or self.boards[:, :, width:].any():
            raise ValueError(f"levels of size {self.board_size} do not fit {(height, width)}")
        boards = _pad([self.boards[:, :height, :width]], height, width)
        return LevelSet(self.game, boards, self._titles, self.ratings)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays that make up this set, by the constructor's names for them."""
        columns = {"boards": self.boards, "titles": self._titles, "ratings": self.ratings}
        return {name: column for name, column in columns.items() if column is not None}

    def save(self, path: StrPath) -> None:
        """Write a level pack (`.npz`), a format that the suffix names, or text (`.gz` too)."""
        suffix = file_format(self.game, path)
        if suffix == ".npz":
            content = packs.to_bytes(self.game.name, self.columns())
        elif len(self) == 0:
            raise ValueError(f"there are no levels to write to {path}")
        else:
            content = self.game.writers.get(suffix, LevelSet.to_text)(self).encode()
        is_zipped = Path(path).suffix.lower() == ".gz"
        write_atomically(path, gzip.compress(content) if is_zipped else content)

    def to_text(self) -> str:
        return "\n".join(
            f"; {level.title}\n{level}\n" if level.title else f"{level}\n" for level in self
        )

    def _title(self, index: int) -> str:
        return "" if self._titles is None else self._titles[index].decode(errors="replace")

    def __len__(self) -> int:
        return len(self.boards)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Level: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> LevelSet: ...
    def __getitem__(self, index: Any) -> Level | LevelSet:
        if isinstance(index, int | np.integer):
            if not -len(self) <= index < len(self):
                raise IndexError(f"there is no level {index} in a set of {len(self)}")
            return Level(self.game, self.boards[int(index)], self._title(int(index)))
        if not isinstance(index, slice) and np.ndim(index) != 1:
            raise TypeError(f"index levels by an integer, a slice or a list, not {index!r}")
        columns = {name: column[index] for name, column in self.columns().items()}
        return LevelSet(self.game, **columns, check=False)

    def __iter__(self) -> Iterator[Level]:
        return (self[index] for index in range(len(self)))

    def __add__(self, other: Level | LevelSet) -> LevelSet:
        return LevelSet.join([self, other])

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, LevelSet)
            and self.game is other.game
            and np.array_equal(self.boards, other.boards)
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> LevelSet:
        return self

    def __repr__(self) -> str:
        height, width = self.board_size
        return f"<{len(self)} {self.game.name} levels, {height}x{width}>"


def file_format(game: Game, path: StrPath) -> str:
    """The suffix that says how to write this file, if the game's levels can be written so."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix in _OTHER_FORMATS and suffix not in game.writers:
        raise ValueError(f"{game.name} levels cannot be written as {suffix}; use .txt or .npz")
    return suffix


def check_total(count: int, height: int, width: int) -> None:
    if int(count) * int(height) * int(width) > MAX_TOTAL_CELLS:
        raise ValueError(
            f"{count:,} levels of {height}x{width} exceed the limit of {MAX_TOTAL_CELLS:,} cells"
        )


def _as_set(part: Level | LevelSet) -> LevelSet:
    if isinstance(part, Level):
        return LevelSet(part.game, part.board[None], [part.title])
    if not isinstance(part, LevelSet):
        raise TypeError("only levels and level sets can be joined")
    return part


def _check_boards(game: Game, boards: Bytes) -> None:
    if boards.dtype != np.uint8 or boards.ndim != 3:
        raise ValueError("boards must be a uint8 array of shape (levels, height, width)")
    if flaw := game.rules(boards.shape[1:]).first_flaw(boards):
        raise ValueError(f"level {flaw[0]}: {flaw[2]}")


def _pad(stacks: list[Bytes], height: int, width: int) -> Bytes:
    count = sum(map(len, stacks))
    check_total(count, height, width)
    boards = np.full((count, height, width), WALL, np.uint8)
    start = 0
    for stack in stacks:
        boards[start : start + len(stack), : stack.shape[1], : stack.shape[2]] = stack
        start += len(stack)
    return boards


def _join_column(columns: list[Any], counts: list[int], blank: Any) -> Any:
    if all(column is None for column in columns):
        return None
    return np.concatenate(
        [
            np.full(count, blank) if column is None else column
            for column, count in zip(columns, counts, strict=True)
        ]
    )
