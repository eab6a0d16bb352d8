import enum
from collections.abc import Callable
from typing import Any

from typing_extensions import Self

from .game import Game

class Outcome(enum.IntEnum):
    SOLVED = 0
    UNSOLVABLE = 1
    OUT_OF_TIME = 2
    OUT_OF_NODES = 3
    OUT_OF_MEMORY = 4
    RUNNING = 5

class Space:
    game: Game

class Heuristic:
    space: Space
    admissible: bool
    def __new__(cls, space: Space, *args: Any, **kwargs: Any) -> Self: ...
    def at_start(self) -> float: ...

class Search:
    expanded: int
    scored: int
    def __new__(
        cls,
        heuristic: Heuristic,
        greedy: bool,
        time_limit: float,
        node_limit: float,
        memory_limit: float,
        stopped: Callable[[], bool],
    ) -> Self: ...
    def run(self) -> int: ...
    def plan(self) -> tuple[list[int], int]: ...
