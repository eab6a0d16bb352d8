from ..env import GridEnv
from ..vector_env import GridVectorEnv
from .game import GAME


class RushHourEnv(GridEnv):
    """Slide cars along their lanes until the red car covers the exit cell at the right edge.

    Actions: `(row * width + col) * 4 + direction` moves the car on that cell by one cell;
    directions are 0 up, 1 down, 2 left, 3 right. An illegal move changes nothing and costs a
    step. Most actions are illegal, so use `action_masks()`.

    Observation: uint8, (height, width, channels).
        symbolic       one-hot: wall; floor; left, middle and right of a car lying across; top,
                       middle and bottom of one lying down; red car; then on the exit: wall,
                       floor, right, top, middle, bottom, red car
        rgb            one colour for each of those classes; sprites if `tile_size` > 1
        layered        wall, exit, red car, cars of length 2, cars of length 3
        multi_layered  wall, exit, red car, then one layer for each of `max_objects` cars

    Reward: `step_reward` (-0.1) on every step and `solve_reward` (10) on solving.
    `progress_reward` (0) adds potential-based shaping: it is paid for each unit by which the red
    car's distance from the exit, plus the taken cells between them, falls, and charged as it rises.

    Ending: terminated when the red car covers the exit; truncated at the time limit.
    """

    game = GAME


class RushHourVectorEnv(GridVectorEnv):
    """Many episodes of `RushHourEnv`."""

    game = GAME
