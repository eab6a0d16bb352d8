"""Bush et al.'s two concepts: what the rest of an episode will do on each square."""

import numpy as np
from numpy.typing import NDArray

from .._core.game import PART
from .._core.sokoban import BOX, PLAYER
from ..baselines.episodes import Episode
from ..baselines.foresight import next_directions
from ..game import Bytes

CONCEPTS = ("agent_approach", "box_push")
CLASSES = ("never", "up", "down", "left", "right")
NEVER = 0


def occupants(boards: Bytes) -> NDArray[np.bool_]:
    """(boards, 2, height, width): where the player is and where boxes are, less the outer wall."""
    parts = boards[:, 1:-1, 1:-1] & PART
    return np.stack([parts == PLAYER, parts == BOX], 1)


def concept_labels(episode: Episode) -> Bytes:
    """(steps, concepts, height, width) of classes, on the board less its outer wall.

    Agent Approach is the direction in which the player next moves onto a square, and Box Push
    that in which a box is next pushed off it, at this step or later.
    """
    present = occupants(episode.positions().boards)
    entered, left = present[1:] & ~present[:-1], present[:-1] & ~present[1:]
    return next_directions(np.stack([entered[:, 0], left[:, 1]], 1), episode.actions.tolist())
