import numpy as np
from numpy.typing import NDArray

from .game import Game
from .search import Space

class PushSpace(Space):
    def __init__(self, game: Game, board: NDArray[np.uint8], count_walking: bool) -> None: ...
