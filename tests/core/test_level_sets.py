import contextlib
import gzip
import random
from pathlib import Path

import numpy as np
import pytest
from random_levels import GAMES, random_levels

from gym_gridplan import LevelError, LevelSet, loading, packs, sokoban, solve

TITLES = ['Zoë\'s <first> & "best"', "; #####", "", "7"]
FORMATS = [(game, suffix) for game in GAMES for suffix in ("txt", "txt.gz", "npz")]


@pytest.mark.parametrize(("game", "suffix"), [*FORMATS, ("sokoban", "slc"), ("tetris", "pddl")])
def test_saving_and_loading(game, suffix, tmp_path):
    source = GAMES[game].load("test")[:4] if suffix == "pddl" else random_levels(game, 0, 4)
    levels = LevelSet(source.game, source.boards, TITLES)
    levels.save(tmp_path / f"set.{suffix}")
    loaded = GAMES[game].load(tmp_path / f"set.{suffix}")
    assert loaded == levels
    assert suffix == "pddl" or loaded.titles == TITLES


def test_an_empty_set_never_replaces_a_text_file(tmp_path):
    levels = sokoban.load("test")[:2]
    levels.save(tmp_path / "set.txt")
    with pytest.raises(ValueError, match="no levels"):
        levels[:0].save(tmp_path / "set.txt")
    assert sokoban.load(tmp_path / "set.txt") == levels


def test_a_set_is_an_immutable_sequence():
    levels = sokoban.load("test")
    assert list(levels[2:4]) == list(levels[[2, 3]]) == [levels[2], levels[-997]]
    assert sokoban.load([levels[0], levels[1]]) == levels[:1] + levels[1]
    with pytest.raises(IndexError, match="no level 1000"):
        levels[1000]
    with pytest.raises(ValueError, match="read-only"):
        levels[0].board[0, 0] = 1
    with pytest.raises(ValueError, match="sokoban levels, not tetris"):
        GAMES["tetris"].load(levels)


def test_a_folder_is_read_in_natural_order(tmp_path):
    levels = sokoban.load("test")[:3]
    for index, name in enumerate(["2.sok", "10.XSB", "11.npz"]):
        levels[[index]].save(tmp_path / name)
    (tmp_path / "README.txt").write_text("###\n#x#\n###")
    assert sokoban.load(tmp_path) == levels


def test_names_and_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="easy-test"):
        sokoban.load("tset")
    with pytest.raises(FileNotFoundError):
        sokoban.load(Path("test"))
    sokoban.load("test")[:2].save("test")
    with pytest.raises(LevelError, match="both"):
        sokoban.load("test")
    assert len(sokoban.load(Path("test"))) == len(sokoban.load("./test")) == 2


def test_large_files_are_cached_until_they_change(tmp_path, data_folder):
    levels, path = sokoban.load("train")[:20_000], tmp_path / "large.txt"
    levels.save(path)
    assert sokoban.load(path) == sokoban.load(path) == levels
    (cached,) = data_folder.rglob("boards.npy")
    cached.write_bytes(cached.read_bytes()[:5000])
    assert sokoban.load(path) == levels
    levels[::-1].save(path)
    assert sokoban.load(path) == levels[::-1]
    assert len(list(data_folder.rglob("boards.npy"))) == 1


def test_file_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "MAX_FILE_BYTES", 1000)
    (tmp_path / "a.txt").write_bytes(b" " * 2000)
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b" " * 2000))
    for name in "a.txt", "b.txt.gz":
        with pytest.raises(LevelError, match="larger than the limit"):
            sokoban.load(tmp_path / name)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format 2"),
        ({"game": "tetris"}, "holds tetris"),
        ({"boards": np.zeros((1, 3, 3), np.uint8)}, "no player"),
        ({"boards": np.zeros((1, 3, 3))}, "uint8"),
        ({"titles": np.array([{}], object)}, "not a readable level pack"),
        ({"titles": np.array([b"a", b"b"])}, "one title"),
    ],
)
def test_bad_packs(tmp_path, change, message):
    pack = {"version": packs.VERSION, "game": "sokoban", "boards": sokoban.load("test").boards[:1]}
    np.savez(tmp_path / "pack.npz", **pack | change)
    with pytest.raises(LevelError, match=message):
        sokoban.load(tmp_path / "pack.npz")


@pytest.mark.parametrize(("game", "suffix"), [*FORMATS, ("sokoban", "slc"), ("tetris", "pddl")])
def test_damaged_files_give_levels_or_a_level_error(game, suffix, tmp_path):
    path, rng = tmp_path / f"set.{suffix}", random.Random(0)
    random_levels(game, 0, 2).save(path)
    whole = path.read_bytes()
    refused = 0
    for _ in range(150):
        content = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content))
            content[at : at + rng.randint(0, 2)] = rng.choice(
                [b"", rng.randbytes(1), whole[at - 3 : at]]
            )
        path.write_bytes(content)
        refused += 1
        with contextlib.suppress(LevelError):
            levels = GAMES[game].load(path)
            refused -= 1
            assert solve(levels[0], node_limit=100).expanded <= 100
    assert refused > 20
