"""Arguments in, tables and JSON out."""

import contextlib
import io
import json
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import tyro

from .. import checks
from ..levels import LevelSet

Options = TypeVar("Options")


def parse(options: type[Options], command: str, arguments: Sequence[str], **extra: Any) -> Options:
    """Fill in a dataclass. tyro draws a box around a mistake; we raise its words alone."""
    extra.setdefault("config", (tyro.conf.FlagCreatePairsOff,))
    complaint = io.StringIO()
    try:
        with contextlib.redirect_stderr(complaint):
            parsed: Options = tyro.cli(
                options, args=arguments, prog=f"gym-gridplan {command}", **extra
            )
            return parsed
    except SystemExit as stop:
        if not stop.code:
            raise
        text = re.sub(r"\x1b\[[0-9;]*m|╭.*", "", complaint.getvalue()).partition("For full help")[0]
        words = " ".join(re.sub("[│╰╯─]", " ", text).split())
        raise ValueError(f"{words[:300]} (see gym-gridplan {command} --help)") from None


def choose(
    command: str, what: str, choices: Collection[str], arguments: Sequence[str]
) -> tuple[str, Sequence[str]]:
    """Split off a first argument that decides which options there are."""
    if arguments[:1] in (["-h"], ["--help"]):
        print(f"usage: gym-gridplan {command} {what} ...   ({what} --help lists its options)\n")
        print("\n".join(f"  {choice}" for choice in choices))
        raise SystemExit(0)
    checks.one_of(what, arguments[0] if arguments else "", choices)
    return arguments[0], arguments[1:]


def select(levels: LevelSet, level: int | None, first: int | None) -> LevelSet:
    if level is not None and first is not None:
        raise ValueError("give either --level or --first")
    if level is not None:
        return levels[[checks.integer("--level", level, 0, len(levels) - 1)]]
    return levels if first is None else levels[: checks.integer("--first", first, 1)]


def refuse_overwrite(path: Path | None) -> None:
    if path is not None and path.expanduser().exists():
        raise FileExistsError(f"{path} exists already; choose another name, or add --overwrite")


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str, allow_nan=False))


def print_table(rows: Sequence[Mapping[str, Any]]) -> None:
    if not rows:
        return
    names = list(rows[0])
    lines = [names, *([_cell(row.get(name)) for name in names] for row in rows)]
    widths = [max(len(line[column]) for line in lines) for column in range(len(names))]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def print_record(record: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(record)
    else:
        width = max(map(len, record))
        print("\n".join(f"{name:{width}}  {_cell(value)}" for name, value in record.items()))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    if isinstance(value, dict):
        return ", ".join(f"{name} {_cell(item)}" for name, item in value.items())
    if isinstance(value, tuple | list):
        return " to ".join(map(_cell, value))
    # A title could hold control characters, which a terminal would obey.
    return "-" if value in (None, "") else "".join(filter(str.isprintable, str(value)))
