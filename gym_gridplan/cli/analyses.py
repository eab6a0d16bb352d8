"""Commands that look inside agents and heuristics: analyze and compare."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from tyro.conf import Positional

from ..game import GameName, get_game
from . import console
from .puzzles import Source, named_heuristic


@dataclass
class Output:
    out: Path | None = None
    """The folder for figures. The default is analyses/NAME-DATE-TIME."""
    json: bool = False


@dataclass
class OfAgent:
    agent: Positional[str]
    """A bundled name, a run folder or a checkpoint."""


@dataclass
class OnLevels(Output, OfAgent):
    levels: str | None = None
    """A level set's name, a file or a folder. The default is the agent's bundled test set."""
    count: int | None = None
    """Only the first so many levels. The default keeps the analysis to a few minutes."""


@dataclass
class Thinking(OnLevels):
    """Success against thinking steps; for a run folder, over training too."""

    steps: tuple[int, ...] | None = None
    """The numbers of thinking steps to try."""


@dataclass
class Pacing(OnLevels):
    """Cycles in the agent's play, and what thinking does to them."""


@dataclass
class Plans(OnLevels):
    """The decoded plan as arrows, in a picture and a GIF."""

    trained: Path | None = None
    """Reuse the probes.safetensors that `analyze probes` saved."""


@dataclass
class Probes(Plans):
    """Linear probes for Agent Approach and Box Push, scored on --levels."""

    train_levels: str | None = None
    """The default is the bundled training set."""
    train_count: int | None = None
    seeds: int | None = None


@dataclass
class Interventions(Output, OfAgent):
    """Steer the agent onto long routes with probe vectors."""

    levels: str | None = None
    """The levels to train the probes on. The shortcut levels are generated."""
    count: int | None = None
    """Shortcut levels of each kind."""
    strengths: tuple[float, ...] | None = None
    trained: Path | None = None
    """Reuse the probes.safetensors that `analyze probes` saved."""


@dataclass
class OfHeuristic:
    heuristic: Positional[str]
    """A learned heuristic's name or path; with --game, also a name such as hff."""


@dataclass
class Corridors(Output, OfHeuristic):
    """A heuristic's values along corridors with one piece, and how often they are in order."""

    game: GameName | None = None
    longest: int | None = None


_ANALYSES = {
    options.__name__.lower(): options
    for options in (Thinking, Pacing, Probes, Plans, Interventions, Corridors)
}


def analyze(arguments: Sequence[str]) -> None:
    name, arguments = console.choose("analyze", "NAME", _ANALYSES, arguments)
    options = console.parse(_ANALYSES[name], f"analyze {name}", arguments)
    from .. import analysis, baselines

    names = (field.name for field in fields(options) if field.name not in ("out", "json"))
    given = {key: value for key in names if (value := getattr(options, key)) is not None}
    if isinstance(options, Corridors):
        given["heuristic"] = (
            named_heuristic(get_game(options.game), options.heuristic)
            if options.game
            else baselines.load_heuristic(options.heuristic)
        )
    _present(name, getattr(analysis, name)(**given), options)


@dataclass
class Compare(Output, Source):
    """Search each level with each heuristic."""

    heuristics: tuple[str, ...] = ("blind", "hmax", "hadd", "hff")
    """Names, or learned heuristics."""
    algorithm: Literal["astar", "gbfs"] = "gbfs"
    metric: str = "moves"
    time_limit: float = 30.0
    """Seconds for each level."""
    workers: int | None = None


def compare(arguments: Sequence[str]) -> None:
    options = console.parse(Compare, "compare", arguments)
    from ..analysis import compare_heuristics

    levels = options.load()
    report = compare_heuristics(
        levels,
        {name: named_heuristic(levels.game, name) for name in options.heuristics},
        algorithm=options.algorithm,
        metric=options.metric,
        time_limit=options.time_limit,
        workers=options.workers,
    )
    _present("heuristics", report, options)


def _present(name: str, report: Any, options: Output) -> None:
    if options.json:
        console.print_json(report.results)
    else:
        tables = {key: rows for key, rows in report.results.items() if isinstance(rows, list)}
        console.print_record({k: v for k, v in report.results.items() if k not in tables}, False)
        for key, rows in tables.items():
            print(f"\n{key}")
            console.print_table(rows)
    folder = options.out or Path("analyses", f"{name}-{time.strftime('%Y%m%d-%H%M%S')}")
    print("saved", *report.save(folder), file=sys.stderr)
