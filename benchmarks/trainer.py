"""The trainer beside plain PyTorch, on the best device here. With a GPU, the CUDA tests run first.

python benchmarks/trainer.py [TABLE ...] takes under 8 minutes.
"""

import functools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import torch
from timing import Rows, report, seconds

from gym_gridplan.baselines import RECIPES, devices
from gym_gridplan.baselines.config import Impala
from gym_gridplan.baselines.impala import ImpalaLearner

TESTS = Path(__file__).parents[1] / "tests"
DEVICE = devices.choose_device("auto")
ON_GPU = DEVICE.type == "cuda"
NAMES = ["paper-drc33", "sokoban-easy", *["paper-drc11", "paper-resnet", "speedrun"] * ON_GPU]


def warmed_up(name: str, plain: bool = False) -> ImpalaLearner:
    """On bundled levels; a CPU takes one minibatch of the recipe, which costs the same a step."""
    config = RECIPES[name]
    assert isinstance(config, Impala)
    config = replace(config, levels="easy-train" if "easy" in name else "train", curriculum=False)
    if not ON_GPU:
        config = replace(config, num_envs=config.num_envs // config.minibatches, minibatches=1)
    if plain:
        config = replace(config, compile=False, cuda_graphs=False, precision="fp32")
    learner = ImpalaLearner(config, DEVICE)
    if plain and config.network != "resnet":
        sys.path.insert(0, str(TESTS))
        from plain_drc import plain_features

        for network in learner.network, learner.actor.network:
            network.features = functools.partial(plain_features, network)
    learner.start(0)
    for _ in range(5 if ON_GPU and not plain else 1):  # compiling, and capturing graphs
        learner.iterate()
    return learner


def cuda_tests() -> Rows:
    """pytest's exit status"""
    if ON_GPU:
        command = [sys.executable, "-m", "pytest", "-q", str(TESTS / "learning" / "test_cuda.py")]
        yield {"status": subprocess.run(command, timeout=150).returncode}


def speed() -> Rows:
    """steps a second, acting and learning"""
    for name in NAMES:
        ours, plain = (
            learner.steps_per_iteration / seconds(learner.iterate, budget=2, rounds=2)
            for learner in (warmed_up(name, plain) for plain in (False, True))
        )
        precision = devices.choose_dtype("auto", DEVICE)
        yield {
            "recipe": name,
            "type": precision,
            "ours": ours,
            "plain": plain,
            "ratio": ours / plain,
        }


def profile() -> Rows:
    """one iteration of paper-drc33"""
    learner = warmed_up("paper-drc33")
    with torch.profiler.profile() as profiler:
        learner.iterate()
    spent = "self_device_time_total" if ON_GPU else "self_cpu_time_total"
    for event in sorted(profiler.key_averages(), key=lambda e: -getattr(e, spent))[:15]:
        yield {"operation": event.key[:70], "calls": event.count, "ms": getattr(event, spent) / 1e3}


if __name__ == "__main__":
    report(cuda_tests, speed, profile, one_core=False)
