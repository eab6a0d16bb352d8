"""Easy generated levels first, then ever harder ones, then the run's own."""

from ..levels import LevelSet
from .config import Impala
from .rollouts import Rollout

_LEVELS_A_STAGE = 5000
_EPISODES_A_VERDICT = 500


class Curriculum:
    def __init__(self, config: Impala, own: LevelSet, counters: dict[str, int], seed: int) -> None:
        self.stages = own.game.curriculum if config.curriculum else ()
        self.own, self.counters, self.seed = own, counters, seed
        self.promote_at = config.promote_at
        self.solved = self.ended = 0

    @property
    def stage(self) -> int:
        return self.counters.get("stage", 0)

    def levels(self) -> LevelSet:
        if self.stage >= len(self.stages):
            return self.own
        try:
            levels: LevelSet = self.own.game.module.generate(
                _LEVELS_A_STAGE,
                seed=self.seed,
                board_size=self.own.board_size,
                progress=False,
                **self.stages[self.stage],
            )
        except ValueError:  # the board is too small for so many levels of this stage
            self.counters["stage"] = self.stage + 1
            return self.levels()
        return levels

    def promotes(self, rollout: Rollout) -> bool:
        """Count these episodes in; true if that ends a stage."""
        if self.stage >= len(self.stages):
            return False
        self.solved += int(rollout.terminated.sum())
        self.ended += int((rollout.terminated | rollout.truncated).sum())
        if self.ended < _EPISODES_A_VERDICT:
            return False
        passed = self.solved >= self.promote_at * self.ended
        self.solved = self.ended = 0
        self.counters["stage"] = self.stage + passed
        self.seed += passed
        return passed
