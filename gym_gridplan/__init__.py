"""Sokoban, Rush Hour and planning Tetris for Gymnasium, with optimal solvers."""

import gymnasium

from . import rush_hour, sokoban, tetris
from .expert import Expert, Trajectory, trajectory
from .heuristics import estimate
from .images import save_gif
from .levels import Level, LevelSet
from .solving import Solution, solve, solve_all
from .sources import LevelError
from .strips import to_pddl

__all__ = [
    "Expert",
    "Level",
    "LevelError",
    "LevelSet",
    "Solution",
    "Trajectory",
    "estimate",
    "rush_hour",
    "save_gif",
    "sokoban",
    "solve",
    "solve_all",
    "tetris",
    "to_pddl",
    "trajectory",
]
__version__ = "0.1.0"

# name: (entry point less its "Env", step limit, keywords)
_IDS: dict[str, tuple[str, int, dict[str, str]]] = {
    "Sokoban": ("sokoban:Sokoban", 120, {}),
    "Sokoban-Easy": ("sokoban:Sokoban", 50, {"levels": "easy-train"}),
    "Boxoban": ("sokoban:Sokoban", 120, {"levels": "boxoban/unfiltered/train", "obs_type": "rgb"}),
    "RushHour": ("rush_hour:RushHour", 120, {}),
    "RushHour-Easy": ("rush_hour:RushHour", 50, {"levels": "easy-train"}),
    "Tetris": ("tetris:Tetris", 120, {}),
    "Tetris-Easy": ("tetris:Tetris", 50, {"levels": "easy-train"}),
}

for _name, (_entry, _limit, _keywords) in _IDS.items():
    gymnasium.register(
        f"GridPlan/{_name}-v0",
        entry_point=f"gym_gridplan.{_entry}Env",
        vector_entry_point=f"gym_gridplan.{_entry}VectorEnv",
        max_episode_steps=_limit,
        kwargs=_keywords,
        # The environments check their own input and call order, at a fraction of the cost.
        order_enforce=False,
        disable_env_checker=True,
    )
