from collections.abc import Sequence
from typing import Any, final

from typing_extensions import Self

from .steps import BoardHeuristic, StepSpace

@final
class Relaxation(BoardHeuristic):
    def __new__(
        cls, space: StepSpace, kind: str, actions: Sequence[Sequence[Any]], goal: Sequence[int]
    ) -> Self: ...
