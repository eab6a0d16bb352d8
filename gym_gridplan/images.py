"""Pictures as files: PNG and GIF."""

import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import checks
from .files import StrPath, write_atomically
from .game import Bytes
from .levels import Level


def mosaic(frames: Bytes, gap: int = 6) -> Bytes:
    """Frames side by side in a near-square grid, shrunk to about one screen."""
    if len(frames) == 1:
        return np.asarray(frames[0])
    columns = math.ceil(math.sqrt(len(frames)))
    rows = math.ceil(len(frames) / columns)
    shrink = math.ceil(rows * frames.shape[1] / 1000)
    frames = frames[:, ::shrink, ::shrink]
    padding = ((0, rows * columns - len(frames)), (0, gap), (0, gap), (0, 0))
    tiles = np.pad(frames, padding, constant_values=255)
    grid = tiles.reshape(rows, columns, *tiles.shape[1:]).swapaxes(1, 2)
    return grid.reshape(rows * tiles.shape[1], -1, 3)[:-gap, :-gap]


def _image(frame: Bytes) -> Any:
    checks.require("PIL")
    from PIL import Image

    return Image.fromarray(frame)


def to_png(frame: Bytes) -> bytes:
    buffer = io.BytesIO()
    _image(frame).save(buffer, "PNG")
    return buffer.getvalue()


def check_gif_path(path: StrPath) -> None:
    """So that a slip of the hand cannot replace a level file with a picture."""
    checks.require("PIL")
    if Path(path).suffix.lower() != ".gif":
        raise ValueError(f"the name of a GIF must end in .gif, not {path}")


def save_gif(path: StrPath, frames: Iterable[Bytes | Level], fps: float = 8) -> None:
    """Save RGB frames, or positions such as `level.replay(actions)`, as a looping GIF."""
    check_gif_path(path)
    images: Sequence[Any] = [
        _image(frame.picture() if isinstance(frame, Level) else frame).quantize(128)
        for frame in frames
    ]
    if not images:
        raise ValueError("a GIF needs at least one frame")
    durations = [1000 / fps] * (len(images) - 1) + [1000]
    buffer = io.BytesIO()
    images[0].save(
        buffer, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    write_atomically(path, buffer.getvalue())
