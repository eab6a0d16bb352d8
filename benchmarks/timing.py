"""What the benchmarks share."""

import contextlib
import itertools
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from gym_gridplan.cli.console import print_table

Rows = Iterator[dict[str, Any]]

_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


@contextlib.contextmanager
def on_cores(cores: set[int]) -> Iterator[None]:
    """Only Linux can pin a process; elsewhere this does nothing."""
    if not _CORES:
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def all_cores() -> contextlib.AbstractContextManager[None]:
    return on_cores(_CORES)


def seconds(call: Callable[[], Any], budget: float = 0.05, rounds: int = 3) -> float:
    """The mean time of a call, in the best of a few rounds."""
    calls, times = 1, []
    while len(times) < rounds:
        started = time.perf_counter()
        for _ in range(calls):
            call()
        spent = time.perf_counter() - started
        if spent < budget / 2 and not times:
            calls *= 2
        else:
            times.append(spent / calls)
    return min(times)


def in_new_process(code: str) -> list[float]:
    """The numbers that a program prints."""
    done = subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE)
    return [float(word) for word in done.stdout.split()]


def step_seconds(envs: Any, masks: bool = False, steps: int = 240) -> float:
    """A vector step, resets included. Legal actions are drawn first, and then replayed."""
    rng, actions = np.random.default_rng(0), []
    resets_by_hand = envs.metadata["autoreset_mode"].value == "Disabled"

    def step(batch: Any) -> None:
        _, _, solved, cut, _ = envs.step(batch)
        if resets_by_hand and (ended := solved | cut).any():
            envs.reset(options={"reset_mask": ended})

    envs.reset(seed=0)
    start = envs.get_state()
    for _ in range(steps):
        rows, legal = envs.action_masks().nonzero()
        counts = np.bincount(rows)
        actions.append(legal[counts.cumsum() - 1 - rng.integers(counts)])
        step(actions[-1])
    best = float("inf")
    for _ in range(max(1, min(5, 10_000 // envs.num_envs))):
        envs.set_state(start)
        started = time.perf_counter()
        for batch in actions:
            if masks:
                envs.action_masks()
            step(batch)
        best = min(best, time.perf_counter() - started)
    return best / steps


def single_step_seconds(env: Any) -> float:
    """A step with random actions, resets included."""
    env.reset(seed=0)
    actions = itertools.cycle(
        np.random.default_rng(0).integers(env.action_space.n, size=9973).tolist()
    )

    def steps() -> None:
        for action in itertools.islice(actions, 1200):
            _, _, solved, cut, _ = env.step(action)
            if solved or cut:
                env.reset()

    return seconds(steps, rounds=5) / 1200


def report(*tables: Callable[[], Iterable[dict[str, Any]]], one_core: bool = True) -> None:
    """Print the tables that the command line names, or all."""
    cores = {max(_CORES, default=0)} if one_core else _CORES
    for table in tables:
        if table.__name__ in (sys.argv[1:] or [table.__name__]):
            print(f"\n{table.__name__}: {table.__doc__}", flush=True)
            try:
                with on_cores(cores):
                    print_table(list(table()))
            except (ImportError, FileNotFoundError) as error:
                print(f"skipped: {error}")
