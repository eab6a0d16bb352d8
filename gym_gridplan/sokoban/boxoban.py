"""The Boxoban levels of Guez et al. (2018), and a fast reader for files laid out like them."""

import re

import numpy as np

from .._core.game import MAX_SIDE
from ..datasets import Dataset
from ..levels import LevelSet
from ..sources import Source
from .boards import TO_CODES

_URL = (
    "https://github.com/google-deepmind/boxoban-levels/archive/"
    "78011d8c86ad423bfb2e1005012393b4c3c24409.zip"
)
_SHA256 = {
    "unfiltered/train": "a952bc817fc1fc96a8255d80bdc3b68f6e2775099ea682a25002ec39b9b775e6",
    "unfiltered/valid": "5d139b4f659c544f325a1fc31c7efdd983ba60993b48ee09773b0d10143ca5a8",
    "unfiltered/test": "272928a4e7c185fdf84daa523b298750b6ff08703cb0c20d3be7eff93acc5256",
    "medium/train": "c5b272f06d3cef373fb3fbfcaee57e0b8b67816024d4825657ea002f1d94d070",
    "medium/valid": "24bd6cda9b1d2c0a6eb102cdead6e5893a82a7bcc1b34e20878aabafd4372269",
    "hard": "ffb399aeed1db0dcd00d05cf37512bd7fbd88d4c3653a176529744029c1ef621",
}
DATASETS = {
    f"boxoban/{split}": Dataset(_URL, "boxoban-levels.zip", sha256, split)
    for split, sha256 in _SHA256.items()
}


def read(source: Source) -> list[LevelSet]:
    """Numbered or untitled walled rectangles of one size. Anything else gives an empty list."""
    first = re.match(rb"(; [0-9]+\n)?((#+)\n(?:#[^\n]*\n){1,%d})" % MAX_SIDE, source.raw)
    if not first or len(first[3]) > MAX_SIDE:
        return []
    width, height = len(first[3]), first[2].count(b"\n")
    records = source.raw.rstrip(b"\n").split(b"\n\n")
    size = height * (width + 1) - 1
    titles = [record[2 : -size - 1] for record in records] if first[1] else None
    text = b"\n".join([record[-size:] for record in records]) + b"\n"
    headings = b"".join([record[:-size] for record in records])
    if (
        height > MAX_SIDE
        or len(text) != len(records) * (size + 1)
        or not re.fullmatch(rb"(?:; [0-9]{1,9}\n)*" if titles else b"", headings)
        or (titles and not all(titles))
    ):
        return []
    shape = len(records), height, width + 1
    if (np.frombuffer(text, np.uint8).reshape(shape)[:, :, -1] != ord("\n")).any():
        return []
    boards = np.frombuffer(text.translate(TO_CODES), np.uint8).reshape(shape)[:, :, :-1].copy()
    walled = not (boards[:, [0, -1]].any() or boards[:, :, [0, -1]].any())
    if not walled or source.game.rules((height, width)).first_flaw(boards):
        return []  # the general reader says what is wrong, and where
    return [LevelSet(source.game, boards, np.array(titles) if titles else None, check=False)]
