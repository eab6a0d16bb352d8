"""Where data lives, and how files are written."""

import os
import uuid
from pathlib import Path

StrPath = str | os.PathLike[str]


def data_folder() -> Path:
    if folder := os.environ.get("GYM_GRIDPLAN_DATA"):
        return Path(folder).expanduser()
    import pooch

    return Path(pooch.os_cache("gym-gridplan"))


def write_atomically(path: StrPath, content: bytes) -> None:
    """Readers see the old file or the whole new one, even after a crash or on a full disk."""
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
