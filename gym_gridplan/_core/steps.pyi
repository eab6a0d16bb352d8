from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .game import Game
from .search import Heuristic, Space

class StepSpace(Space):
    def __init__(
        self, game: Game, board: NDArray[np.uint8], costs: dict[int, int], slides: bool = False
    ) -> None: ...
    def explore(self, most: int) -> tuple[NDArray[np.uint8], NDArray[np.int32]] | None: ...

class BoardHeuristic(Heuristic):
    def __init__(self, space: StepSpace) -> None: ...

class FunctionHeuristic(BoardHeuristic):
    def __init__(
        self,
        space: StepSpace,
        function: Callable[[NDArray[np.uint8]], NDArray[np.float32]],
        batch: int,
    ) -> None: ...
