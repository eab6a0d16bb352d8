from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

WALL: int
FLOOR: int
PART: int
MARK: int
MAX_SIDE: int
DIRECTIONS: tuple[tuple[int, int], ...]

class Game:
    height: int
    width: int
    size: int
    action_count: int
    def __new__(cls, height: int, width: int, *args: Any, **kwargs: Any) -> Self: ...
    def first_flaw(self, boards: NDArray[np.uint8]) -> tuple[int, int, str] | None: ...
    def count_objects(self, boards: NDArray[np.uint8]) -> NDArray[np.int32]: ...
    def objects(self, board: NDArray[np.uint8]) -> NDArray[np.uint16]: ...
    def is_solved(self, board: NDArray[np.uint8]) -> bool: ...
    def play(self, board: NDArray[np.uint8], actions: Iterable[int]) -> NDArray[np.uint8]: ...
