"""A person's game in progress, apart from any window."""

import threading

from ..levels import Level, LevelSet
from ..solving import Request, Solution

_SECONDS = 30


class BackgroundSearch:
    """`solution` is None until the search ends. It never blocks its caller."""

    def __init__(self, level: Level, greedy_fallback: bool = False) -> None:
        self.solution: Solution | None = None
        self._cancelled = threading.Event()
        threading.Thread(target=self._run, args=(level, greedy_fallback), daemon=True).start()

    def _run(self, level: Level, greedy_fallback: bool) -> None:
        request = Request(time_limit=3 if greedy_fallback else _SECONDS, memory_limit=512)
        solution = request.run(level, self._cancelled.is_set)
        if solution.status == "limit" and greedy_fallback:
            request = Request(algorithm="gbfs", time_limit=_SECONDS, memory_limit=512)
            solution = request.run(level, self._cancelled.is_set)
        self.solution = solution

    def cancel(self) -> None:
        self._cancelled.set()


class Table:
    def __init__(self, levels: LevelSet, index: int = 0) -> None:
        self.levels, self.index = levels, index
        self.history = [levels[index]]
        self.optimum = BackgroundSearch(self.position)
        self.hint: BackgroundSearch | None = None

    @property
    def position(self) -> Level:
        return self.history[-1]

    @property
    def moves(self) -> int:
        return len(self.history) - 1

    @property
    def is_solved(self) -> bool:
        return self.position.rules.is_solved(self.position.board)

    @property
    def hinted_action(self) -> int | None:
        solution = self.hint and self.hint.solution
        return solution.actions[0] if solution and solution.actions else None

    def move(self, action: int) -> bool:
        after = self.position.replay([action])[1]
        if after == self.position or (self.is_solved and self.moves):
            return False
        self._go([*self.history, after])
        return True

    def undo(self) -> None:
        self._go(self.history[:-1] or self.history)

    def restart(self) -> None:
        self._go(self.history[:1])

    def skip(self, levels: int) -> None:
        self.close()
        self.index = (self.index + levels) % len(self.levels)
        self._go([self.levels[self.index]])
        self.optimum = BackgroundSearch(self.position)

    def ask_for_hint(self) -> None:
        self.hint = self.hint or BackgroundSearch(self.position, greedy_fallback=True)

    def close(self) -> None:
        self.optimum.cancel()
        self._go(self.history)

    def _go(self, history: list[Level]) -> None:
        if self.hint:
            self.hint.cancel()
        self.history, self.hint = history, None

    def score_line(self) -> str:
        best = self.optimum.solution
        optimum = "..." if best is None else best.cost if best.status == "solved" else "?"
        return f"moves {self.moves}    optimum {optimum}"

    def message(self) -> str:
        if self.is_solved:
            return "Solved! N for the next level"
        if self.hint is None:
            return ""
        if self.hint.solution is None:
            return "Thinking..."
        if self.hint.solution.status == "solved":
            return f"{self.hint.solution.cost} moves to go; Enter takes the hint"
        if self.hint.solution.status == "unsolvable":
            return "No way out from here: undo or restart"
        return "No hint found in time"
