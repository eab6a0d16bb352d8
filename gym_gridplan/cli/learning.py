"""Commands about agents: train, evaluate and plot."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from tyro.conf import Positional

from .. import baselines, checks
from ..images import check_gif_path, save_gif
from ..levels import Level, LevelSet
from . import console


def train(arguments: Sequence[str]) -> None:
    name, arguments = console.choose("train", "RECIPE", baselines.RECIPES, arguments)
    default = baselines.RECIPES[name]
    flags = [argument for argument in arguments if argument != "--json"]
    config = console.parse(type(default), f"train {name}", flags, default=default, config=())
    named = {flag.partition("=")[0].replace("-", "_") for flag in flags}
    changes = {k: v for k, v in vars(config).items() if {f"__{k}", f"__no_{k}"} & named}
    result = baselines.train(config, progress=True, **changes)
    if not result.wrote_files:
        return
    record = {"folder": result.folder, "steps": result.steps, "stopped_by": result.stopped_by}
    console.print_record(record | result.metrics, "--json" in arguments)
    if result.stopped_by:
        print(
            f"go on with: gym-gridplan train {name} --out {result.folder} --resume", file=sys.stderr
        )
    if result.stopped_by == "signal":
        raise KeyboardInterrupt


@dataclass
class Evaluate:
    """Play each level once, greedily."""

    agent: Positional[str]
    """A bundled name, a run folder or a checkpoint."""
    levels: str | None = None
    """A level set's name, a file or a folder. The default is the agent's bundled test set."""
    level: int | None = None
    """Only this level, counted from 0."""
    first: int | None = None
    """Only this many levels."""
    thinking_steps: int = 0
    """Extra passes over the first observation."""
    max_steps: int | None = None
    """The default is the limit of the agent's environment."""
    device: str = "auto"
    gif: Path | None = None
    """Save the first episode as a GIF."""
    show: bool = False
    """Play the episodes in a window first, until it is closed."""
    json: bool = False


def evaluate(arguments: Sequence[str]) -> None:
    options = console.parse(Evaluate, "evaluate", arguments)
    if options.gif:
        check_gif_path(options.gif)
    if options.show:
        checks.require("pygame")
    agent = baselines.load_agent(options.agent, options.device)
    levels = console.select(agent.load_levels(options.levels), options.level, options.first)
    thinking, limit = options.thinking_steps, options.max_steps

    def episode(level: Level) -> LevelSet:
        return next(
            baselines.play(agent, level, thinking_steps=thinking, max_steps=limit)
        ).positions()

    if options.gif:
        save_gif(options.gif, episode(levels[0]))
    if options.show:
        from ..window import show_episodes

        show_episodes(map(episode, levels))
    result = baselines.evaluate(agent, levels, thinking_steps=thinking, max_steps=limit)
    console.print_record(asdict(result), options.json)


@dataclass
class Plot:
    """Draw the learning curves of runs."""

    runs: Positional[list[Path]]
    out: Path = Path("curves.png")
    metrics: tuple[str, ...] = ()
    """Columns of metrics.jsonl, one panel each. The default is success and loss."""
    against: str = "step"
    """step or seconds."""


def plot(arguments: Sequence[str]) -> None:
    options = console.parse(Plot, "plot", arguments)
    from ..analysis import plot_curves

    figure = plot_curves(options.runs, options.metrics, options.against)
    out = options.out.expanduser()
    out.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(out)
    print(out)
