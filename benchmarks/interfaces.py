"""Every feature through every interface: python benchmarks/interfaces.py [TABLE ...]"""

import functools
import itertools
import sys
import tempfile
from pathlib import Path
from subprocess import DEVNULL, run
from typing import Any

import gymnasium as gym
from peers import vec_env_seconds
from scaling import growth, leaks
from timing import Rows, all_cores, report, seconds, single_step_seconds, step_seconds

from gym_gridplan import LevelSet, rush_hour, sokoban, solve_all, tetris
from gym_gridplan.observations import OBS_TYPES

GAMES = sokoban, rush_hour, tetris
LARGE = {
    sokoban: {"board_size": (20, 30), "boxes": 12},
    rush_hour: {"board_size": 12, "cars": 30, "min_moves": 3},
    tetris: {"board_size": (14, 8), "pieces": 14},
}


@functools.cache
def level_sets() -> list[LevelSet]:
    large = [game.generate(20, seed=0, **LARGE[game]) for game in GAMES]
    return [game.load("train") for game in GAMES] + large


def name(levels: LevelSet) -> dict[str, str]:
    return {"game": levels.game.name, "board": "x".join(map(str, levels.board_size))}


def vector(levels: LevelSet, count: int, **options: Any) -> Any:
    return gym.make_vec(levels.game.env_id, count, levels=levels, **options)


def steps() -> Rows:
    """ns an environment; `budget` is the worst share, from 256 up, of 60 ns plus three copies"""
    for levels, obs_type in itertools.product(level_sets(), OBS_TYPES):
        env = gym.make(levels.game.env_id, levels=levels, obs_type=obs_type)
        row: dict[str, Any] = {**name(levels), "observation": obs_type}
        row["make"], shares = single_step_seconds(env) * 1e9, []
        for count in 1, 16, 256, 4096, 65_536:
            if count * env.observation_space.low.size > 100e6:
                continue
            envs = vector(levels, count, obs_type=obs_type)
            step = step_seconds(envs, steps=122)
            row[str(count)] = step / count * 1e9
            if count >= 256:
                shares.append(step / (count * 60e-9 + 3 * seconds(envs.reset()[0].copy)))
        yield row | {"budget": max(shares)}


def modes() -> Rows:
    """ns an environment, at 256 environments"""
    from gym_gridplan.sb3 import make_vec_env

    for levels in level_sets():
        times = {
            mode: step_seconds(vector(levels, 256, autoreset_mode=mode))
            for mode in ("NextStep", "SameStep", "Disabled")
        }
        envs = vector(levels, 256)
        times["with masks"] = step_seconds(envs, masks=True)
        times["SB3"] = vec_env_seconds(make_vec_env(levels.game.env_id, 256, levels=levels))
        times["reset"], times["get_state"] = seconds(envs.reset), seconds(envs.get_state)
        times["set_state"] = seconds(functools.partial(envs.set_state, envs.get_state()))
        yield name(levels) | {key: value / 256 * 1e9 for key, value in times.items()}


def copies() -> Rows:
    """ns an environment for RGB Sokoban, with and without copy=False"""
    for count, tile_size in (256, 1), (65_536, 1), (256, 8), (4096, 8):
        options = {"obs_type": "rgb", "tile_size": tile_size}
        fresh, shared = (
            step_seconds(vector(level_sets()[0], count, copy=copy, **options), steps=122) / count
            for copy in (True, False)
        )
        row = {"environments": count, "tile": tile_size, "fresh": fresh * 1e9}
        yield row | {"shared": shared * 1e9, "ratio": fresh / shared}


def workers() -> Rows:
    """ns an environment with one worker, and the gain from one on each core"""
    for levels, count in itertools.product(level_sets()[:3], (4096, 16_384, 65_536)):
        with all_cores():
            one, many = (
                step_seconds(vector(levels, count, workers=n), steps=122) for n in (1, None)
            )
        yield name(levels) | {"environments": count, "one": one / count * 1e9, "gain": one / many}


def single() -> Rows:
    """µs a call on one environment"""
    for levels in level_sets():
        make = functools.partial(gym.make, levels.game.env_id, levels=levels)
        env, text, picture = (make(render_mode=m).unwrapped for m in (None, "ansi", "rgb_array"))
        for one in env, text, picture:
            one.reset(seed=0)
        calls = {
            "make": make,
            "reset": env.reset,
            "seeded reset": functools.partial(env.reset, seed=1),
        }
        calls |= {"masks": env.action_masks, "get_state": env.get_state}
        calls |= {"set_state": functools.partial(env.set_state, env.get_state())}
        calls |= {"text": text.render, "picture": picture.render}
        yield name(levels) | {key: seconds(call) * 1e6 for key, call in calls.items()}


def levels() -> Rows:
    """µs a level, on one core; searches on large boards are greedy, and stop at 20,000 nodes"""
    for index, whole in enumerate(level_sets()):
        game, some, is_large = whole.game.module, whole[:200], index >= len(GAMES)
        options = {"seed": 1} | (LARGE[game] if is_large else {})
        search = {"algorithm": "gbfs", "node_limit": 20_000} if is_large else {}
        with tempfile.TemporaryDirectory() as folder:
            calls = {}
            for kind in "txt", "npz":
                calls[f"save {kind}"] = functools.partial(some.save, Path(folder, f"a.{kind}"))
                calls[f"load {kind}"] = functools.partial(game.load, Path(folder, f"a.{kind}"))
            calls["generate"] = functools.partial(game.generate, len(some), **options)
            calls["solve"] = functools.partial(solve_all, some, **search)
            yield name(whole) | {
                k: seconds(c, rounds=1) / len(some) * 1e6 for k, c in calls.items()
            }


def evaluating() -> Rows:
    """bundled agents on 100 levels"""
    from gym_gridplan.baselines import evaluate, load_agent

    for agent_name in "drc33-sokoban", "drc-rush-hour", "drc-tetris":
        agent = load_agent(agent_name)
        call = functools.partial(evaluate, agent, agent.load_levels()[:100])
        yield {"agent": agent_name, "steps/s": 100 * call().mean_length / seconds(call, rounds=1)}


def command_line() -> Rows:
    """seconds from start to end"""
    for line in (
        "--help",
        "train speedrun --help",
        "solve sokoban test --first 1",
        "evaluate drc-tetris --first 1",
    ):
        command = [sys.executable, "-m", "gym_gridplan", *line.split()]
        call = functools.partial(run, command, check=True, stdout=DEVNULL, stderr=DEVNULL)
        yield {"command": line, "seconds": seconds(call, rounds=2)}


if __name__ == "__main__":
    report(steps, modes, copies, workers, single, levels, evaluating, command_line, growth, leaks)
