"""What the shared code needs to know about a game. Each game's folder fills one of these in."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from . import checks
from ._core.game import MARK
from ._core.game import Game as CoreGame
from ._core.search import Heuristic
from ._core.steps import StepSpace

if TYPE_CHECKING:
    from .datasets import Dataset
    from .drawing import Sketch
    from .levels import Level, LevelSet
    from .sources import Source
    from .strips import Task

Rules = CoreGame
Bytes = NDArray[np.uint8]
Colour = tuple[int, int, int]

GameName = Literal["sokoban", "rush-hour", "tetris"]
GAME_NAMES: tuple[str, ...] = get_args(GameName)
CODES = 2 * MARK


@dataclass(frozen=True)
class Metric:
    """What a plan costs: 1 a move, unless `costs` has the part that moves."""

    costs: dict[int, int] = field(default_factory=dict)
    slides: bool = False  # a move may go any distance in a line

    def space(self, level: Level) -> StepSpace:
        return StepSpace(level.rules, level.board, self.costs, self.slides)


@dataclass(frozen=True)
class Appearance:
    """How cells look. The functions take a cell's code: its part, plus MARK if it is marked."""

    classes: Sequence[Sequence[int]]  # the codes of each symbolic channel
    colours: Sequence[Colour]  # one for each class
    kind_layers: Sequence[Callable[[int], bool]]  # these give way to a layer for each object
    other_layers: Sequence[Callable[[int], bool]]
    draw: Callable[[Sketch, int], None]


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    name: str
    env_id: str
    rules_class: Callable[..., Rules]
    actor_codes: Sequence[int]  # the cell that every action moves; none if actions name cells
    max_objects: int  # the default, which the bundled and public sets share
    progress_reward: float
    appearance: Appearance
    metrics: Mapping[str, Metric]
    heuristics: Mapping[str, Callable[[Level, Metric], Heuristic]]  # the best one first
    strips: Callable[[Level, Metric], Task]
    read: Callable[[Source], list[LevelSet]]
    suffixes: Sequence[str]  # the files that are read from a folder
    to_text: Callable[[Bytes], str]
    writers: Mapping[str, Callable[[LevelSet], str]]  # by suffix; other names get plain text
    plan_to_text: Callable[[Level, Sequence[int]], str]
    symmetries: Sequence[Callable[[Bytes], Bytes]]  # the identity first; they map board stacks
    curriculum: Sequence[dict[str, Any]]  # generator options for ever harder levels
    corridor: Callable[[int], str]  # a level that takes this many moves, all in one direction
    datasets: Mapping[str, Dataset] = field(default_factory=dict)

    @property
    def module(self) -> Any:
        return _module(self.name)

    @property
    def bundled(self) -> dict[str, Path]:
        folder = Path(self.module.__file__).parent / "levels"
        names = ("train", "test", "easy-train", "easy-test")
        return {name: folder / f"{name}.npz" for name in names}

    def rules(self, size: Sequence[int], **options: Any) -> Rules:
        return _rules(self.rules_class, *size, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return get_game, (self.name,)

    def __repr__(self) -> str:
        return f"Game({self.name!r})"


@functools.lru_cache(maxsize=32)
def _rules(rules_class: Callable[..., Rules], height: int, width: int, **options: Any) -> Rules:
    return rules_class(height, width, **options)


def _module(name: str) -> Any:
    return importlib.import_module(f"gym_gridplan.{name.replace('-', '_')}")


def get_game(name: str) -> Game:
    checks.one_of("game", name, GAME_NAMES)
    game: Game = _module(name).GAME
    return game
