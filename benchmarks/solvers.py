"""Loading and solving public levels, from the folder that GYM_GRIDPLAN_TEST_DATA names.

Fast Downward needs `pip install --no-deps up-fast-downward`.
"""

import csv
import functools
import gzip
import importlib.metadata
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import Rows, in_new_process, report, seconds

from gym_gridplan import Solution, rush_hour, sokoban, solve, solve_all, tetris, to_pddl

DATA = Path(os.environ.get("GYM_GRIDPLAN_TEST_DATA", "public-levels")).resolve()


def table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / name).read_text().splitlines(), delimiter="\t"))


def summary(
    name: str, solutions: list[Solution], known: list[str] | None = None
) -> dict[str, object]:
    pairs = [(s.cost, int(k)) for s, k in zip(solutions, known or (), strict=False) if k.isdigit()]
    return {
        "set": name,
        "solved": f"{sum(s.status != 'limit' for s in solutions)} of {len(solutions)}",
        "equal": f"{sum(ours == theirs for ours, theirs in pairs)} of {len(pairs)}",
        "wrong": sum(ours not in (None, theirs) for ours, theirs in pairs),
        "mean ms": 1000 * float(np.mean([s.seconds for s in solutions])),
        "most s": max(s.seconds for s in solutions),
    }


