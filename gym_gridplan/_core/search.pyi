import enum
from collections.abc import Callable
from typing import Any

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
    def __init__(self, space: Space, *args: Any, **kwargs: Any) -> None: ...
    def at_start(self) -> float: ...

class Search:
    expanded: int
    def __init__(
        self,
        heuristic: Heuristic,
        greedy: bool,
        time_limit: float,
        node_limit: float,
        memory_limit: float,
        stopped: Callable[[], bool],
    ) -> None: ...
    def run(self) -> int: ...
    def plan(self) -> tuple[list[int], int]: ...
