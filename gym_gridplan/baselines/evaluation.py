"""Success rates with their uncertainty."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..files import StrPath
from .agent import Agent, load_agent
from .episodes import play


@dataclass(frozen=True)
class Evaluation:
    success_rate: float
    interval: tuple[float, float]  # 95%, Wilson's
    mean_return: float
    mean_length: float
    levels: int
    solved: int


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    z = 1.959964
    centre = (successes + z * z / 2) / (trials + z * z)
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return (
        0.0 if successes == 0 else centre - spread,
        1.0 if successes == trials else centre + spread,
    )


def evaluate(
    agent: Agent | StrPath,
    levels: Any = None,
    *,
    thinking_steps: int = 0,
    max_steps: int | None = None,
    progress: bool | None = None,
) -> Evaluation:
    """Play each level once, greedily. The default levels are the agent's bundled test set."""
    agent = agent if isinstance(agent, Agent) else load_agent(agent)
    episodes = play(
        agent, levels, thinking_steps=thinking_steps, max_steps=max_steps, progress=progress
    )
    results = np.array([(e.solved, e.rewards.sum(), len(e.actions)) for e in episodes])
    solved = int(results[:, 0].sum())
    success_rate, mean_return, mean_length = results.mean(0).tolist()
    interval = wilson_interval(solved, len(results))
    return Evaluation(success_rate, interval, mean_return, mean_length, len(results), solved)
