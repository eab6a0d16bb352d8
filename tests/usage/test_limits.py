"""Each stated limit, in a process that may take only so much memory and processor time."""

import os
import sys

import pytest
from tiny import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

HARNESS = r"""
import gzip, resource, sys, zipfile
import gymnasium as gym, numpy as np
from gym_gridplan import *

def room(side):
    rows = ["#@$." + " " * (side - 5) + "#"] + ["#" + " " * (side - 2) + "#"] * (side - 3)
    return "\n".join(["#" * side, *rows, "#" * side])

exec(sys.argv[1])
held = int(open("/proc/self/status").read().split("VmData:")[1].split()[0]) << 10
resource.setrlimit(resource.RLIMIT_DATA, (held + (400 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
try:
    print(eval(sys.argv[2]))
except ValueError as error:
    print(error)
"""
PACK_BOMB = """
with zipfile.ZipFile("a.npz", "w") as pack:
    pack.writestr("boards.npy", "")
    pack.getinfo("boards.npy").file_size = 1 << 31
"""
HUGE_NETWORK = """
from gym_gridplan.baselines import checkpoints, load_agent, load_heuristic
for name, sizes in ("drc-tetris", {"depth": 64, "channels": 1024}), ("slcsrn-tetris", None):
    tensors, about = checkpoints.load(name)
    if sizes:
        about["agent"]["network_options"] |= sizes
    else:
        about["heuristic"] |= {"hidden": 1024, "iterations": 1000}
    checkpoints.save(name + ".safetensors", tensors, about)
"""
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))

# name: (preparation, expression, what it prints)
CASES = {
    "largest board": ("", "solve(sokoban.parse(room(128))[0]).cost", "1"),
    "side": ("", "sokoban.parse(room(129))", "the limit is 128x128"),
    "run lengths": ("", "sokoban.parse('999(999(999#))\\n#@$.#\\n###')", "past the limit"),
    "jams": ("", "rush_hour.parse('a\\n9999\\n0 2 h 2\\n.')", "the limit is 128x128"),
    "line": ("", "tetris.parse('o' * 2**24)", "line 1: the line is longer"),
    "file": ("open('a.txt', 'w').truncate(1 << 34)", "sokoban.load('a.txt')", "than the limit"),
    "gzip": (
        "open('a.gz', 'wb').write(gzip.compress(bytes(1 << 24)) * 1000)",
        "sokoban.load('a.gz')",
        "than the limit",
    ),
    "pack": (PACK_BOMB, "sokoban.load('a.npz')", "unpacks to more than"),
    "entities": ("", f"sokoban.parse('<!DOCTYPE a [{LAUGHS}]><a>&e10;</a>')", "not expanded"),
    "padded set": (
        "",
        "sokoban.load('train') + sokoban.load('easy-train') + sokoban.parse(room(128))",
        "exceed the limit",
    ),
    "generated set": ("", "tetris.generate(10**9)", "exceed the limit"),
    "solution": ("", "sokoban.from_lurd('9999(9999(udlr))')", "past the limit"),
    "longest solution": ("", "len(sokoban.from_lurd('10000000u'))", "10000000"),
    "environments": ("", "gym.make_vec('GridPlan/Tetris-v0', 2**24 + 1)", "num_envs must be"),
    "observations": ("", "gym.make_vec('GridPlan/Sokoban-v0', 2**24)", "the limit is"),
    "tiles": ("", "gym.make('GridPlan/Tetris-v0', obs_type='rgb', tile_size=129)", "1 to 128"),
    "search": (
        "level = sokoban.generate(1, seed=0, board_size=40, boxes=40)[0]",
        "solve(level, heuristic='blind', memory_limit=300).limit",
        "memory",
    ),
    "search past the machine": (
        "level = sokoban.generate(1, seed=0, board_size=40, boxes=40)[0]",
        "solve(level, heuristic='blind').limit",
        "memory",
    ),
    "agent": (HUGE_NETWORK, "load_agent('drc-tetris.safetensors')", "do not fit"),
    "heuristic": (HUGE_NETWORK, "load_heuristic('slcsrn-tetris.safetensors')", "do not fit"),
}


@pytest.mark.parametrize("name", CASES)
def test_limit(name, tmp_path):
    preparation, expression, expected = CASES[name]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = run(sys.executable, "-c", HARNESS, preparation, expression, cwd=tmp_path, env=env)
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout
