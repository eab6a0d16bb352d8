"""What the training loop asks of a way of training, and the part that policy learners share."""

import json
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import nn

from .. import loading
from ..game import Game
from ..levels import LevelSet
from ..observations import View
from . import devices
from .agent import Agent, AgentSpec, game_of, load_agent
from .config import PolicyTraining, Training
from .evaluation import evaluate
from .optimisers import Optimiser

_MOST_TURNED_CELLS = 1 << 27


class Learner:
    """Holds the model, the levels and the optimiser. A subclass sets the first and trains it."""

    model: nn.Module
    optimiser: Optimiser
    steps_per_iteration: int  # in this process

    def __init__(self, config: Training, device: torch.device) -> None:
        self.device = device
        self.dtype = devices.choose_dtype(config.precision, device)
        self.game = game_of(config.env)
        self.counters: dict[str, int] = {}  # saved with checkpoints
        self.levels = _training_levels(self.game, config)
        if config.eval_levels is None:
            count = min(config.held_out, len(self.levels) // 10)
            held = np.zeros(len(self.levels), bool)
            held[np.linspace(0, len(held) - 1, count).astype(int)] = True
            self.eval_levels, self.levels = self.levels[held], self.levels[~held]
        else:
            self.eval_levels = loading.load(self.game, config.eval_levels)
        if config.symmetries:
            self.levels = _with_symmetries(self.levels)

    @staticmethod
    def settings_of(checkpoint: str) -> dict[str, Any]:
        """The configuration's fields that describe the model in a checkpoint."""
        raise NotImplementedError

    def start(self, seed: int) -> None:
        """Called once, after any weights and counters are restored."""
        raise NotImplementedError

    def iterate(self) -> dict[str, float]:
        """Train on `steps_per_iteration` steps. The result has at least "loss"."""
        raise NotImplementedError

    def episode_statistics(self) -> dict[str, float]:
        """About the episodes that ended since the last call."""
        return {}

    def evaluate(self) -> dict[str, float]:
        raise NotImplementedError

    def description(self) -> dict[str, Any]:
        """What a checkpoint needs to build the model again."""
        raise NotImplementedError


class PolicyLearner(Learner):
    def __init__(self, config: PolicyTraining, device: torch.device) -> None:
        super().__init__(config, device)
        self.settings = config
        if config.trim_border and not self.game.actor_codes:
            raise ValueError(f"trim_border would hide pieces in {self.game.name}")
        view = View.of(self.levels, config.obs_type, config.tile_size, None, config.crop_border)
        options: dict[str, Any] = {"readout": config.readout, "trim_border": config.trim_border}
        if config.network != "resnet":
            options |= {"depth": config.depth, "repeats": config.repeats}
            options |= {"channels": config.channels}
            options |= {"variant": "bush" if config.network == "drc-bush" else "guez"}
        network = config.network.partition("-")[0]
        rule_options = {"noop": True} if config.noop else {}
        self.spec = AgentSpec(config.env, view, network, options, rule_options, config.use_masks)
        self.make_envs(self.levels[:1])  # refuses options that the game does not have
        self.model = self.network = self.new_network()
        self.steps_per_iteration = config.num_envs * config.unroll
        if len(self.eval_levels):
            self.eval_levels = Agent(self.spec, self.network).load_levels(self.eval_levels)
            View.of(self.eval_levels, max_objects=view.max_objects)  # better refused now than later

    @staticmethod
    def settings_of(checkpoint: str) -> dict[str, Any]:
        spec = load_agent(checkpoint).spec
        options = {"readout": "flatten", "trim_border": False, "noop": False}
        options |= spec.network_options | spec.rule_options
        network = "drc-bush" if options.pop("variant", None) == "bush" else spec.network
        view = {name: getattr(spec.view, name) for name in ("obs_type", "tile_size", "crop_border")}
        return {"network": network, **options, **view}

    def new_network(self, compiled: bool = True) -> Any:
        network = self.spec.build().to(self.device)
        network.dtype = self.dtype
        if compiled and self.settings.compile:
            devices.compile_ticks(network)
        return network

    def make_envs(self, levels: LevelSet) -> Any:
        config = self.settings
        limit = config.max_episode_steps or gymnasium.spec(config.env).max_episode_steps
        return gymnasium.make_vec(
            config.env,
            config.num_envs,
            levels=levels,
            autoreset_mode="SameStep",
            min_episode_steps=config.min_episode_steps,
            max_episode_steps=limit,
            step_reward=config.step_reward,
            progress_reward=config.progress_reward,
            solve_reward=config.solve_reward,
            **self.spec.view.keywords(),
            **self.spec.rule_options,
        )

    def evaluate(self) -> dict[str, float]:
        with torch.random.fork_rng([]):  # building a network draws numbers
            network = self.new_network(compiled=False)
        network.load_state_dict(self.network.state_dict())
        result = evaluate(Agent(self.spec, network), self.eval_levels, progress=False)
        return {"eval_success": result.success_rate, "eval_length": result.mean_length}

    def description(self) -> dict[str, Any]:
        return Agent(self.spec, self.network).description()


def _training_levels(game: Game, config: Training) -> LevelSet:
    if config.levels is None and config.generate is not None:
        calls = json.loads(config.generate)
        calls = calls if isinstance(calls, list) else [calls]
        return LevelSet.join(game.module.generate(**{"seed": config.seed, **c}) for c in calls)
    default = gymnasium.spec(config.env).kwargs.get("levels", "train")
    return loading.load_or(game, config.levels, default)


def _with_symmetries(levels: LevelSet) -> LevelSet:
    """Every level in every orientation that keeps its size; in a huge set, one for each level."""
    turns = [
        t for t in levels.game.symmetries if t(levels.boards[:1]).shape[1:] == levels.board_size
    ]
    if levels.boards.size * len(turns) <= _MOST_TURNED_CELLS:
        stacks = [turn(levels.boards) for turn in turns]
    else:
        stacks = [turn(levels.boards[index :: len(turns)]) for index, turn in enumerate(turns)]
    return LevelSet(levels.game, np.concatenate(stacks), check=False)
