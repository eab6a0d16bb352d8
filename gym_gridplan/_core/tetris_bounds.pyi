from typing import final

from .steps import BoardHeuristic

@final
class Packing(BoardHeuristic): ...
