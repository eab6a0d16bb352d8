"""From a name, a file, a folder or text to a LevelSet."""

from __future__ import annotations

import functools
import gzip
import io
import itertools
import os
import re
import warnings
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from . import cache, packs
from .files import StrPath
from .game import Game
from .levels import Level, LevelSet
from .sources import LevelError, Source

LevelSource = StrPath | Level | LevelSet | Sequence[Level]

MAX_FILE_BYTES = 1 << 28
CACHE_FROM_BYTES = 1 << 20
_NOT_LEVELS = re.compile(r"readme|licen[cs]e|copying|contributing|.*domain.*\.pddl", re.IGNORECASE)


def parse(game: Game, text: str, skip_invalid: bool = False, **options: Any) -> LevelSet:
    if not isinstance(text, str):
        raise TypeError(f"parse takes text, not {type(text).__name__}; load takes a path")
    if len(text) > MAX_FILE_BYTES:
        raise LevelError(f"the text is longer than the limit of {MAX_FILE_BYTES:,} characters")
    return _join(game, "<text>", game.read(Source(game, "<text>", text, skip_invalid, options)))


def load(game: Game, source: LevelSource, skip_invalid: bool = False, **options: Any) -> LevelSet:
    if isinstance(source, str) and (source in game.bundled or source in game.datasets):
        if Path(source).exists():
            raise LevelError(
                f"{source!r} is both a level set's name and a path here: write './{source}' "
                "for the path, or run in another folder for the set"
            )
        return load_named(game, source)
    if isinstance(source, str | os.PathLike):
        return _load_path(game, source, skip_invalid, options)
    if not isinstance(source, Level | LevelSet | list | tuple):
        raise TypeError(f"levels must be a name, a path or a LevelSet, not {source!r}")
    levels = LevelSet.join([source] if isinstance(source, Level | LevelSet) else source)
    if levels.game is not game:
        raise ValueError(f"these are {levels.game.name} levels, not {game.name}")
    return levels


def load_or(
    game: Game, source: LevelSource | None, default: str, skip_invalid: bool = False
) -> LevelSet:
    """The default is a set's name, whatever folders of that name there may be here."""
    return load_named(game, default) if source is None else load(game, source, skip_invalid)


def load_named(game: Game, name: str) -> LevelSet:
    if name in game.bundled:
        return _load_bundled(game, name)
    dataset = game.datasets[name]
    return cache.cached(
        game, name, dataset.sha256, lambda: _read_all(game, name, dataset.files(), False, {})
    )


@functools.cache
def _load_bundled(game: Game, name: str) -> LevelSet:
    columns = packs.from_bytes(game.name, game.bundled[name].read_bytes())
    return LevelSet(game, **columns, check=False)


def _load_path(game: Game, source: StrPath, skip: bool, options: dict[str, Any]) -> LevelSet:
    if "\n" in str(source):
        raise LevelError("this looks like level text, not a path: read it with parse()")
    path = Path(source).expanduser()
    if not source or not path.exists():
        names = ", ".join([*game.bundled, *game.datasets])
        raise FileNotFoundError(f"{str(source)!r} is no file, folder or level set ({names})")
    paths = _level_files(game, path) if path.is_dir() else [path]

    def read() -> LevelSet:
        files = ((str(file), _read_bytes(file)) for file in paths)
        return _read_all(game, str(path), files, skip, options)

    stats = [file.stat() for file in paths]
    if skip or sum(stat.st_size for stat in stats) < CACHE_FROM_BYTES:
        return read()
    stamp = [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
    return cache.cached(game, str(path.resolve()), repr((paths, stamp, options)), read)


def _level_files(game: Game, folder: Path) -> list[Path]:
    """The folder's own level files, with 2.txt before 10.txt."""
    suffixes = (".npz", *game.suffixes)
    paths = [
        path
        for path in folder.iterdir()
        if path.name.lower().removesuffix(".gz").endswith(suffixes)
        and not (path.name.startswith(".") or _NOT_LEVELS.match(path.name))
        and path.is_file()
    ]
    if not paths:
        raise LevelError(f"{folder} has no level files ({', '.join(suffixes)}) directly in it")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.name))


def _read_bytes(path: Path) -> bytes:
    too_large = LevelError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise too_large
    content = io.BytesIO()
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        try:
            while piece := file.read(1 << 22):  # read(limit) would reserve the whole limit
                if content.tell() + len(piece) > MAX_FILE_BYTES:
                    raise too_large
                content.write(piece)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise LevelError(f"{path} is not a whole gzip file ({error})") from None
    return content.getvalue()


def _read_all(
    game: Game, name: str, files: Iterable[tuple[str, bytes]], skip: bool, options: dict[str, Any]
) -> LevelSet:
    def read(file: str, content: bytes) -> list[LevelSet]:
        if not file.lower().removesuffix(".gz").endswith(".npz"):
            levels = game.read(Source(game, file, content, skip, options))
            if not levels and file != name:
                warnings.warn(f"{file}: found no {game.name} levels", stacklevel=2)
            return levels
        try:
            return [LevelSet(game, **packs.from_bytes(game.name, content))]
        except ValueError as error:
            raise LevelError(f"{file}: {error}") from None

    return _join(game, name, (part for file in files for part in read(*file)))


def _join(game: Game, name: str, parts: Iterable[LevelSet]) -> LevelSet:
    parts = iter(parts)
    if (first := next(parts, None)) is None:
        raise LevelError(f"{name}: found no {game.name} levels")
    return LevelSet.join(itertools.chain([first], parts))
