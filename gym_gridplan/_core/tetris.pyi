from .pieces import PieceGame

SQUARE: int
HEAD: int
TAIL: int
ELL: int

class Tetris(PieceGame): ...
