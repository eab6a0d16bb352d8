"""Other people's files and their published optima."""

import csv
import tarfile

import numpy as np
import pytest

from gym_gridplan import LevelError, rush_hour, sokoban, solve, solve_all, tetris


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def costs(levels, **options):
    return [solution.cost for solution in solve_all(levels, **options)]


def test_boxoban_by_name_has_the_known_optima(public, data_folder):
    with tarfile.open(public / "boxoban/boxoban-levels.tar.xz") as archive:
        for member in archive:
            if member.isfile() and "/train/" not in member.name:
                path = data_folder / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.extractfile(member).read())
    rows = table(public / "boxoban/optimal-moves.tsv")
    assert len(rows) == 6332
    for split in "unfiltered/test", "medium/valid", "hard":
        own = [row for row in rows if row["file"].startswith(split)]
        ids = [int(row["file"][-7:-4]) * 1000 + int(row["level"]) for row in own]
        assert costs(sokoban.load(f"boxoban/{split}")[ids]) == [int(row["moves"]) for row in own]


def test_microban_optima(public):
    levels = sokoban.load(public / "sokoban/Microban_155.xsb")
    rows = table(public / "sokoban/microban-optima.tsv")
    for metric, least in ("moves", 31), ("pushes", 140):
        known = [row for row in rows if row[metric] != "NA"]
        found = costs(
            levels[[int(r["level"]) - 1 for r in known]], metric=metric, node_limit=50_000
        )
        pairs = [(cost, int(row[metric])) for cost, row in zip(found, known, strict=True) if cost]
        assert len(pairs) >= least
        assert all(cost == published for cost, published in pairs)


def test_aymerics_optima(public):
    path = public / "sokoban/Aymeric_Medium.sok"
    lines = path.read_text("latin-1").splitlines()
    published = [int(line.split()[1]) for line in lines if line.startswith("Moves:")]
    assert costs(sokoban.load(path)) == published


@pytest.mark.parametrize(
    ("name", "count", "first_title"),
    [
        ("Microban_155.xsb", 155, "1"),
        ("microban.txt", 155, "1"),
        ("Microban_153.xsb", 1, ""),
        ("microban_letters.sok", 4, "Microban 1"),
        ("SokEvo.sok", 107, "Level 1"),
        ("claire_rle.txt", 1, "Claire (SokEvo 1) by Lee J Haywood"),
        ("Dimitri-Yorick.slc", 61, "Push down (01)"),
        ("Aymeric_Medium.sok", 10, "Nabokosmos 15"),
        ("Original_and_Extra.sok", 91, "Level 1"),
        ("jsoko_Freeze.sok", 13, "Freeze 0"),
    ],
)
def test_collections(public, name, count, first_title):
    levels = sokoban.load(public / "sokoban" / name)
    assert (len(levels), levels[0].title) == (count, first_title)
    assert sokoban.parse(levels.to_text()) == levels


def test_a_collection_with_a_broken_level(public):
    path = public / "sokoban/jsoko_Parsing.sok"
    with pytest.raises(LevelError, match=r"jsoko_Parsing\.sok, line 227"):
        sokoban.load(path)
    with pytest.warns(UserWarning, match="line 227"):
        assert len(sokoban.load(path, skip_invalid=True)) == 11


def test_a_published_lurd_solution(public):
    level = sokoban.load(public / "sokoban/gri0001.sok")[0]
    actions = sokoban.from_lurd((public / "sokoban/gri0001.sol").read_text())
    assert (len(actions), sum(map(str.isupper, sokoban.to_lurd(level, actions)))) == (508, 132)
    assert "$" not in str(level.replay(actions)[-1])


def test_rush_hour_optima(public):
    rows = table(public / "rush-hour/optima.tsv")
    levels = rush_hour.load(public / "rush-hour/optima.tsv")
    assert costs(levels) == [int(row["steps"]) for row in rows]
    assert costs(levels, metric="slides") == [int(row["slides"]) for row in rows]
    assert np.mean(costs(rush_hour.load(public / "rush-hour/paper50.txt"))) == pytest.approx(74.48)


def test_selecting_from_foglemans_database(public):
    path = public / "rush-hour/rush-sample.txt.gz"
    assert len(rush_hour.load(path)) == 103_097
    chosen = rush_hour.load(path, slides=(30, 32), walls=1)[:20]
    assert costs(chosen, metric="slides") == chosen.ratings.tolist()
    assert set(chosen.ratings) <= {30, 31, 32}
    assert {str(level).count("x") for level in chosen} == {1}


def test_tetris_optima(public):
    for row in table(public / "tetris/optima.tsv"):
        level = tetris.load(public / f"tetris/opt/{row['instance']}.pddl")[0]
        for metric in "ipc", "moves":
            assert row[metric] in ("NA", str(solve(level, metric=metric).cost))
    assert solve(tetris.load(public / "tetris/domino-head-up.pddl"), metric="ipc").cost == 8


def test_every_ipc_satisficing_problem_is_solved(public):
    levels = tetris.load(public / "tetris/sat")
    assert len(levels) == 20
    assert all(costs(levels, algorithm="gbfs", node_limit=100_000))
