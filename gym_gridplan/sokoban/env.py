from ..env import GridEnv
from ..vector_env import GridVectorEnv
from .game import GAME


class SokobanEnv(GridEnv):
    """Push every box onto a target. Boxes cannot be pulled, so many mistakes are final.

    Actions: 0 up, 1 down, 2 left, 3 right; with `noop=True`, 4 waits. Walking into a box pushes
    it if the cell behind is free. A blocked move changes nothing and costs a step.

    Observation: uint8, (height, width, channels). `crop_border=True` drops the outer ring.
        symbolic       one-hot: wall, floor, box, box on target, player, player on target, target
        rgb            one pixel a cell in the Boxoban papers' colours; sprites if `tile_size` > 1
        layered        wall, targets, player, boxes
        multi_layered  wall, targets, player, then one layer for each of `max_objects` boxes

    Reward: `step_reward` (-0.1) on every step, `progress_reward` (1) for a box put on a target
    and minus that for one taken off, and `solve_reward` (10) for the last box.

    Ending: terminated when every box is on a target; truncated at the time limit.
    """

    game = GAME
    game_options = ("crop_border", "noop")


class SokobanVectorEnv(GridVectorEnv):
    """Many episodes of `SokobanEnv`."""

    game = GAME
    game_options = SokobanEnv.game_options
