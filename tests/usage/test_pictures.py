import io
import itertools

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers import HumanRendering, RecordVideo
from PIL import Image
from random_levels import GAMES

from gym_gridplan.observations import View, cell_tiles
from gym_gridplan.window import pygame

every_game = pytest.mark.parametrize("game", [module.GAME for module in GAMES.values()], ids=str)


def on_screen():
    return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)


@every_game
def test_the_window_shows_the_frame(game):
    frames = gym.make(game.env_id, render_mode="rgb_array")
    for env in gym.make(game.env_id, render_mode="human"), HumanRendering(frames):
        env.reset(seed=0)
        assert np.array_equal(on_screen(), env.unwrapped.positions()[0].picture())
        env.close()
    envs = gym.make_vec(game.env_id, 3, render_mode="human")
    envs.reset(seed=0)
    first = envs.positions()[0].picture()
    assert np.array_equal(on_screen()[: len(first), : first.shape[1]], first)
    envs.close()


@every_game
def test_record_video(game, tmp_path):
    env = gym.make(game.env_id, render_mode="rgb_array", max_episode_steps=2)
    env = RecordVideo(env, str(tmp_path / "videos"))
    env.reset(seed=0)
    env.step(0)
    env.close()
    assert next((tmp_path / "videos").iterdir()).stat().st_size > 1000


@every_game
def test_a_notebook_gets_a_picture(game):
    level = game.module.load("test")[0]
    assert np.array_equal(Image.open(io.BytesIO(level._repr_png_())), level.picture())


@every_game
def test_sprites_differ_without_colour(game):
    codes = [codes[0] for codes in game.appearance.classes]
    tiles = cell_tiles(game, View((4, 4), "rgb", 32), codes)
    greys = tiles.reshape(len(codes), -1, 3) @ [0.299, 0.587, 0.114]
    for a, b in itertools.combinations(greys, 2):
        assert (abs(a - b) > 20).mean() > 0.01
