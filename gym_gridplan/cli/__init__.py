"""The `gym-gridplan` command. Each subcommand loads only what it needs."""

import importlib
import os
import sys
import warnings
from collections.abc import Sequence

import gymnasium

from .. import __version__

# name: (module, summary)
_COMMANDS = {
    "train": ("learning", "RECIPE: train an agent or a heuristic"),
    "evaluate": ("learning", "AGENT: measure how many levels an agent solves"),
    "plot": ("learning", "RUN...: draw the learning curves of runs"),
    "analyze": ("analyses", "NAME AGENT: look inside an agent or a learned heuristic"),
    "compare": ("analyses", "GAME SOURCE: compare heuristics on a level set"),
    "solve": ("puzzles", "GAME SOURCE: find optimal solutions"),
    "generate": ("puzzles", "GAME: make new levels"),
    "play": ("puzzles", "GAME [SOURCE]: play in a window"),
    "export": ("puzzles", "GAME SOURCE: write levels as PDDL"),
    "download": ("puzzles", "NAME: fetch a public level set"),
}
_MISTAKES = (
    ValueError,
    TypeError,
    IndexError,
    OSError,
    ImportError,
    MemoryError,
    FloatingPointError,
    gymnasium.error.Error,
)


def main(arguments: Sequence[str] | None = None) -> None:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name in ("-h", "--help"):
        print("usage: gym-gridplan COMMAND ...   (COMMAND --help lists its options)\n")
        print("\n".join(f"  {command:9} {text}" for command, (_, text) in _COMMANDS.items()))
        print("\nGAME is sokoban, rush-hour or tetris. SOURCE is a set's name, a file or a folder.")
        return
    if name == "--version":
        print(__version__)
        return
    try:
        if name not in _COMMANDS:
            raise ValueError(f"{name!r} is not a command; choose from {', '.join(_COMMANDS)}")
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            getattr(importlib.import_module(f".{_COMMANDS[name][0]}", __name__), name)(rest)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except _MISTAKES as error:
        if os.environ.get("GYM_GRIDPLAN_TRACEBACK"):
            raise
        print(f"gym-gridplan: {' '.join(str(error).split()) or 'out of memory'}", file=sys.stderr)
        sys.exit(2)
