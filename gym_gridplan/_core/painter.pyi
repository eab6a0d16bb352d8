import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from .game import Game

class Painter:
    game: Game
    shape: tuple[int, int, int]
    def __new__(
        cls, game: Game, tiles: NDArray[np.uint8], layers: int = 0, crop_border: bool = False
    ) -> Self: ...
    def __call__(self, boards: NDArray[np.uint8]) -> NDArray[np.uint8]: ...
