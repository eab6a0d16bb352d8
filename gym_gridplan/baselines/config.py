"""Typed training configurations. Every field is a flag of `gym-gridplan train`."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal, get_args, get_origin

from .. import checks

_MAY_BE_ZERO = {"seed", "held_out", "lag", "explore_limit"}
_SIGNED = {"step_reward", "progress_reward", "solve_reward"}


@dataclass(frozen=True)
class Training:
    """What every way of training shares."""

    out: Path | None = None
    """The run folder; it must be new or empty. The default is runs/RECIPE-DATE-TIME."""
    resume: bool = False
    """Go on with the run in --out, under its own settings; a longer --total-steps extends it."""
    env: str = "GridPlan/Sokoban-v0"
    """The environment id, which gives the game, the default levels and the step limit."""
    levels: str | None = None
    """A level set's name, a file or a folder."""
    generate: str | None = None
    """Without --levels, train on new ones: a JSON list of the keywords for calls of generate."""
    symmetries: bool = False
    """Also train on the levels turned and mirrored, as far as the game allows. If that would make
    over 2**27 cells, each level takes just one of its orientations."""
    total_steps: int = 1_000_000
    """Over all processes, rounded up to whole iterations."""
    max_minutes: float | None = None
    """Save and stop after this long."""
    seed: int = 0
    device: str = "auto"
    """auto, cpu, cuda or cuda:N."""
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    """auto is bf16 where the hardware has it."""
    init: str | None = None
    """Start from this network and its weights: a bundled name, a run folder or a checkpoint."""
    learning_rate: float = 2e-3
    """Adam's."""
    muon_rate: float = 0.012
    """Muon's rate, for the hidden convolutions; with 0, Adam trains them too."""
    muon_decay: float = 0.05
    """The weight decay of what Muon trains."""
    adam_beta2: float = 0.99
    adam_epsilon: float = 1e-8
    max_grad_norm: float = 1.0
    anneal_from: float = 0.5
    """The share of the run after which the rates fall linearly."""
    final_rate_factor: float = 0.01
    held_out: int = 500
    """Levels kept out of training, for evaluation; at most a tenth of the set."""
    eval_levels: str | None = None
    """Evaluate on these levels instead."""
    evaluations: int = 10
    """How often in the run to evaluate and to keep a copy of the weights."""
    checkpoint_seconds: float = 60.0
    recipe: str = "custom"
    """The name in the logs."""

    def __post_init__(self) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if get_origin(field.type) is Literal:
                checks.one_of(name, value, get_args(field.type))
            elif value is not None and field.type in (int, int | None):
                checks.integer(name, value, int(name not in _MAY_BE_ZERO))
            elif value is not None and field.type in (float, float | None):
                is_negative = checks.finite(name, value) < 0
                if is_negative and name not in _SIGNED:
                    raise ValueError(f"{name} must not be negative")
        for name in "anneal_from", "discount", "trace_decay", "noise", "adam_beta2":
            if getattr(self, name, 0) > 1:
                raise ValueError(f"{name} must be from 0 to 1")


@dataclass(frozen=True)
class PolicyTraining(Training):
    """What IMPALA and imitation share: the environment and the network."""

    obs_type: Literal["symbolic", "rgb", "layered", "multi_layered"] = "symbolic"
    tile_size: int = 1
    crop_border: bool = False
    """Sokoban only."""
    noop: bool = False
    """Sokoban only."""
    use_masks: bool = False
    """Choose among legal actions only."""
    step_reward: float = -0.01
    progress_reward: float | None = None
    solve_reward: float = 3.0
    min_episode_steps: int | None = None
    """Each training episode's limit is drawn between this and the maximum."""
    max_episode_steps: int | None = None
    network: Literal["drc", "drc-bush", "resnet"] = "drc"
    depth: int = 3
    """A DRC's layers."""
    repeats: int = 3
    """A DRC's ticks for each step."""
    channels: int = 32
    """A DRC's width."""
    readout: Literal["local", "flatten"] = "local"
    """flatten is the papers'; local is independent of position and learns much sooner."""
    trim_border: bool = False
    """Let the network ignore the board's outer ring. For Sokoban, where that is all wall."""
    compile: bool = False
    """Fuse a DRC's gate arithmetic with torch.compile. It pays after a few minutes."""
    num_envs: int = 32
    """In each process."""
    unroll: int = 10
    discount: float = 0.97
    value_weight: float = 0.25


@dataclass(frozen=True)
class Impala(PolicyTraining):
    """Reinforcement learning with IMPALA."""

    minibatches: int = 1
    """Each rollout is split by environment into this many updates."""
    replays: int = 1
    """Passes over each rollout."""
    lag: int = 0
    """1 acts with the weights of the iteration before, so that a GPU acts and learns at once."""
    trace_decay: float = 0.7
    """V-trace's lambda."""
    entropy_weight: float = 0.01
    logit_penalty: float = 0.0
    head_penalty: float = 0.0
    curriculum: bool = False
    """Begin on easy generated levels, and move on whenever enough are solved."""
    promote_at: float = 0.7
    """The success rate that ends a stage of the curriculum."""
    cuda_graphs: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.one_of("lag", self.lag, (0, 1))
        if self.num_envs % self.minibatches:
            raise ValueError(
                f"minibatches ({self.minibatches}) must divide num_envs ({self.num_envs})"
            )


@dataclass(frozen=True)
class Imitation(PolicyTraining):
    """Supervised learning on the solver's optimal play."""

    noise: float = 0.0
    """How often a random move is played, so that the network learns to recover."""
    own_moves: bool = False
    """Let the network play, and the solver only label: it then meets its own mistakes (DAgger)."""
    caution: float = 0.0
    """The weight of a further loss on moves that make a level unsolvable. Above 0, the solver also
    judges each move that the network finds plausible."""
    plan_weight: float = 0.0
    """The weight of a side task for a DRC: to predict the solver's whole plan, cell by cell."""
    explore_limit: int = 0
    """Where a level has at most this many positions, every optimal move counts as right."""


@dataclass(frozen=True)
class Ranking(Training):
    """Teach an slCSRN to order positions by their exact distance. A step is a position."""

    obs_type: Literal["layered", "multi_layered", "symbolic"] = "symbolic"
    """The paper's one-layer or multi-layer input, or all cell classes in a single layer."""
    unfolded: bool = True
    """Give each iteration its own weights."""
    iterations: int = 8
    hidden: int = 48
    groups: int = 16
    """Levels in each update."""
    group_size: int = 16
    """Positions from each level; the loss compares every pair of them."""
    explore_limit: int = 20_000
    """Levels with more positions than this are sampled by random walks and solved one by one."""
