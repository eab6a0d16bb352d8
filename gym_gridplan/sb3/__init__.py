"""Stable-Baselines3 support: a native `VecEnv`, and networks that suit small boards."""

from .. import checks

checks.require("stable_baselines3", "sb3_contrib")

from .networks import GridFeatures, GridPolicy, MaskableGridPolicy
from .vec_env import GridVecEnv, make_vec_env

__all__ = ["GridFeatures", "GridPolicy", "GridVecEnv", "MaskableGridPolicy", "make_vec_env"]
