import os
import shutil
import subprocess
import time

import pytest
from PIL import ImageGrab
from random_levels import GAMES
from tiny import COMMAND, run

from gym_gridplan import rush_hour, sokoban, solve
from gym_gridplan.play.app import App
from gym_gridplan.window import pygame


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@pytest.mark.parametrize("game", GAMES)
def test_taking_hints_solves_a_level_optimally(game):
    levels = GAMES[game].load("easy-test")
    app = App(levels)
    while not app.table.is_solved:
        app.press(pygame.K_h)
        wait_for(lambda: app.table.hint.solution)
        app.draw()
        app.press(pygame.K_RETURN)
    wait_for(lambda: app.table.optimum.solution)
    cost = solve(levels[0]).cost
    assert app.table.score_line().split() == ["moves", str(cost), "optimum", str(cost)]
    for key, moves, index in (pygame.K_u, cost - 1, 0), (pygame.K_r, 0, 0), (pygame.K_n, 0, 1):
        app.press(key)
        assert (app.table.moves, app.table.index) == (moves, index)


def test_a_hint_on_a_hard_level_does_not_block():
    app = App(sokoban.generate(1, seed=0, board_size=40, boxes=40, effort=3000))
    app.press(pygame.K_h)
    app.draw()
    assert app.table.message() == "Thinking..."
    app.table.close()


def test_dragging_and_tab():
    app = App(rush_hour.parse("...B\nAA.B\n....\n...."))
    app.handle(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=tuple(app.centre(3))))
    app.handle(pygame.event.Event(pygame.MOUSEMOTION, buttons=(1,), pos=tuple(app.centre(15))))
    for key in pygame.K_TAB, pygame.K_TAB, pygame.K_TAB, pygame.K_RIGHT, pygame.K_RIGHT:
        app.press(key)
    assert (app.table.is_solved, app.table.moves) == (True, 4)


@pytest.mark.skipif(
    not all(map(shutil.which, ["Xvfb", "xdotool"])), reason="needs Xvfb and xdotool"
)
def test_a_real_window(tmp_path):
    (tmp_path / "level.xsb").write_text("#####\n#@$.#\n#####")
    # By default the server resets after each screenshot, and drops a game that is just connecting.
    server = ["Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "800x600x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as screen:
        display = f":{screen.stdout.readline().strip()}"
        env = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        game = subprocess.Popen([*COMMAND, "play", "sokoban", tmp_path / "level.xsb"], env=env)

        def colours():
            return {colour for _, colour in ImageGrab.grab(xdisplay=display).getcolors(1 << 20)}

        try:
            wait_for(lambda: len(colours()) > 20)
            message = (255, 214, 0)
            assert message not in colours()
            run("xdotool", "key", "Right", env=env)  # keys go to the window under the pointer
            wait_for(lambda: message in colours())  # "Solved!"
            run("xdotool", "key", "q", env=env)
            assert game.wait(30) == 0
        finally:
            game.kill()
            screen.terminate()
