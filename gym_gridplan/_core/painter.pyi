import numpy as np
from numpy.typing import NDArray

from .game import Game

class Painter:
    game: Game
    shape: tuple[int, int, int]
    def __init__(
        self, game: Game, tiles: NDArray[np.uint8], layers: int = 0, crop_border: bool = False
    ) -> None: ...
    def __call__(self, boards: NDArray[np.uint8]) -> NDArray[np.uint8]: ...
