from typing import final

from typing_extensions import Self

from .search import Heuristic
from .sokoban_pushes import PushSpace
from .steps import BoardHeuristic

@final
class Matching(Heuristic):
    def __new__(cls, space: PushSpace) -> Self: ...

class Manhattan(BoardHeuristic): ...
