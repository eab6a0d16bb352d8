"""How time and memory grow with a job. These are tables of interfaces.py, and need Linux."""

from timing import Rows, in_new_process

_PRELUDE = """
import os, pathlib, tempfile, time
import gymnasium as gym, numpy as np
from gym_gridplan import *

def megabytes(field):
    return int(pathlib.Path("/proc/self/status").read_text().split(field)[1].split()[0]) / 1024

def steps(envs, count):
    actions = np.random.default_rng(0).integers(4, size=(10, envs.num_envs))
    envs.reset(seed=0)
    for step in range(count):
        envs.step(actions[step % 10])

def some(game, count):
    return game.load("train")[np.arange(count) % 10_000]

folder = tempfile.TemporaryDirectory()
os.environ["GYM_GRIDPLAN_DATA"] = folder.name
path = pathlib.Path(folder.name, "levels.txt")
"""
_MEASURE = """
n = {count}
{preparation}
pathlib.Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
before, started = megabytes("VmRSS:"), time.process_time()
{job}
print(time.process_time() - started, megabytes("VmHWM:") - before)
"""
_SOKOBAN = "gym.make_vec('GridPlan/Sokoban-v0', {})"
_AGENTS = "from gym_gridplan.baselines import evaluate, train"

# name: (the smaller n, preparation, job)
_JOBS = {
    "environments": (20_000, "", f"steps({_SOKOBAN.format('n')}, 122)"),
    "steps": (10_000, f"envs = {_SOKOBAN.format(256)}", "steps(envs, n)"),
    **{
        f"{game} text": (5000, f"some({game}, n).save(path)", f"{game}.load(path)")
        for game in ("sokoban", "rush_hour", "tetris")
    },
    "saved levels": (5000, "levels = some(rush_hour, n)", "levels.save(path)"),
    "generated levels": (1000, "", "sokoban.generate(n, seed=0)"),
    "solved levels": (500, "levels = some(sokoban, n)", "solve_all(levels)"),
    "evaluated levels": (1000, _AGENTS, "evaluate('drc-tetris', some(tetris, n))"),
    "training steps": (3000, _AGENTS, "train('tetris-easy', total_steps=n, out=path, held_out=0)"),
}


def growth() -> Rows:
    """processor seconds and added peak MB, for a job and for one of ten times its size"""
    for name, (count, preparation, job) in _JOBS.items():
        (seconds, memory), (more_seconds, more_memory) = (
            in_new_process(_PRELUDE + _MEASURE.format(count=n, preparation=preparation, job=job))
            for n in (count, 10 * count)
        )
        row = {"job": name, "n": count, "seconds": seconds, "tenfold": more_seconds / seconds}
        yield row | {"MB": memory, "MB at tenfold": more_memory}


def leaks() -> Rows:
    """peak memory in MB over a billion same-step steps"""
    peaks = in_new_process(f"""{_PRELUDE}
envs = gym.make_vec("GridPlan/Sokoban-Easy-v0", 1000, obs_type="rgb", autoreset_mode="SameStep")
for _ in range(1000):
    steps(envs, 1000)
    print(megabytes("VmHWM:"))
""")
    for millions in 10, 100, 1000:
        yield {"million steps": millions, "MB": peaks[millions - 1]}
