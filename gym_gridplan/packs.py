"""Level packs: a compressed `.npz` with `version`, `game`, `boards`, and any titles and ratings."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION = 1
MAX_UNPACKED_BYTES = 3 << 29


def to_bytes(game: str, columns: dict[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    arrays: dict[str, Any] = {"version": VERSION, "game": game, **columns}
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def from_bytes(game: str, content: bytes) -> dict[str, Any]:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content), allow_pickle=False) as pack:
            assert pack.zip is not None
            if sum(member.file_size for member in pack.zip.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
            version, packed_game = int(pack["version"]), str(pack["game"])
            names = ["boards", *({"titles", "ratings"} & set(pack.files))]
            columns = {name: np.asarray(pack[name]) for name in names}
    except Exception as error:  # zipfile, zlib and NumPy raise a dozen types for damaged files
        raise ValueError(f"not a readable level pack ({error})") from None
    if version != VERSION:
        raise ValueError(f"the pack has format {version}; upgrade gym-gridplan to read it")
    if packed_game != game:
        raise ValueError(f"the pack holds {packed_game} levels, not {game}")
    for name, kind in ("titles", "S"), ("ratings", "i"):
        if name in columns and (columns[name].ndim != 1 or columns[name].dtype.kind != kind):
            raise ValueError(f"the pack's {name} have the wrong type")
    return columns
