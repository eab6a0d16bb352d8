"""A network together with the environment that it was made for."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray

from .. import loading
from ..files import StrPath
from ..game import CODES, Bytes, Game, get_game
from ..levels import LevelSet
from ..observations import View, cell_tiles
from . import checkpoints, flax_checkpoints
from .devices import choose_device
from .drc import DRC
from .network import CellHook, Network
from .resnet import ResNet

NETWORKS: dict[str, type[Network]] = {"drc": DRC, "resnet": ResNet}


@dataclass(frozen=True)
class AgentSpec:
    """All that is needed to build an agent again, less its weights."""

    env_id: str
    view: View
    network: str
    network_options: dict[str, Any]
    rule_options: dict[str, Any] = field(default_factory=dict)
    use_masks: bool = False

    @property
    def game(self) -> Game:
        return game_of(self.env_id)

    def build(self) -> Network:
        space = self.view.space(self.game)
        tiles = cell_tiles(self.game, self.view, self.game.actor_codes)
        return NETWORKS[self.network](
            obs_shape=space.shape,
            actions=self.game.rules(self.view.board_size, **self.rule_options).action_count,
            obs_high=int(space.high.max()),
            tile_size=self.view.tile_size,
            actor_tiles=tiles.tolist(),
            **self.network_options,
        )

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> AgentSpec:
        view = View(**{**fields["view"], "board_size": tuple(fields["view"]["board_size"])})
        return cls(**{**fields, "view": view})


def game_of(env_id: str) -> Game:
    if not env_id.startswith("GridPlan/"):
        raise ValueError(f"{env_id!r} is not a GridPlan environment")
    package = str(gymnasium.spec(env_id).entry_point).partition(":")[0]
    return get_game(package.rpartition(".")[2].replace("_", "-"))


class Agent:
    """Plays greedily, and keeps its recurrent state between calls.

    env = gym.make(agent.env_id, **agent.env_keywords)
    obs, _ = env.reset()
    agent.reset()
    action = agent.act(obs, env.unwrapped.action_masks())
    """

    def __init__(self, spec: AgentSpec, network: Network | None = None) -> None:
        self.spec = spec
        self.game = spec.game
        self.network = spec.build() if network is None else network
        self.state: torch.Tensor | None = None  # see Network.initial_state

    @property
    def env_id(self) -> str:
        """An id of the agent's game, with its step limit and with bundled levels."""
        return self.spec.env_id if self.is_for_easy_levels else self.game.env_id

    @property
    def is_for_easy_levels(self) -> bool:
        return gymnasium.spec(self.spec.env_id).kwargs.get("levels") == "easy-train"

    @property
    def env_keywords(self) -> dict[str, Any]:
        """What `gym.make` needs to give this agent its observations and actions."""
        keywords = self.spec.view.keywords() | self.spec.rule_options
        if self.network.is_local:
            del keywords["board_size"]
        return keywords

    @property
    def is_recurrent(self) -> bool:
        return self.network.state_size()[0] > 0

    def load_levels(self, source: Any = None, split: str = "test") -> LevelSet:
        """Levels at a size that this agent can play; by default, a split of its bundled set."""
        levels = loading.load_or(self.game, source, "easy-" * self.is_for_easy_levels + split)
        return levels if self.network.is_local else levels.resized(self.spec.view.board_size)

    def reset(self, finished: NDArray[np.bool_] | None = None) -> None:
        """Forget the episode: all, or those of a batch where `finished` is true."""
        if finished is None:
            self.state = None
        elif self.state is not None:
            self.state[:, :, torch.as_tensor(np.asarray(finished, bool))] = 0

    def act(
        self,
        observation: Bytes,
        mask: NDArray[np.bool_] | None = None,
        hook: CellHook | None = None,
    ) -> Any:
        """The action for one observation, or an array of actions for a batch.

        `hook(layer, tick, cell)` sees each cell state, (batch, height, width, channels), and
        may return another to go on with.
        """
        observation = np.asarray(observation)
        if self.spec.use_masks and mask is None:
            raise ValueError(
                "this agent needs the legal actions: pass env.unwrapped.action_masks()"
            )
        logits = self.think(observation, hook)
        if self.spec.use_masks:
            legal = torch.as_tensor(np.asarray(mask, bool), device=logits.device)
            logits = logits.masked_fill(~legal.view(logits.shape), -torch.inf)
        actions = logits.argmax(-1).cpu().numpy()
        return int(actions[0]) if observation.ndim == 3 else actions

    @torch.no_grad()
    def think(self, observation: Bytes, hook: CellHook | None = None) -> torch.Tensor:
        """Advance the recurrent state without acting; returns the logits, (batch, actions)."""
        batch = self._checked(np.asarray(observation))
        if self.state is not None and self.state.shape[2:5] != (
            len(batch),
            *self.network.grid_size(batch.shape[1:]),
        ):
            raise ValueError("the batch changed its shape in mid-episode; call agent.reset() first")
        frames = torch.tensor(batch, device=self.network.dense.weight.device)
        logits, _, self.state = self.network(frames[None], self.state, hook=hook)
        return torch.as_tensor(logits[0])

    def _checked(self, observation: Bytes) -> Bytes:
        batch = observation[None] if observation.ndim == 3 else observation
        expected = self.network.obs_shape
        axes = slice(2, 3) if self.network.is_local else slice(3)
        if (
            batch.dtype != np.uint8
            or batch.ndim != 4
            or batch.shape[1:][axes] != expected[axes]
            or (self.state is None and not self._looks_right(batch[0]))
        ):
            keywords = ", ".join(f"{name}={value!r}" for name, value in self.env_keywords.items())
            raise ValueError(
                f"this agent needs the observations of gym.make({self.env_id!r}, {keywords}), not "
                f"these of shape {observation.shape} and type {observation.dtype}"
            )
        return batch

    def _looks_right(self, observation: Bytes) -> bool:
        """Shapes can agree by chance, so see that the cells are this view's."""
        plain, side = replace(self.spec.view, max_objects=None), self.spec.view.tile_size
        if observation.shape[0] % side or observation.shape[1] % side:
            return False
        known, actors = (
            cell_tiles(self.game, plain, codes) for codes in (range(CODES), self.game.actor_codes)
        )
        rows = observation.reshape(
            -1, side, observation.shape[1] // side, side * observation.shape[2]
        )
        cells = rows.swapaxes(1, 2).reshape(-1, 1, side * rows.shape[3])[..., : known.shape[1]]
        return bool(
            (cells == known).all(2).any(1).all() and (cells == actors).all(2).any(1).sum() <= 1
        )

    def save(self, path: StrPath, half: bool = False) -> None:
        checkpoints.save_model(path, self.network, self.description(), half)

    def description(self) -> dict[str, Any]:
        return {"agent": asdict(self.spec)}

    def __repr__(self) -> str:
        return f"<{self.spec.network} agent for {self.env_id} with {self.env_keywords}>"


def load_agent(source: StrPath, device: str = "cpu") -> Agent:
    """An agent from a bundled name, a run folder, a checkpoint or a learned-planner folder."""
    if flax_checkpoints.is_flax_folder(folder := Path(source).expanduser()):
        tensors, description = flax_checkpoints.load(folder)
    else:
        tensors, description = checkpoints.load(source)
    try:
        spec = AgentSpec.from_json(description["agent"])
        network = checkpoints.rebuild(spec.build, tensors, source)
    except (KeyError, TypeError):
        raise ValueError(f"{source} does not hold an agent") from None
    return Agent(spec, network.to(choose_device(device)))
