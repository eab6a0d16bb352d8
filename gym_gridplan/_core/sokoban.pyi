from typing_extensions import Self

from .game import Game

BOX: int
PLAYER: int

class Sokoban(Game):
    def __new__(cls, height: int, width: int, noop: bool = False) -> Self: ...
