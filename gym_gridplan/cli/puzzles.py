"""Commands about levels: solve, generate, play, export and download."""

import inspect
import sys
import typing
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, make_dataclass
from pathlib import Path
from typing import Any, Literal

from tyro.conf import Positional

from .. import checks, loading
from ..files import data_folder, write_atomically
from ..game import GAME_NAMES, Game, GameName, get_game
from ..heuristics import heuristic_names
from ..images import check_gif_path, save_gif
from ..levels import LevelSet, file_format
from ..solving import DEFAULT_MEMORY_MB, solve_all
from ..strips import to_pddl
from . import console


@dataclass
class Source:
    game: Positional[GameName]
    source: Positional[str]
    """A level set's name, a file or a folder."""
    level: int | None = None
    """Only this level, counted from 0."""
    first: int | None = None
    """Only this many levels."""
    skip_invalid: bool = False
    """Leave broken levels out, with a warning."""

    def load(self) -> LevelSet:
        levels = loading.load(get_game(self.game), self.source, self.skip_invalid)
        return console.select(levels, self.level, self.first)


@dataclass
class Solve(Source):
    """Solve levels, optimally by default."""

    metric: str = "moves"
    """moves, or the game's other metric: pushes, slides or ipc."""
    algorithm: Literal["astar", "gbfs"] = "astar"
    heuristic: str | None = None
    """A name such as blind, hmax, hadd or hff, or a learned heuristic. The default is the best."""
    time_limit: float | None = 60.0
    """Seconds for each level."""
    node_limit: int | None = None
    memory_limit: float = DEFAULT_MEMORY_MB
    """Megabytes, for all workers together."""
    workers: int | None = None
    gif: Path | None = None
    """Save the first solution as a GIF."""
    show: bool = False
    """Play the solutions in a window."""
    json: bool = False


def named_heuristic(game: Game, name: str | None) -> Any:
    """A built-in heuristic's name as it is, or the learned one that it names."""
    names = heuristic_names(game)
    if name is None or name in names:
        return name
    if not (name.startswith("slcsrn") or Path(name).expanduser().exists()):
        checks.one_of("heuristic", name, [*names, "a learned heuristic's name or path"])
    from ..baselines import load_heuristic

    return load_heuristic(name)


def solve(arguments: Sequence[str]) -> None:
    options = console.parse(Solve, "solve", arguments)
    if options.gif:
        check_gif_path(options.gif)
    if options.show:
        checks.require("pygame")
    levels = options.load()
    solutions = solve_all(
        levels,
        metric=options.metric,
        algorithm=options.algorithm,
        heuristic=named_heuristic(levels.game, options.heuristic),
        time_limit=options.time_limit,
        node_limit=options.node_limit,
        memory_limit=options.memory_limit,
        workers=options.workers,
    )
    rows = [
        {"level": index, "title": level.title, **asdict(solution)}
        | {"plan": levels.game.plan_to_text(level, solution.actions)}
        for index, (level, solution) in enumerate(
            zip(levels, solutions, strict=True), options.level or 0
        )
    ]
    if options.json:
        console.print_json(rows)
    else:
        columns = ("level", "title", "status", "cost", "optimal", "expanded", "seconds", "plan")
        console.print_table([{name: row[name] for name in columns} for row in rows])
    solved = [index for index, solution in enumerate(solutions) if solution.status == "solved"]
    print(f"solved {len(solved)} of {len(levels)}", file=sys.stderr)

    def episode(index: int) -> LevelSet:
        return levels[index].replay(solutions[index].actions)

    if options.gif:
        if not solved:
            raise ValueError("no level was solved, so there is no GIF to save")
        save_gif(options.gif, episode(solved[0]))
    if options.show:
        from ..window import show_episodes

        show_episodes(map(episode, solved))


@dataclass
class Generate:
    count: int = 10
    out: Path | None = None
    """A text file or an .npz pack. Without it, the levels are printed."""
    overwrite: bool = False
    json: bool = False


def generate(arguments: Sequence[str]) -> None:
    name, arguments = console.choose("generate", "GAME", GAME_NAMES, arguments)
    generator = get_game(name).module.generate
    hints = {
        key: int | tuple[int, int] if hint == int | Sequence[int] else hint  # one number or two
        for key, hint in typing.get_type_hints(generator).items()
    }
    keywords = [
        (parameter.name, hints[parameter.name], field(default=parameter.default))
        for parameter in inspect.signature(generator).parameters.values()
        if parameter.name not in ("count", "progress")
    ]
    flags = make_dataclass("Generate", keywords, bases=(Generate,))
    options: Any = console.parse(
        flags, f"generate {name}", arguments, description=inspect.getdoc(generator)
    )
    if not options.overwrite:
        console.refuse_overwrite(options.out)
    if options.out:
        file_format(get_game(name), options.out)  # a bad name must not cost a long job
    levels = generator(options.count, **{key: getattr(options, key) for key, *_ in keywords})
    if options.out:
        levels.save(options.out)
        console.print_record({"levels": len(levels), "file": options.out}, options.json)
    elif options.json:
        console.print_json([str(level) for level in levels])
    else:
        print(levels.to_text(), end="")


@dataclass
class Play:
    """Play in a window."""

    game: Positional[GameName]
    source: Positional[str | None] = None
    """A level set's name, a file or a folder. The default is the bundled test set."""
    level: int = 0
    """Where to begin, counted from 0."""
    skip_invalid: bool = False
    """Leave broken levels out, with a warning."""


def play(arguments: Sequence[str]) -> None:
    options = console.parse(Play, "play", arguments)
    checks.require("pygame")
    levels = loading.load_or(get_game(options.game), options.source, "test", options.skip_invalid)
    from ..play.app import App

    App(levels, checks.integer("--level", options.level, 0, len(levels) - 1)).run()


@dataclass
class Export(Source):
    """Write each level as a grounded STRIPS domain and problem."""

    out: Path = Path("pddl")
    metric: str = "moves"
    overwrite: bool = False
    """Write into an existing folder. Files of other names stay as they are."""
    json: bool = False


def export(arguments: Sequence[str]) -> None:
    options = console.parse(Export, "export", arguments)
    levels = options.load()
    if not options.overwrite:
        console.refuse_overwrite(options.out)
    for index, level in enumerate(levels, options.level or 0):
        for kind, text in zip(("domain", "problem"), to_pddl(level, options.metric), strict=True):
            write_atomically(options.out / f"{index}-{kind}.pddl", text.encode())
    console.print_record({"levels": len(levels), "folder": options.out}, options.json)


@dataclass
class Download:
    """Fetch and verify a public level set, such as boxoban/hard or fogleman."""

    name: Positional[str]
    json: bool = False


def download(arguments: Sequence[str]) -> None:
    options = console.parse(Download, "download", arguments)
    owners = {name: game for game in map(get_game, GAME_NAMES) for name in game.datasets}
    checks.one_of("NAME", options.name, owners)
    levels = loading.load_named(owners[options.name], options.name)
    record = {"name": options.name, "levels": len(levels), "folder": data_folder()}
    console.print_record(record, options.json)
