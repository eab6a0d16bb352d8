"""A run's folder: its settings and its logs."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import filelock

from ..files import StrPath, write_atomically
from .config import Training

VERSION = 1
SNAPSHOTS = "checkpoints"

_SETTINGS = "config.json"
_METRICS = "metrics.jsonl"
_LOCK = "lock"
_PER_CALL = ("out", "resume", "max_minutes")
_MAY_CHANGE = ("total_steps", "device", "precision", "compile", "cuda_graphs", "checkpoint_seconds")

Config = TypeVar("Config", bound=Training)


def new_folder(config: Training) -> Path:
    """The folder for a new run, which no earlier run has used."""
    if config.out is not None:
        folder = Path(config.out)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise FileExistsError(f"{folder} is not empty: choose another --out, or add --resume")
        return folder
    stem = f"{config.recipe}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (Path("runs", stem + f"-{n}" * (n > 1)) for n in range(1, 1000))
    return next(folder for folder in names if not folder.exists())


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out. The system lets go of the lock if the process is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise FileExistsError(f"another run is still writing to {folder}") from None
    with lock:
        yield


def save_settings(folder: Path, config: Training) -> None:
    settings = {name: value for name, value in asdict(config).items() if name not in _PER_CALL}
    record = {"version": VERSION, "method": type(config).__name__, "settings": settings}
    content = json.dumps(record, indent=2, default=str) + "\n"
    if config.resume:
        write_atomically(folder / _SETTINGS, content.encode())
        return
    with (folder / _SETTINGS).open("x") as file:  # of two runs that start at once, one fails here
        file.write(content)


def resumed_settings(given: Config, changes: dict[str, Any]) -> Config:
    """The run's own settings. Changes must agree with them, or be among those free to change."""
    if given.out is None or not Path(given.out, _SETTINGS).is_file():
        raise FileNotFoundError(f"--resume needs --out to name a run folder, not {given.out}")
    try:
        record = json.loads(Path(given.out, _SETTINGS).read_text())
        version, _ = record["version"], record["settings"]["recipe"]
    except (KeyError, TypeError, ValueError):
        raise ValueError(f"{Path(given.out, _SETTINGS)} does not hold a run's settings") from None
    if version != VERSION:
        raise ValueError(f"{given.out} has format {version}; upgrade gym-gridplan")
    if record["method"] != type(given).__name__ or record["settings"]["recipe"] != given.recipe:
        raise ValueError(
            f"{given.out} is a run of {record['settings']['recipe']}, not {given.recipe}"
        )
    saved = replace(given, **record["settings"])
    for name, value in changes.items():
        if name not in _MAY_CHANGE and str(value) != str(before := getattr(saved, name)):
            raise ValueError(f"{name} was {before!r} in this run; it cannot change on resuming")
    return replace(saved, **changes)


def read_metrics(folder: StrPath) -> list[dict[str, Any]]:
    """The logged rows. A last line that a crash cut short is left out."""
    path = Path(folder, _METRICS).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"{folder} is not a run folder: it has no {_METRICS}")
    *whole, _ = path.read_text().split("\n")
    return [json.loads(line) for line in whole]


class Log:
    """Writes each row as a line of JSON and to TensorBoard."""

    def __init__(self, folder: Path, step: int) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self.path = folder / _METRICS
        # Rows after the checkpoint describe steps that will be taken again.
        kept = [row for row in read_metrics(folder) if row["step"] <= step] if step else []
        write_atomically(self.path, "".join(json.dumps(row) + "\n" for row in kept).encode())
        self.board = SummaryWriter(folder / "tensorboard", purge_step=step + 1)

    def write(self, row: dict[str, float]) -> None:
        with self.path.open("a") as file:
            file.write(json.dumps(row) + "\n")
        for name, value in row.items():
            if name != "step":
                self.board.add_scalar(name, value, row["step"])

    def close(self) -> None:
        self.board.close()
