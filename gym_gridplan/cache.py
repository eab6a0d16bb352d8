"""Keeps large parsed level sets on disk, from where they are memory-mapped."""

import contextlib
import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .files import data_folder
from .game import Game
from .levels import LevelSet

VERSION = 1  # raise it when a reader's result changes


def cached(game: Game, key: str, stamp: str, build: Callable[[], LevelSet]) -> LevelSet:
    """The levels of source `key`, rebuilt whenever its `stamp` differs."""
    shelf = data_folder() / "cache" / f"{game.name}-{_digest(key)}"
    entry = shelf / _digest(f"{VERSION}{stamp}")
    with contextlib.suppress(OSError, ValueError, EOFError):
        return _open(game, entry)
    levels = build()
    # A read-only folder, or another process that got there first, costs only time.
    with contextlib.suppress(OSError):
        _store(levels, entry)
    return levels


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def _open(game: Game, entry: Path) -> LevelSet:
    names = (entry / "columns").read_text().split()
    if "boards" not in names:
        raise ValueError("damaged cache")
    columns = {name: np.load(entry / f"{name}.npy", mmap_mode="r") for name in names}
    return LevelSet(game, **columns, check=False)


def _store(levels: LevelSet, entry: Path) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=entry.parent) as scratch:
        partial = Path(scratch, "entry")
        partial.mkdir()
        for name, column in levels.columns().items():
            np.save(partial / f"{name}.npy", column)
        (partial / "columns").write_text(" ".join(levels.columns()))
        for outdated in entry.parent.glob("[!.]*"):
            shutil.rmtree(outdated)
        partial.rename(entry)
