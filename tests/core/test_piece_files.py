import pytest

from gym_gridplan import LevelError, rush_hour, tetris

ROWS = ["BB...C", "...D.C", "AA.D.C", "......", "x.....", "...EEE"]
GRID, LINE = "\n".join(ROWS), "".join(ROWS)
CSV = "car,orientation,col,row,length\nA,H,1,1,2\nB,V,6,1,3\nC,V,4,2,2\nX,H,1,3,2\nD,H,4,6,3\n"
PIECES = "o.+.\nL.v.\n----\nLL..\n.<+#"


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        LINE,
        f"07 {LINE.replace('.', 'o')} 1234\r\n",
        f"moves,board,states\n7,{LINE},1234",
        " ".join(ROWS),
        GRID.replace("A", "X").replace("B", "A").replace("x", "#"),
        "\n".join(map(" ".join, ROWS)),
        f"Puzzle\n{GRID}\n\n",
        f"Puzzle\n{GRID.lower()}",
        LINE.replace(".", "o").lower(),
        f"07 {LINE.lower()} 1234",
        " ".join(ROWS).lower(),
        f"medium\n{GRID.lower()}",
        f"first\nsteps\n\n{GRID}",
        f"Card 1\n------\n{GRID}\n---------",
        GRID.replace(".", "-"),
        GRID.replace("...", "…"),
        "\n".join(map(";".join, ROWS)),
        GRID.replace("\n", "; top row\n", 1) + "\t; last row",
        GRID.replace("AA.D.C", "AA.D.C <- exit") + "  # last row",
        f"\ufeff; EASY\n  {GRID}  \nMade at home",
    ],
)
def test_rush_hour_spellings(text):
    assert [str(level) for level in rush_hour.parse(text)] == [GRID]


@pytest.mark.parametrize("name", ["test", "easy-test"])
def test_boards_in_small_letters_lose_no_row(name):
    levels = rush_hour.load(name)[:300]
    assert rush_hour.parse(levels.to_text().lower()) == levels
    lines = [str(level).lower().replace("\n", "") for level in levels]
    assert rush_hour.parse("\n".join(lines)) == levels


def test_labels_beside_one_line_boards_are_titles():
    lines = [LINE, f"{LINE}  # hard", f"{LINE}\tcard 3", f"{LINE},easy", f"two: {' '.join(ROWS)}"]
    assert rush_hour.parse("\n".join(lines)).titles == ["", "hard", "card 3", "easy", "two:"]


def test_a_rule_parts_two_boards():
    assert list(map(str, rush_hour.parse(f"{GRID}\n------\n{GRID}"))) == [GRID] * 2


def test_no_file_of_a_folder_is_left_out_in_silence(tmp_path):
    (tmp_path / "good6x6.csv").write_text(CSV)
    (tmp_path / "notes.txt").write_text("Made at home")
    with pytest.warns(match="notes.txt: found no"):
        assert len(rush_hour.load(tmp_path)) == 1
    for text, cause in (
        (CSV.partition("\n")[2], "needs the header"),
        (CSV + "F,V,1,1,2", "overlaps"),
    ):
        (tmp_path / "bad6x6.csv").write_text(text)
        with pytest.raises(LevelError, match=cause):
            rush_hour.load(tmp_path)
        with pytest.warns(match="skipped a level|found no"):
            assert len(rush_hour.load(tmp_path, skip_invalid=True)) == 1


def test_lines_and_wide_grids_are_told_apart():
    assert len(rush_hour.parse("\n".join([LINE] * 36))) == 36
    wide = rush_hour.parse(
        "\n".join([LINE.replace("A", ".").replace("C", ".")[:2] + "." * 34, "AA" + "." * 34])
    )
    assert (len(wide), wide.board_size) == (1, (2, 36))


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        CSV.replace(",", ";").replace("\n", "\r\n\r\n"),
        "My board\n" + CSV.upper().replace(",", "\t"),
        CSV.lower().replace(",", ", ") + ",,,,\n",
        "Jam 1\n6\n0 2 h 2\n0 0 h 2\n5 0 v 3\n3 1 v 2\n3 5 h 3\n.\n",
    ],
)
def test_car_lists(tmp_path, text):
    (tmp_path / "Rushhour6x6_1.csv").write_text(text, newline="")
    assert [str(level) for level in rush_hour.load(tmp_path)] == [GRID.replace("x", ".")]


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (rush_hour, GRID.replace("\n...EEE", "\n\n...EEE")),
        (rush_hour, f"......\n\n{GRID}"),
        (rush_hour, f"{GRID}\n\n{GRID.replace('.', '0')}\n\n{GRID}"),
        (rush_hour, f"bbccdd\n{GRID}"),
        (rush_hour, GRID.replace("BB...C", "bb...c")),
        (rush_hour, GRID.replace("EEE", "eee")),
        (rush_hour, f"{LINE} {LINE}"),
        (rush_hour, GRID.replace("A", "R").replace("B", "A")),
        (tetris, "o.+.\n..v.\n======\nL...\nLL.."),
        (tetris, "o.+.\n..v.\n....\n....\n----"),
        (tetris, f"0000\n{PIECES}"),
        (tetris, f"{PIECES}\n\n....\n...."),
    ],
)
def test_no_row_is_dropped_in_silence(game, text):
    with pytest.raises(LevelError, match=r"line \d+"):
        game.parse(text)


