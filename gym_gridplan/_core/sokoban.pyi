from .game import Game

BOX: int
PLAYER: int

class Sokoban(Game):
    def __init__(self, height: int, width: int, noop: bool = False) -> None: ...
