from collections.abc import Sequence
from typing import Any

from .steps import BoardHeuristic, StepSpace

class Relaxation(BoardHeuristic):
    def __init__(
        self, space: StepSpace, kind: str, actions: Sequence[Sequence[Any]], goal: Sequence[int]
    ) -> None: ...
