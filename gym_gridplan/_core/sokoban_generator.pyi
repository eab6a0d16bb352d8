from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from .game import Game

@final
class Generator:
    def __new__(cls, game: Game, boxes: int, effort: int) -> Self: ...
    def __call__(self, seed: int) -> NDArray[np.uint8] | None: ...
