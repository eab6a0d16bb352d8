import enum
from collections.abc import Callable
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from .game import Game
from .painter import Painter

_Bytes: TypeAlias = NDArray[np.uint8]
_Flags: TypeAlias = NDArray[np.bool_]

class Autoreset(enum.IntEnum):
    NEXT_STEP = 0
    SAME_STEP = 1
    DISABLED = 2

@final
class Batch:
    game: Game
    state_dtype: np.dtype[np.void]
    started: bool
    def __new__(
        cls,
        painter: Painter,
        levels: _Bytes,
        count: int,
        rewards: tuple[float, float, float],
        limits: tuple[int, int],
        autoreset: Autoreset,
        copy: bool,
        spread: Callable[[Callable[[int, int], Any]], list[Any]] | None,
    ) -> Self: ...
    def reset_one(self, level: int) -> tuple[_Bytes, dict[str, Any]]: ...
    def step_one(self, action: Any) -> tuple[_Bytes, float, bool, bool, dict[str, Any]]: ...
    def seed(self, streams: NDArray[np.uint64], chosen: _Flags) -> None: ...
    def reset(self, levels: NDArray[np.int64], chosen: _Flags) -> tuple[_Bytes, dict[str, Any]]: ...
    def observe(self) -> _Bytes: ...
    def step(
        self, actions: Any
    ) -> tuple[_Bytes, NDArray[np.float64], _Flags, _Flags, dict[str, Any]]: ...
    def masks(self, single: bool = False) -> _Flags: ...
    def get_state(self) -> NDArray[np.void]: ...
    def set_state(self, states: NDArray[np.void]) -> None: ...
