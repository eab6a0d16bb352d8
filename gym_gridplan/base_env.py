"""What single and vector environments share: options, state and rendering."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from . import checks, loading
from ._core.batch import Autoreset, Batch
from .game import Bytes, Game
from .levels import LevelSet
from .observations import View, picture_painter
from .parallel import map_parts

if TYPE_CHECKING:
    from .window import Window

State = NDArray[np.void]

RENDER_MODES = ["ansi", "rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 8}
MAX_FRAME_BYTES = 1 << 33


class BaseEnv:
    game: ClassVar[Game]
    # Keywords that only this game takes. `crop_border` goes to the view, others to the rules.
    game_options: ClassVar[tuple[str, ...]] = ()
    metadata: dict[str, Any]
    render_mode: str | None

    def _configure(
        self,
        count: int,
        limits: tuple[int, int],
        autoreset: Autoreset,
        copy: bool,
        workers: int,
        /,
        levels: loading.LevelSource | None = None,
        obs_type: str = "symbolic",
        tile_size: int = 1,
        board_size: int | Sequence[int] | None = None,
        max_objects: int | None = None,
        step_reward: float = -0.1,
        progress_reward: float | None = None,
        solve_reward: float = 10.0,
        render_mode: str | None = None,
        **options: bool,
    ) -> None:
        for name, value in options.items():
            if name not in self.game_options:
                raise TypeError(f"{type(self).__name__} got an unexpected keyword {name!r}")
            checks.one_of(name, value, (False, True))
        checks.one_of("render_mode", render_mode, [None, *RENDER_MODES])
        if progress_reward is None:
            progress_reward = self.game.progress_reward
        rewards = (
            checks.finite("step_reward", step_reward),
            checks.finite("progress_reward", progress_reward),
            checks.finite("solve_reward", solve_reward),
        )
        self.levels = loading.load_or(self.game, levels, "train")
        if len(self.levels) == 0:
            raise ValueError("the level set is empty")
        if board_size is not None:
            self.levels = self.levels.resized(board_size)
        crop_border = options.pop("crop_border", False)
        self.view = View.of(self.levels, obs_type, tile_size, max_objects, crop_border)
        self.render_mode = render_mode
        self._rule_options = options
        spread = functools.partial(map_parts, count=count, parts=workers) if workers > 1 else None
        self._batch_arguments = (count, rewards, limits, autoreset, copy, spread)
        self._build()

    def _build(self) -> None:
        rules = self.game.rules(self.levels.board_size, **self._rule_options)
        painter = self.view.painter(self.game, rules)
        size = self._batch_arguments[0] * int(np.prod(painter.shape))
        if size > MAX_FRAME_BYTES:
            raise ValueError(
                f"the observations would take {size:,} bytes; the limit is {MAX_FRAME_BYTES:,}"
            )
        self._batch = Batch(painter, self.levels.boards, *self._batch_arguments)
        self._window: Window | None = None

    def positions(self) -> LevelSet:
        """Where each episode stands now, as levels."""
        return LevelSet(self.game, self._batch.get_state()["board"], check=False)

    def _restore(self, state: Any, count: int) -> None:
        dtype = self._batch.state_dtype
        given = np.asarray(state)
        if given.dtype != dtype:
            given = self._convert(given)
        if given.shape not in ((), (1,), (count,)):
            raise ValueError(f"expected one state or {count}, not an array of shape {given.shape}")
        self._batch.set_state(given.repeat(count // given.size))

    def _convert(self, state: NDArray[Any]) -> State:
        """Accept the state of an environment with another observation type."""
        dtype = self._batch.state_dtype
        shared = [name for name in dtype.names or () if name != "objects"]
        fields: Any = state.dtype.fields or {}
        if any(name not in fields or fields[name][0] != dtype[name] for name in shared):
            raise ValueError("expected what get_state() returned, for a board of the same size")
        converted = np.zeros(state.shape, dtype)
        for name in shared:
            converted[name] = state[name]
        if self.view.max_objects:
            for index in np.ndindex(state.shape):
                board = converted["board"][index].copy()
                converted["objects"][index] = self._batch.game.objects(board)
        return converted

    def _streams(self, seed: int | None, count: int) -> NDArray[np.uint64]:
        entropy = None if seed is None else checks.integer("seed", seed)
        return np.asarray(
            np.random.SeedSequence(entropy).generate_state(count, np.uint64), np.uint64
        )

    def _render_all(self) -> list[str] | list[Bytes] | None:
        if self.render_mode is None:
            return None
        positions = self.positions()
        if self.render_mode == "ansi":
            return [str(position) for position in positions]
        painter = picture_painter(self.game, positions.board_size)
        if self.render_mode == "rgb_array":
            return list(painter(positions.boards))
        from .images import mosaic
        from .window import Window

        self._window = self._window or Window(self.game.name)
        self._window.show(mosaic(painter(positions.boards[:16])), self.metadata["render_fps"])
        return None

    def _close_window(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def __getstate__(self) -> dict[str, Any]:
        state = self._batch.get_state() if self._batch.started else None
        return {**vars(self), "_batch": state, "_window": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._build()
        if attributes["_batch"] is not None:
            self._batch.set_state(attributes["_batch"])
