import json
import os
import sys

import gymnasium as gym
import pytest
from PIL import Image
from random_levels import GAMES
from tiny import COMMAND, FLAGS, run

from gym_gridplan import solve
from gym_gridplan.cli import main


@pytest.fixture
def call(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, *more):
        main([*line.split(), *more])
        return capsys.readouterr().out

    return call


@pytest.mark.parametrize("game", GAMES)
def test_generate_solve_and_export(game, call, tmp_path):
    printed = GAMES[game].parse(call(f"generate {game} --count 3 --seed 1"))
    call(f"generate {game} --count 3 --seed 1 --out new.txt")
    assert GAMES[game].load("new.txt") == printed
    rows = json.loads(call(f"solve {game} new.txt --json --gif a.gif"))
    assert [row["cost"] for row in rows] == [solve(level).cost for level in printed]
    assert Image.open("a.gif").n_frames == rows[0]["cost"] + 1
    assert len(call(f"solve {game} new.txt --level 2").splitlines()) == 2
    assert "solved" in call(f"solve {game} easy-test --level 0 --show")
    call(f"export {game} new.txt")
    assert len(list((tmp_path / "pddl").iterdir())) == 6


def test_train_evaluate_and_plot(call):
    assert (
        json.loads(call("train tetris-easy --out a --total-steps 64 --json", *FLAGS))["steps"] == 64
    )
    for flags, steps in ("--total-steps 128", 128), ("--total-steps 100000 --max-minutes 0", 160):
        resumed = call(f"train tetris-easy --out a --resume {flags} --json")
        assert json.loads(resumed)["steps"] == steps  # the second flag repeats the recipe's value
    result = json.loads(call("evaluate a --first 5 --thinking-steps 2 --gif a.gif --json"))
    assert result["interval"][0] <= result["success_rate"] <= result["interval"][1]
    assert result["levels"] == 5
    assert "success_rate" in call("evaluate drc-tetris --level 1 --show")
    call("plot a a --out curves.png")
    assert Image.open("curves.png").width > Image.open("a.gif").width


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fly", "not a command"),
        ("train", "RECIPE must be one of"),
        ("train sokoban-easy --total-steps many", "total-steps"),
        ("train sokoban-easy --colour red", "colour"),
        ("train sokoban-easy --resume", "--resume needs --out"),
        ("evaluate nobody", "drc33-sokoban"),
        ("evaluate drc-tetris --levels taken.txt", "taken.txt"),
        ("solve chess test", "chess"),
        ("solve sokoban missing.xsb", "no file, folder or level set"),
        ("solve sokoban test --metric slides", "pushes"),
        ("solve sokoban test --heuristic magic", "hff"),
        ("solve sokoban test --level 5000", "from 0 to 999"),
        ("generate sokoban --boxes 200", "do not fit"),
        ("generate tetris --out taken.txt", "--overwrite"),
        ("download everything", "boxoban/hard"),
        ("analyze dreams drc33-sokoban", "thinking"),
        ("plot nowhere", "metrics.jsonl"),
    ],
)
def test_a_mistake_gets_one_line(line, message, call, capsys, tmp_path):
    (tmp_path / "taken.txt").write_text("mine")
    with pytest.raises(SystemExit) as stop:
        call(line)
    (complaint,) = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2
    assert message in complaint
    assert (tmp_path / "taken.txt").read_text() == "mine"


def test_folders_named_like_the_default_sets_are_no_obstacle(call, tmp_path):
    for name in "train", "test":
        (tmp_path / name).mkdir()
    assert "success_rate" in call("evaluate drc-tetris --first 1")
    assert len(gym.make("GridPlan/Tetris-v0").unwrapped.levels) == 50_000


@pytest.mark.parametrize(
    "line",
    [f"train {name}" for name in ("speedrun", "tetris-imitation", "slcsrn-paper-tetris")]
    + [f"generate {game}" for game in ("sokoban", "rush-hour", "tetris")]
    + [f"analyze {name}" for name in ("thinking", "pacing", "plans", "interventions", "corridors")]
    + ["evaluate", "plot", "compare", "solve", "play", "export", "download"],
)
def test_every_command_has_help(line, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*line.split(), "--help"])
    assert not stop.value.code and "usage:" in capsys.readouterr().out


def test_help_and_environments_load_neither_torch_nor_pygame():
    program = """
import contextlib, sys, gymnasium
from gym_gridplan.cli import main
for line in "", "train", "train speedrun", "evaluate", "analyze probes", "compare", "play":
    with contextlib.suppress(SystemExit):
        main([*line.split(), "--help"])
gymnasium.make("GridPlan/Tetris-v0", obs_type="rgb", tile_size=8).reset()
assert not {"torch", "pygame", "matplotlib", "PIL"} & set(sys.modules)
"""
    done = run(sys.executable, "-c", program)
    assert (done.returncode, done.stderr) == (0, "")
    assert "--learning-rate" in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_playing_without_a_display_says_so():
    hidden = "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"
    done = run(
        *COMMAND, "play", "sokoban", env={k: v for k, v in os.environ.items() if k not in hidden}
    )
    assert done.returncode == 2
    assert done.stderr == "gym-gridplan: there is no display to open a window on\n"


def test_a_gif_cannot_replace_a_level_file(tmp_path):
    path = tmp_path / "mine.xsb"
    path.write_text("#####\n#@$.#\n#####")
    with pytest.raises(SystemExit, match="2"):
        main(["solve", "sokoban", str(path), "--gif", str(path)])
    assert path.read_text() == "#####\n#@$.#\n#####"
