from .search import Heuristic
from .sokoban_pushes import PushSpace
from .steps import BoardHeuristic

class Matching(Heuristic):
    def __init__(self, space: PushSpace) -> None: ...

class Manhattan(BoardHeuristic): ...
