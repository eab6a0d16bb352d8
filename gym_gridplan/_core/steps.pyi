from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from .game import Game
from .search import Heuristic, Space

class StepSpace(Space):
    def __new__(
        cls, game: Game, board: NDArray[np.uint8], costs: dict[int, int], slides: bool = False
    ) -> Self: ...
    def explore(self, most: int) -> tuple[NDArray[np.uint8], NDArray[np.int32]] | None: ...

class BoardHeuristic(Heuristic):
    def __new__(cls, space: StepSpace) -> Self: ...

class FunctionHeuristic(BoardHeuristic):
    def __new__(
        cls,
        space: StepSpace,
        function: Callable[[NDArray[np.uint8]], NDArray[np.float32]],
        batch: int,
    ) -> Self: ...
