"""Observation types. Each is a table with one tile for every cell code."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from . import checks
from ._core.painter import Painter
from .game import CODES, Bytes, Game, Rules
from .levels import LevelSet

OBS_TYPES = ("symbolic", "rgb", "layered", "multi_layered")
MAX_TILE_SIZE = 128
MAX_OBJECT_LAYERS = 4096


@dataclass(frozen=True)
class View:
    """Everything that decides what an observation looks like."""

    board_size: tuple[int, int]
    obs_type: str = "symbolic"
    tile_size: int = 1
    max_objects: int | None = None  # set only for multi_layered
    crop_border: bool = False

    @classmethod
    def of(
        cls,
        levels: LevelSet,
        obs_type: str = "symbolic",
        tile_size: int = 1,
        max_objects: int | None = None,
        crop_border: bool = False,
    ) -> View:
        checks.one_of("obs_type", obs_type, OBS_TYPES)
        checks.one_of("crop_border", crop_border, (False, True))
        tile_size = checks.integer("tile_size", tile_size, 1, MAX_TILE_SIZE)
        if tile_size > 1 and obs_type != "rgb":
            raise ValueError(f"tile_size is for obs_type='rgb', not {obs_type!r}")
        if max_objects is not None or obs_type == "multi_layered":
            most = int(levels.object_counts().max(initial=0))
            if max_objects is None:
                max_objects = max(most, levels.game.max_objects)
            if checks.integer("max_objects", max_objects, 1, MAX_OBJECT_LAYERS) < most:
                raise ValueError(f"max_objects is {max_objects}, but a level has {most} objects")
        layers = max_objects if obs_type == "multi_layered" else None
        return cls(levels.board_size, obs_type, tile_size, layers, bool(crop_border))

    def keywords(self) -> dict[str, Any]:
        """What to pass to `gym.make` for this observation."""
        return {name: value for name, value in asdict(self).items() if value}

    def painter(self, game: Game, rules: Rules | None = None) -> Painter:
        return Painter(
            rules or game.rules(self.board_size),
            _tiles(game, self.obs_type, self.tile_size),
            self.max_objects or 0,
            self.crop_border,
        )

    def space(self, game: Game) -> Any:
        high = 255 if self.obs_type == "rgb" else 1
        return spaces.Box(0, high, self.painter(game).shape, np.uint8)


def picture_painter(game: Game, board_size: Sequence[int], tile_size: int | None = None) -> Painter:
    """Paints boards for people to look at, by default at a size that suits a screen."""
    height, width = board_size
    if tile_size is None:
        tile_size = max(6, min(48, 480 // height, 720 // width)) // 2 * 2  # video needs even sides
    checks.integer("tile_size", tile_size, 1, MAX_TILE_SIZE)
    return View((height, width), "rgb", tile_size).painter(game)


def cell_tiles(game: Game, view: View, codes: Sequence[int]) -> Bytes:
    """How cells with these codes and no numbered object look, each flattened."""
    tiles = _tiles(game, view.obs_type, view.tile_size)
    flat = tiles.reshape(CODES, -1)[np.array(codes, int)]
    return np.pad(flat, ((0, 0), (0, view.max_objects))) if view.max_objects else flat


@functools.lru_cache(maxsize=32)
def _tiles(game: Game, obs_type: str, tile_size: int) -> Bytes:
    look = game.appearance
    if tile_size > 1:
        from .drawing import draw_sprites

        return draw_sprites(look, tile_size)
    if obs_type in ("symbolic", "rgb"):
        values = np.eye(len(look.classes)) if obs_type == "symbolic" else np.array(look.colours)
        table = np.zeros((CODES, values.shape[1]), np.uint8)
        for codes, value in zip(look.classes, values, strict=True):
            table[list(codes)] = value
    else:
        layers = [*look.other_layers, *(look.kind_layers if obs_type == "layered" else ())]
        table = np.array([[layer(code) for layer in layers] for code in range(CODES)], np.uint8)
    return table[:, None, None]