def unpack_boxoban(folder: str) -> None:
    with tarfile.open(DATA / "boxoban" / "boxoban-levels.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    os.environ["GYM_GRIDPLAN_DATA"] = folder


def loading() -> Rows:
    """each load in a new process; MB is the growth of its peak memory (Linux)"""
    with tempfile.TemporaryDirectory() as folder:
        unpack_boxoban(folder)
        sample = gzip.decompress((DATA / "rush-hour" / "rush-sample.txt.gz").read_bytes())
        Path(folder, "rush.txt").write_bytes(sample * 25)
        sources = {"sokoban": "boxoban/unfiltered/train", "rush_hour": f"{folder}/rush.txt"}
        for game, source in sources.items():
            code = f"""import pathlib, time; from gym_gridplan import {game}
peak = lambda: int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
before, started = peak(), time.perf_counter(); levels = {game}.load({source!r})
print(len(levels), time.perf_counter() - started, (peak() - before) / 1024)"""
            for when in "first", "later":
                row = zip(("levels", "seconds", "MB"), in_new_process(code), strict=True)
                yield {"game": game, "load": when, **dict(row)}


def generating() -> Rows:
    """10x10 with 4 boxes"""
    costs = [solution.cost for solution in solve_all(sokoban.generate(1000, seed=7))]
    speed = 1000 / seconds(lambda: sokoban.generate(1000, seed=7))
    yield {"levels/s": speed, "mean optimum": float(np.mean(costs))}


def boxoban() -> Rows:
    """fewest moves"""
    known = table("boxoban/optimal-moves.tsv")
    with tempfile.TemporaryDirectory() as folder:
        unpack_boxoban(folder)
        for split in "unfiltered/test", "medium/valid", "hard":
            rows = [row for row in known if row["file"].startswith(split)]
            ids = [int(Path(row["file"]).stem) * 1000 + int(row["level"]) for row in rows]
            levels = sokoban.load(f"boxoban/{split}")[ids]
            yield summary(split, solve_all(levels), [row["moves"] for row in rows])


def microban() -> Rows:
    """10 s a level"""
    levels = sokoban.load(DATA / "sokoban" / "Microban_155.xsb")
    known = table("sokoban/microban-optima.tsv")
    for metric in "pushes", "moves":
        by_level = {int(row["level"]): row[metric] for row in known}
        costs = [by_level.get(number, "") for number in range(1, len(levels) + 1)]
        yield summary(metric, solve_all(levels, metric=metric, time_limit=10), costs)


def cars() -> Rows:
    """Rush Hour"""
    known = table("rush-hour/optima.tsv")
    levels = rush_hour.parse("\n".join(row["board"] for row in known))
    for metric, column in ("moves", "steps"), ("slides", "slides"):
        yield summary(metric, solve_all(levels, metric=metric), [row[column] for row in known])


def ipc() -> Rows:
    """IPC 2014 Tetris, 60 s each"""
    opt, sat = (tetris.load(DATA / "tetris" / track) for track in ("opt", "sat"))
    for metric in "ipc", "moves":
        yield summary(f"opt, {metric}", solve_all(opt, metric=metric, time_limit=60))
    yield summary("sat, greedy", solve_all(sat, algorithm="gbfs", time_limit=60))


def fast_downward() -> Rows:
    """astar(blind()) on the IPC's files, within 20 s; `search` leaves its translator out"""
    planner = importlib.metadata.distribution("up-fast-downward").locate_file(
        "up_fast_downward/downward/fast-downward.py"
    )
    folder = DATA / "tetris" / "opt"
    for path in sorted(folder.glob("p*-[46].pddl")):
        command = [sys.executable, str(planner), "--overall-time-limit", "20s"]
        command += [str(folder / "domain.pddl"), str(path), "--search", "astar(blind())"]
        with tempfile.TemporaryDirectory() as scratch:
            started = time.perf_counter()
            log = subprocess.run(command, cwd=scratch, capture_output=True, text=True).stdout
            theirs = time.perf_counter() - started
        if cost := re.search(r"Plan cost: (\d+)", log):
            ours = seconds(lambda path=path: solve(tetris.load(path)[0], metric="ipc"))
            equal = solve(tetris.load(path)[0], metric="ipc").cost == int(cost[1])
            search = float(re.findall(r"Search time: ([\d.e-]+)s", log)[-1])
            yield {"problem": path.stem, "equal": equal, "theirs s": theirs, "search s": search} | {
                "ours ms": ours * 1000,
                "ratio": theirs / ours,
            }


def hff() -> Rows:
    """evaluations a second; both without grounding, and ours with the rest of a search"""
    from pyperplan import grounding
    from pyperplan.heuristics.relaxation import hFFHeuristic
    from pyperplan.pddl.parser import Parser
    from pyperplan.search.searchspace import make_root_node

    for game in rush_hour, sokoban:
        level = max(game.load("test")[:5], key=lambda one: solve(one).expanded)
        parser = Parser(None)
        parser.domInput, parser.probInput = to_pddl(level)
        problem = parser.parse_problem(parser.parse_domain(False), False)
        task = grounding.ground(problem)
        heuristic, node = hFFHeuristic(task), make_root_node(task.initial_state)
        theirs = 1 / seconds(lambda h=heuristic, node=node: h(node))
        search = functools.partial(solve, level, heuristic="hff", node_limit=50_000)
        grounding_seconds = seconds(functools.partial(search, node_limit=0))
        ours = search().evaluated / (seconds(search) - grounding_seconds)
        yield {"game": level.game.name, "ours": ours, "pyperplan": theirs, "ratio": ours / theirs}


def heuristics() -> Rows:
    """greedy search, 30 s each, on problems that the learned heuristics did not train on"""
    from gym_gridplan.analysis import compare_heuristics
    from gym_gridplan.baselines import load_heuristic

    small = tetris.generate(25, seed=11, board_size=4, pieces=(3, 6))
    cars = rush_hour.load(DATA / "rush-hour" / "paper50.txt")
    for levels in cars, small + tetris.load("test")[:25]:
        named = {name: name for name in ("blind", "hmax", "hadd", "hff")}
        report = compare_heuristics(
            levels, named | {"slcsrn": load_heuristic(f"slcsrn-{levels.game.name}")}
        )
        for row in report.results["heuristics"]:
            yield {"game": levels.game.name} | {k: v for k, v in row.items() if "common" not in k}


if __name__ == "__main__":
    report(loading, generating, boxoban, microban, cars, ipc, fast_downward, hff, heuristics)
