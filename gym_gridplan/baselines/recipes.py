"""Named training configurations."""

import json
from dataclasses import replace
from typing import Any

from .. import checks
from .config import Imitation, Impala, Ranking, Training

# Garriga-Alonso et al., as they ran it. Clipping is always active, and the clipped gradient is
# near Adam's epsilon, so change those two together.
_PAPER = Impala(
    env="GridPlan/Boxoban-v0",
    obs_type="rgb",
    readout="flatten",
    total_steps=2_002_944_000,
    num_envs=256,
    unroll=20,
    minibatches=8,
    lag=1,
    min_episode_steps=30,
    step_reward=-0.1,
    solve_reward=10.0,
    trace_decay=0.5,
    logit_penalty=1.5625e-6,
    head_penalty=1.5625e-8,
    learning_rate=4e-4,
    muon_rate=0.0,
    adam_epsilon=1.5625e-7,
    max_grad_norm=2.5e-4,
    anneal_from=0.0,
    evaluations=200,
    compile=True,
)
# Ours. Bush's cell, short episodes and a short horizon all make the first hour count for more.
_EASY = Impala(
    network="drc-bush",
    depth=2,
    repeats=1,
    use_masks=True,
    unroll=8,
    min_episode_steps=12,
    max_episode_steps=24,
    discount=0.92,
    entropy_weight=0.02,
    learning_rate=3e-3,
    muon_rate=0.02,
    evaluations=5,
)
_PIECES = replace(
    _EASY,
    depth=3,
    progress_reward=0.1,
    min_episode_steps=20,
    max_episode_steps=50,
    discount=0.95,
    evaluations=10,
)
_SOKOBAN = Impala(
    env="GridPlan/Boxoban-v0",
    network="drc-bush",
    trim_border=True,
    use_masks=True,
    min_episode_steps=20,
    max_episode_steps=60,
    discount=0.95,
    entropy_weight=0.03,
    compile=True,
)
_SLCSRN_PAPER = Ranking(
    obs_type="layered",
    unfolded=False,
    iterations=10,
    hidden=30,
    groups=3,
    group_size=40,
    muon_rate=0.0,
    total_steps=240_000,
)

_RECIPES: dict[str, Training] = {
    "sokoban-easy": replace(
        _EASY,
        env="GridPlan/Sokoban-Easy-v0",
        trim_border=True,
        symmetries=True,
        entropy_weight=0.05,
        total_steps=370_000,
    ),
    "rush-hour-easy": replace(
        _EASY, env="GridPlan/RushHour-Easy-v0", progress_reward=0.1, total_steps=160_000
    ),
    "tetris-easy": replace(
        _EASY, env="GridPlan/Tetris-Easy-v0", progress_reward=0.1, total_steps=100_000
    ),
    "sokoban": replace(_SOKOBAN, curriculum=True, promote_at=0.6, total_steps=10_000_000),
    "rush-hour": replace(
        _PIECES, env="GridPlan/RushHour-v0", curriculum=True, symmetries=True, total_steps=5_000_000
    ),
    "tetris": replace(_PIECES, env="GridPlan/Tetris-v0", total_steps=300_000),
    "speedrun": replace(_SOKOBAN, num_envs=1024, minibatches=4, lag=1, total_steps=20_000_000),
    "paper-drc33": _PAPER,
    "paper-drc11": replace(_PAPER, depth=1, repeats=1),
    "paper-resnet": replace(_PAPER, network="resnet"),
    "bush-drc33": replace(
        _PAPER,
        network="drc-bush",
        obs_type="symbolic",
        crop_border=True,
        noop=True,
        step_reward=-0.01,
        min_episode_steps=115,
        trace_decay=0.97,
        adam_epsilon=1e-4,
        max_grad_norm=40.0,
        total_steps=250_000_000,
    ),
    "sokoban-imitation": Imitation(
        env="GridPlan/Boxoban-v0",
        trim_border=True,
        unroll=8,
        noise=0.03,
        anneal_from=0.4,
        total_steps=5_000_000,
        compile=True,
    ),
    "rush-hour-imitation": Imitation(
        env="GridPlan/RushHour-v0",
        use_masks=True,
        symmetries=True,
        noise=0.15,
        explore_limit=20_000,
        network="drc-bush",
        repeats=1,
        muon_rate=0.015,
        unroll=6,
        total_steps=700_000,
    ),
    "tetris-imitation": Imitation(
        env="GridPlan/Tetris-v0",
        depth=2,
        repeats=2,
        use_masks=True,
        noise=0.1,
        unroll=6,
        total_steps=500_000,
    ),
    "slcsrn-rush-hour": Ranking(
        env="GridPlan/RushHour-v0", symmetries=True, group_size=12, total_steps=400_000
    ),
    "slcsrn-tetris": Ranking(
        env="GridPlan/Tetris-v0", hidden=32, explore_limit=2000, total_steps=150_000
    ),
    "slcsrn-paper-rush-hour": replace(
        _SLCSRN_PAPER,
        env="GridPlan/RushHour-v0",
        iterations=20,
        generate=json.dumps(
            [
                {"count": count, "board_size": size, "cars": [2, most], "min_moves": 1}
                for count, size, most in [(20, 3, 3), (80, [3, 4], 4), (80, [4, 3], 4), (800, 4, 7)]
            ]
        ),
    ),
    "slcsrn-paper-tetris": replace(
        _SLCSRN_PAPER,
        env="GridPlan/Tetris-v0",
        obs_type="multi_layered",
        generate=json.dumps(
            [
                {"count": 5, "board_size": 2, "pieces": [1, 2]},
                {"count": 50, "board_size": [4, 2], "pieces": [1, 4]},
            ]
        ),
    ),
}
RECIPES = {name: replace(config, recipe=name) for name, config in _RECIPES.items()}


def recipe(name: str, **changes: Any) -> Training:
    """A named configuration with some fields changed."""
    checks.one_of("recipe", name, RECIPES)
    return replace(RECIPES[name], **changes)
