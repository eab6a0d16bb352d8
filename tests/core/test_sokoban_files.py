import pytest

from gym_gridplan import LevelError, sokoban, solve

BOARD = "  #####\n###   #\n#.$@* #\n#######"
CLEAN = "#######\n###   #\n#.$@* #\n#######"
SMALL = "#####\n#@$.#\n#####"
XML = (
    '<?xml version="1.0" encoding="{}"?>\n'
    '<SokobanLevels><Level Id="Café">\n{}</Level></SokobanLevels>'
)
XML_ROWS = "".join(f"<L>{row}</L>\n" for row in BOARD.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        BOARD.replace(" ", "-"),
        BOARD.replace(" ", "_").replace("\n", "  \r\n"),
        BOARD.replace("\n", "\r"),
        BOARD.replace(" ", "\xa0"),
        BOARD.translate(str.maketrans("#$@*", "WbpB")),
        "\t" + BOARD.replace("\n", "\n\t"),
        "2-5#|3#3-#|#.$@*-#|7#|",
        "2-5#\n3#3-#\n#.$@* #\n#3(2#)",
        f"\ufeff:: header\n\n{BOARD}\nSolution\nL\n\nSolution 2\n3(lr)L\n",
        f"##########\n# My set #\n##########\n\n# 1\n{BOARD}\n-------\n",
        f"{BOARD}\nComment:\n{SMALL}\nComment-End:\n",
        BOARD.replace("###   #", "###   # ; a note"),
        XML.format("utf-8", XML_ROWS),
    ],
)
def test_every_spelling_gives_the_same_board(text):
    assert [str(level) for level in sokoban.parse(text)] == [CLEAN]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("suffix", ["sok", "slc"])
def test_encodings(tmp_path, encoding, suffix):
    text = (
        XML.format(encoding.removesuffix("-sig"), XML_ROWS) if suffix == "slc" else f"Café\n{BOARD}"
    )
    path = tmp_path / f"levels.{suffix}"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert [(level.title, str(level)) for level in sokoban.load(path)] == [("Café", CLEAN)]


@pytest.mark.parametrize(
    "layout",
    [
        "One\n{0}\n\nTwo\n{0}",
        "One\n{0}\nTwo\n{0}",
        "; One\n\n{0}\n\n; Two\n\n{0}",
        "Title: The set\n\n1\n{0}\nTitle: One\nAuthor: N\n\n2\n{0}\nTITLE: Two",
        "{0}\nTitle: One\n{0}\nTitle: Two",
        "Title: One\n{0}\n\nTitle: Two\nAuthor: N\n{0}",
        "Notes on\nthe set\n\nOne\n\n{0}\n\nSolution\nR\n\nTwo\n\n{0}\nsome notes",
        "One\n{0}\n-----\nTwo\n{0}",
    ],
)
def test_titles(layout):
    assert sokoban.parse(layout.format(SMALL)).titles == ["One", "Two"]


def test_a_rule_parts_two_boards():
    assert len(sokoban.parse(f"{SMALL}\n-----\n{SMALL}")) == 2


@pytest.mark.parametrize(
    ("board", "line", "cause"),
    [
        ("#####\n# $.#\n#####", 5, "no player"),
        ("#####\n#@$.#\n#@  #\n#####", 7, "more than one player"),
        ("#####\n#@$$#\n#####", 5, "more boxes than targets"),
        ("#####\n#@..#\n# $ #\n#####", 5, "more targets than boxes"),
        ("#####\n#@$.\n#####", 6, "no wall encloses"),
        ("#####\n#@$.#\n## ##", 7, "no wall encloses"),
        ("#####\n#@x.#\n#####", 6, "stray character: 'x'"),
        ("#####\n#@$.#\n#\t#\n#####", 7, "a tab"),
        ("#####\n\n#@$.#\n\n#####", 7, "no wall encloses"),
        ("5#|#@$.#|5#3", 5, "repeats nothing"),
        ("5#|#@$.#|5(#", 5, "never closes"),
        ("99999999999#|#@$.#|5#", 5, "limit"),
        ("9(9(9(9(9(9(9(9(#))))))))|#@$.#", 5, "limit"),
        ("200#|#@$.#|200#", 5, "limit is 128x128"),
    ],
)
def test_a_broken_level_is_named(tmp_path, board, line, cause):
    path = tmp_path / "mine.sok"
    path.write_text(f"{SMALL}\n\n{board}\n\n{SMALL}\n")
    with pytest.raises(LevelError, match=rf"mine\.sok, line {line}: .*{cause}"):
        sokoban.load(path)
    with pytest.warns(UserWarning, match=cause):
        assert len(sokoban.load(path, skip_invalid=True)) == 2


def test_a_flaw_in_a_boxoban_file_is_named_too():
    with pytest.raises(LevelError, match="line 7: the level has no player"):
        sokoban.parse(f"; 0\n{SMALL}\n\n; 1\n{SMALL.replace('@', ' ')}\n\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE x [<!ENTITY a "###">]>\n<SokobanLevels>&a;</SokobanLevels>', "entity 'a'"),
        ('<!DOCTYPE x SYSTEM "x.dtd">\n<SokobanLevels>&a;</SokobanLevels>', "entity 'a'"),
        ("<SokobanLevels>\n<Level></SokobanLevels>", "line 2: bad XML"),
        ("<SokobanLevels><Level/></SokobanLevels>", "no rows"),
    ],
)
def test_bad_xml(text, cause):
    with pytest.raises(LevelError, match=cause):
        sokoban.parse(text)


def test_lurd():
    level = sokoban.parse("######\n#@   #\n# $ .#\n######")[0]
    assert sokoban.to_lurd(level, solve(level).actions) == "dRR"
    assert sokoban.from_lurd("D 2\nr*") == [1, 3, 3]
    assert sokoban.from_lurd("2(u1\n0l)") == [0, *[2] * 10] * 2
    for text in "[]U", "99999999999u":
        with pytest.raises(ValueError, match=r"move|limit"):
            sokoban.from_lurd(text)
    with pytest.raises(ValueError, match=r"move 1 \(u\) is blocked"):
        sokoban.to_lurd(level, [0])


def test_a_pasted_no_break_space_is_floor(tmp_path):
    (tmp_path / "pasted.xsb").write_text("######\n#@\xa0$.#\n######", encoding="utf-8")
    assert sokoban.load(tmp_path / "pasted.xsb") == sokoban.parse("######\n#@ $.#\n######")


def test_a_level_with_other_walls_is_not_dropped_in_silence():
    with pytest.raises(LevelError, match=r"line 5: .* 'X'"):
        sokoban.parse("#####\n#@$.#\n#####\n\nXXXXX\nX@$.X\nXXXXX")