@pytest.mark.parametrize("title", ["Puzzle", "Expert", "Lvl001", "No. 11"])
def test_titles_as_wide_as_the_board_stay_titles(title):
    for gap in "\n", "\n\n":
        assert [str(level) for level in rush_hour.parse(title + gap + GRID)] == [GRID]


def test_a_csv_needs_a_size():
    with pytest.raises(LevelError, match="does not state the size"):
        rush_hour.parse(CSV)
    assert rush_hour.parse(CSV, csv_size=9).board_size == (9, 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRID.replace("A", "."), "no red car"),
        (GRID.replace("A", "X").lower(), "line 3: 'xx' could be the red car or walls"),
        ("a;a;.;.\nx;x;.;.", "line 2: 'xx' could be the red car or walls"),
        (GRID.replace("E", "O").lower(), "line 6: 'o' could be a car"),
        (GRID.replace("x", "X"), "line 5: X is the red car"),
        (GRID.replace("EEE", "E.E"), "line 6: car 'E' is not a straight line"),
        (GRID.replace("EEE", "BB."), "line 6: letter 'B' names two cars"),
        (GRID.replace("...EEE", "..?EEE"), "line 6: unknown character '\\?'"),
        (GRID.replace("......", "....."), "line 4: this row has 5 cells"),
        (f"{LINE}\n{LINE[:-1]}\n{LINE}", "line 2: 35 cells"),
        (f"07 {LINE} 1\n\n07 {LINE.replace('A', 'o')} 1", "line 3: there is no red car"),
        (CSV + "F,V,1,1,2", "line 7: the car overlaps"),
        (CSV + "F,V,1,one,2", "line 7: col, row and length"),
        (CSV.replace("col,row", "position"), "line 1: the header lacks col, row"),
    ],
)
def test_rush_hour_errors(text, message):
    with pytest.raises(LevelError, match=message):
        rush_hour.parse(text, csv_size=6)


def test_tetris_spellings():
    levels = tetris.parse(PIECES)
    pddl = tetris.to_ipc(levels[0])
    assert "(at_two straight2 f0-2f f1-2f)" in pddl  # the head comes last
    for text in (
        PIECES.replace("----\n", ""),
        f"Level one\n{PIECES.swapcase()}",
        PIECES.replace("----", "---- goal line") + "\t; floor",
        PIECES.replace("----", "——"),
        pddl,
        "; a comment\r\n" + pddl.upper().replace("\n", "\r\n"),
    ):
        assert [str(level) for level in tetris.parse(text)] == [PIECES]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("LL..", "L...", "line 4: column 2: an L needs"),
        (".<+#", ".<.#", "line 5: column 3: a domino needs its tail"),
        ("o.+.", "o.++", "line 1: column 4: a domino's tail has no head"),
        ("LL..", "LL.?", "line 4: column 4: unknown character"),
        ("LL..", "----", "line 4: a board has one row of dashes"),
    ],
)
def test_tetris_grid_errors(old, new, message):
    with pytest.raises(LevelError, match=message):
        tetris.parse(PIECES.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(connected f0-0f f0-1f)\n", "", r"\(connected f0-0f f0-1f\) is missing"),
        ("(:init", "(:init (clear f0-0f)", "contradicts the board"),
        ("f0-2f f1-2f)\n(at", "f0-2f f2-2f)\n(at", "do not form the shape"),
        ("(:goal (and\n(clear f0-0f)", "(:goal (and", "whole top rows"),
        ("(:goal", "((:goal", "never closes"),
        ("(:init", "(:init (on a b)", "not in the Tetris domain"),
        ("(:init", "(:init (clear f999-0f)", "limit"),
    ],
)
def test_pddl_errors(old, new, message):
    with pytest.raises(LevelError, match=rf"line \d+: .*{message}"):
        tetris.parse(tetris.to_ipc(tetris.parse(PIECES)[0]).replace(old, new))
