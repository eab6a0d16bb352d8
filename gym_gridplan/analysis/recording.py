"""Episodes together with a DRC's cell states."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .. import checks, sokoban
from ..baselines.agent import Agent, load_agent
from ..baselines.drc import DRC
from ..baselines.episodes import Episode, Moment, play
from ..files import StrPath
from ..levels import LevelSet

_CHUNK = 100  # levels whose states are held at once


@dataclass(frozen=True)
class Recording:
    """States are (..., layers, height, width, channels), on the board less its outer wall."""

    episode: Episode
    cells: Tensor  # after the last tick of each step that ended in an action
    thoughts: Tensor  # after every tick of the thinking steps


def subject(
    agent: Agent | StrPath,
    levels: Any,
    count: int | None,
    sokoban_only: bool = True,
    split: str = "test",
) -> tuple[Agent, LevelSet]:
    """An agent that the analyses apply to, and the first `count` of its levels."""
    agent = agent if isinstance(agent, Agent) else load_agent(agent)
    if not agent.is_recurrent:
        raise ValueError("this analysis does not apply to a ResNet, which has no recurrent state")
    if sokoban_only and agent.game is not sokoban.GAME:
        raise ValueError(f"this analysis applies to Sokoban, not to {agent.game.name}")
    count = None if count is None else checks.integer("count", count, 1)
    return agent, agent.load_levels(levels, split)[:count]


def drc_of(agent: Agent) -> DRC:
    assert isinstance(agent.network, DRC)
    return agent.network


def inner(cell: Tensor, board_size: tuple[int, ...]) -> Tensor:
    """A view of (batch, height, width, channels) without the outer wall, if it has one."""
    return cell[:, 1:-1, 1:-1] if cell.shape[1:3] == board_size else cell


def record(
    agent: Agent | StrPath, levels: Any = None, *, thinking_steps: int = 0
) -> Iterator[Recording]:
    """Greedy Sokoban episodes with their cell states, a few at a time."""
    agent, levels = subject(agent, levels, None)
    for first in range(0, len(levels), _CHUNK):
        yield from _record_chunk(agent, levels[first : first + _CHUNK], thinking_steps)


def _record_chunk(agent: Agent, levels: LevelSet, thinking_steps: int) -> Iterator[Recording]:
    network = drc_of(agent)
    seen: list[list[Tensor]] = [[] for _ in levels]

    def keep(moment: Moment, cell: Tensor) -> None:
        if moment.thinking.all() or moment.tick == network.repeats - 1:
            states = inner(cell, levels.board_size).half().cpu()
            for episode, state in zip(moment.episodes.tolist(), states, strict=True):
                seen[episode].append(state)

    episodes = play(agent, levels, thinking_steps=thinking_steps, hook=keep, progress=False)
    ticks = thinking_steps * network.repeats
    for episode, kept in zip(episodes, seen, strict=True):
        states = torch.stack(kept).unflatten(0, (-1, network.depth)).float()
        yield Recording(episode, states[ticks:], states[:ticks])
