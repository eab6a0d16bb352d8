from ..env import GridEnv
from ..vector_env import GridVectorEnv
from .game import GAME


class TetrisEnv(GridEnv):
    """Move every piece out of the top half. Nothing falls, and no lines clear.

    Squares and Ls move in any direction and never turn. A domino moves like a snake: its head
    goes forwards or sideways, and its tail takes the head's place.

    Actions: `(row * width + col) * 4 + direction` moves the piece on that cell by one cell;
    directions are 0 up, 1 down, 2 left, 3 right. On either cell of a domino, the direction is
    the head's. An illegal move changes nothing and costs a step; `action_masks()` says which.

    Observation: uint8, (height, width, channels).
        symbolic       one-hot: wall; ten classes below the line (floor, square, head facing up,
                       down, left, right, tail, top, corner and foot of an L); the same ten above
        rgb            one colour for each of those classes; sprites if `tile_size` > 1
        layered        wall, cells to clear, domino heads, squares, dominoes, Ls
        multi_layered  wall, cells to clear, domino heads, then one for each of `max_objects` pieces

    Reward: `step_reward` (-0.1) on every step and `solve_reward` (10) on solving.
    `progress_reward` (0) adds potential-based shaping: it is paid for each cell above the line
    that is cleared, and charged for each that is covered.

    Ending: terminated when the cells above the line are clear; truncated at the time limit.
    """

    game = GAME


class TetrisVectorEnv(GridVectorEnv):
    """Many episodes of `TetrisEnv`."""

    game = GAME
