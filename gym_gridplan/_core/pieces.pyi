from typing import ClassVar, NamedTuple

from .game import Game

class Shape(NamedTuple):
    kind: int
    cells: dict[tuple[int, int], int]
    moves: dict[int, int]

class PieceGame(Game):
    shapes: ClassVar[dict[int, Shape]]
    def __init__(self, height: int, width: int) -> None: ...
