import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from .game import Game
from .search import Space

__pyx_capi__: dict[str, object]

class PushSpace(Space):
    def __new__(cls, game: Game, board: NDArray[np.uint8], count_walking: bool) -> Self: ...
