import numpy as np
from numpy.typing import NDArray

from .game import Game

class Generator:
    def __init__(self, game: Game, boxes: int, effort: int) -> None: ...
    def __call__(self, seed: int) -> NDArray[np.uint8] | None: ...
