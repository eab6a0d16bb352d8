from typing import ClassVar, NamedTuple

from typing_extensions import Self

from .game import Game

class Shape(NamedTuple):
    kind: int
    cells: dict[tuple[int, int], int]
    moves: dict[int, int]

class PieceGame(Game):
    shapes: ClassVar[dict[int, Shape]]
    def __new__(cls, height: int, width: int) -> Self: ...

DIRECTIONS: tuple[tuple[int, int], ...]
