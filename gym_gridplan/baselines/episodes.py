"""Plays each level exactly once, in batches, and records what happened."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from .. import checks
from ..game import Bytes
from ..levels import Level, LevelSet
from ..parallel import progress_bar
from .agent import Agent

BATCH_CELLS = 20_000  # the fastest on a CPU; a GPU takes more


@dataclass(frozen=True)
class Episode:
    level: Level
    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    solved: bool

    def positions(self) -> LevelSet:
        """The position before each action, and the last."""
        rules = self.level.game.rules(self.level.board.shape)
        boards = [self.level.board]
        for action in self.actions.tolist():
            waits = action >= rules.action_count
            boards.append(boards[-1] if waits else rules.play(boards[-1], [action])[1])
        return LevelSet(self.level.game, np.stack(boards), check=False)


@dataclass(frozen=True)
class Moment:
    """Where the episodes that are still running stand when a hook is called."""

    episodes: NDArray[np.int64]  # their indices among the levels
    steps: NDArray[np.int64]  # the actions that each has taken
    thinking: NDArray[np.bool_]  # is this a thinking step, after which it will not act?
    boards: Bytes
    layer: int
    tick: int


# Sees the cell state (episodes, height, width, channels); may return another to go on with.
Hook = Callable[[Moment, Tensor], Tensor | None]


def play(
    agent: Agent,
    levels: Any = None,
    *,
    thinking_steps: int | NDArray[np.int64] = 0,
    think_at: int | NDArray[np.int64] = 0,
    max_steps: int | None = None,
    hook: Hook | None = None,
    progress: bool | None = None,
) -> Iterator[Episode]:
    """Greedy episodes in the order of the levels, under the environment's default rewards.

    Before action number `think_at`, the agent sees the same observation `thinking_steps` extra
    times; both may be given for each level. Thinking costs no step and no reward.
    """
    levels = agent.load_levels(levels)
    limit = gymnasium.spec(agent.env_id).max_episode_steps if max_steps is None else max_steps
    limit = checks.integer("max_steps", limit, 1)
    pauses, pause_at = (np.broadcast_to(a, len(levels)) for a in (thinking_steps, think_at))
    if len(levels) == 0:
        raise ValueError("there are no levels to play")
    checks.integer("thinking_steps", pauses.min())
    if (pauses.any() or hook) and not agent.is_recurrent:
        raise ValueError("this does not apply to a ResNet: it has no recurrent state to think with")
    on_gpu = agent.network.dense.weight.is_cuda
    size = max(1, BATCH_CELLS * (20 if on_gpu else 1) // levels.boards[0].size)
    with progress_bar(len(levels), progress, "level", leave=False) as bar:
        for first in range(0, len(levels), size):
            part = slice(first, first + size)
            player = Agent(agent.spec, agent.network)  # the caller's keeps its own state
            yield from _play_batch(
                player, levels[part], first, pauses[part].copy(), pause_at[part], limit, hook
            )
            bar.update(len(levels[part]))


def _play_batch(
    agent: Agent,
    levels: LevelSet,
    first: int,
    pauses: NDArray[np.int64],
    pause_at: NDArray[np.int64],
    limit: int,
    hook: Hook | None,
) -> Iterator[Episode]:
    count = len(levels)
    envs: Any = gymnasium.make_vec(
        agent.env_id, count, levels=levels, max_episode_steps=limit, **agent.env_keywords
    )
    observations, _ = envs.reset(seed=0, options={"level": np.arange(count)})
    history: list[tuple[Any, ...]] = []
    steps, solved = np.zeros(count, np.int64), np.zeros(count, bool)
    running = np.arange(count)
    while len(running):
        state = envs.get_state()
        thinking = (pauses > 0) & (steps == pause_at)

        def watch(layer: int, tick: int, cell: Tensor) -> Tensor | None:
            assert hook is not None
            now = first + running, steps[running], thinking[running], state["board"][running]  # noqa: B023
            return hook(Moment(*now, layer, tick), cell)

        actions = np.zeros(count, np.int64)
        masks = envs.action_masks()[running]
        actions[running] = agent.act(observations[running], masks, watch if hook else None)
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        if thinking.any():  # take their moves back
            observations = envs.set_state(np.where(thinking, state, envs.get_state()))
        acted = np.zeros(count, bool)
        acted[running] = ~thinking[running]
        history.append((acted, actions, rewards))
        pauses -= thinking
        steps += acted
        solved |= acted & terminated
        going_on = ~(acted & (terminated | truncated))[running]
        if agent.state is not None and not going_on.all():
            agent.state = agent.state[:, :, going_on]
        running = running[going_on]
    acted, actions, rewards = (np.stack(column, 1) for column in zip(*history, strict=True))
    for index, level in enumerate(levels):
        own = acted[index]
        yield Episode(level, actions[index, own], rewards[index, own], bool(solved[index]))
