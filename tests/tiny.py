"""Runs and agents small enough for tests."""

import subprocess
import sys

import torch

from gym_gridplan.baselines import Agent, train
from gym_gridplan.baselines.agent import AgentSpec
from gym_gridplan.observations import View

COMMAND = [sys.executable, "-m", "gym_gridplan"]
POLICY = {"depth": 1, "repeats": 1, "channels": 8, "num_envs": 8, "unroll": 4, "compile": False}
RUN = {"total_steps": 128, "evaluations": 1, "held_out": 4, "device": "cpu"}
FLAGS = ["--channels=8", "--num-envs=8", "--unroll=4", "--held-out=4", "--device=cpu"]


def tiny_run(out, recipe="tetris-easy", **changes):
    return train(recipe, **{"out": out, **POLICY, **RUN, **changes}, progress=False)


def untrained(network="drc", readout="local", **options):
    torch.manual_seed(0)
    if network == "drc":
        options = {"depth": 2, "repeats": 2, "channels": 8, **options}
    spec = AgentSpec(
        "GridPlan/Sokoban-v0", View((10, 10)), network, {"readout": readout, **options}
    )
    return Agent(spec)


def run(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
