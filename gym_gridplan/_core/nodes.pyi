from typing import final

from typing_extensions import Self

@final
class NodeTable:
    def __new__(cls, words: int, memory_limit: float) -> Self: ...
