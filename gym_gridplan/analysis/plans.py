"""The decoded plan, drawn as arrows on the board."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from torch import Tensor

from .. import sokoban
from .._core.game import DIRECTIONS, FLOOR, MARK
from ..baselines.agent import Agent
from ..files import StrPath
from ..game import Bytes
from ..images import save_gif
from ..levels import Level
from .labels import NEVER
from .linear_probes import Probes, probes_for
from .probes import THINKING_STEPS
from .recording import drc_of, inner, subject
from .report import Report, panels

_ARROW_COLOURS = "#009E73", "#7B2CBF"  # the player's way, then the boxes'


def plans(
    agent: Agent | StrPath,
    levels: Any = None,
    *,
    count: int | None = 2,
    trained: Probes | StrPath | None = None,
) -> Report:
    """The middle layer's plan while the agent thinks; also with six boxes, and with no player."""
    agent, levels = subject(agent, levels, count)
    if len(levels) > 16:
        raise ValueError(f"a figure has room for the plans of 16 levels, not {len(levels)}")
    trained = probes_for(agent, trained, sizes=[1], seeds=1, excluding=levels)
    cases = {f"level {index}": level for index, level in enumerate(levels)}
    if min(levels.board_size) >= 9 and agent.spec.view.max_objects is None:
        crowded = sokoban.generate(1, seed=0, board_size=levels.board_size, boxes=6, effort=200)
        cases["six boxes"] = crowded[0]
    cases["level 0, player hidden"] = _without_player(levels[0])
    decoded = {name: decode_ticks(agent, trained, level) for name, level in cases.items()}
    ticks = THINKING_STEPS * drc_of(agent).repeats
    shown = sorted({0, ticks // 5, ticks - 1})
    figure, axes = panels(len(cases), len(shown), (2.6, 2.7))
    places = ((tick, name) for tick in shown for name in cases)
    for ax, (tick, name) in zip(axes, places, strict=True):
        draw_plan(ax, cases[name], decoded[name][tick], f"{name}, tick {tick + 1}")
    rows = [
        {"case": name, "player_arrows": int((plan[-1, 0] != NEVER).sum())}
        | {"box_arrows": int((plan[-1, 1] != NEVER).sum())}
        | {"squares_revised": int((plan[-1] != plan[0]).any(0).sum())}
        for name, plan in decoded.items()
    ]

    def animate(path: Path) -> None:
        save_gif(path, (_frame(cases, decoded, tick) for tick in range(ticks)), fps=2)

    return Report({"ticks": ticks, "plans": rows}, {"plans": figure}, {"plans.gif": animate})


def decode_ticks(agent: Agent, trained: Probes, level: Level) -> Bytes:
    """(ticks, concepts, height, width): the middle layer's plan while the agent sees a board."""
    middle, thoughts = drc_of(agent).depth // 2, []

    def keep(layer: int, tick: int, cell: Tensor) -> None:
        if layer == middle:
            thoughts.append(inner(cell, level.board.shape).float().cpu())

    view = replace(agent.spec.view, board_size=level.board.shape)
    observation = view.painter(level.game)(level.board[None])
    thinker = Agent(agent.spec, agent.network)
    for _ in range(THINKING_STEPS):
        thinker.think(observation, keep)
    return trained.predict(f"layer{middle + 1}", 1, torch.cat(thoughts))[:, 0].byte().numpy()


def draw_plan(ax: Axes, level: Level, plan: Bytes, title: str) -> None:
    """Green arrows lead the player onto squares; violet ones lead boxes off them."""
    height, width = level.board.shape
    ax.imshow(level.picture(32), extent=(-1.5, width - 1.5, height - 1.5, -1.5))
    for classes, colour, tail in zip(plan, _ARROW_COLOURS, (-0.75, 0.05), strict=True):
        for row, col in np.argwhere(classes != NEVER):
            down, right = DIRECTIONS[classes[row, col] - 1]
            aside = 0.16 * np.sign(tail)  # so that the two kinds do not cover each other
            x, y = col + tail * right + aside * abs(down), row + tail * down + aside * abs(right)
            ax.arrow(
                *(x, y, 0.7 * right, 0.7 * down),
                width=0.11,
                head_width=0.34,
                head_length=0.3,
                length_includes_head=True,
                facecolor=colour,
                edgecolor="white",
                linewidth=0.5,
            )
    ax.set_title(title, fontsize=8)
    ax.set_axis_off()


def _without_player(level: Level) -> Level:
    is_player = np.isin(level.board, level.game.actor_codes)
    board = np.where(is_player, level.board & MARK | FLOOR, level.board)
    return Level(level.game, board.astype(np.uint8))


def _frame(cases: dict[str, Level], decoded: dict[str, Bytes], tick: int) -> Bytes:
    figure, axes = panels(len(cases), size=(2, 2.2))
    for ax, (name, level) in zip(axes, cases.items(), strict=True):
        draw_plan(ax, level, decoded[name][tick], f"{name}, tick {tick + 1}")
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]
