from .pieces import PieceGame

SQUARE: int
HEAD: int
TAIL: int
ELL: int

class Tetris(PieceGame): ...

DIRECTIONS: tuple[tuple[int, int], ...]
