"""Michael Fogleman's Rush Hour database, and a fast reader for files laid out like it."""

import numpy as np

from .._core.rush_hour_letters import read_grids
from ..datasets import Dataset
from ..levels import LevelSet
from ..sources import Source

DATASETS = {
    "fogleman": Dataset(
        "https://www.michaelfogleman.com/static/rush/rush.txt.gz",
        "rush.txt.gz",
        "fca9f04db491415ac257416cd25b304670f2859f5f1bb1f4948c7f30ba14626f",
    )
}


def read(source: Source) -> list[LevelSet]:
    """Lines of exactly `NN <36 characters> <number>`. Anything else gives an empty list."""
    text = np.frombuffer(source.raw, np.uint8)
    if len(text) < 41 or text[2] != ord(" "):
        return []
    ends = np.flatnonzero(text == ord("\n"))
    if text[-1] != ord("\n"):
        ends = np.append(ends, len(text))
    lengths = np.diff(ends, prepend=-1) - 1
    ends, lengths = ends[lengths > 0], lengths[lengths > 0]
    if not len(ends) or lengths.min() < 41 or lengths.max() > 50:
        return []
    starts = ends - lengths
    digits = np.stack([text[column:][starts] for column in (0, 1, 40)], 1) - np.uint8(ord("0"))
    if (digits > 9).any() or any((text[column:][starts] != ord(" ")).any() for column in (2, 39)):
        return []
    letters = np.lib.stride_tricks.sliding_window_view(text[3:], 36)[starts]
    boards, flaw = read_grids(letters.reshape(-1, 6, 6))
    if flaw and (source.skip_invalid or letters[flaw[0]].tobytes().islower()):
        return []  # for the general reader
    if flaw:
        raise source.error(source.raw.count(b"\n", 0, ends[flaw[0]]) + 1, flaw[2])
    slides = digits[:, 0].astype(np.int16) * 10 + digits[:, 1]
    return [LevelSet(source.game, boards, ratings=slides, check=False)]
