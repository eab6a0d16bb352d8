"""Spreads work that releases the GIL over the cores, with a pool that ends with the call."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from . import checks

Result = TypeVar("Result")
Stopped = Callable[[], bool]


def worker_count(workers: int | None) -> int:
    if workers is not None:
        return checks.integer("workers", workers, 1, 1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def progress_bar(total: int, show: bool | None, unit: str, **options: Any) -> Any:
    """On standard error. `show=None` means on a terminal, once the work has taken a second."""
    from tqdm import tqdm

    disable = None if show is None else not show
    options["mininterval"] = 0.1 if sys.stderr.isatty() else 30  # a log file keeps every update
    return tqdm(total=total, unit=unit, disable=disable, delay=float(show is None), **options)


def map_parts(work: Callable[[int, int], Result], count: int, parts: int) -> list[Result]:
    """`work(first, stop)` for equal parts of a range, all at once. Ctrl-C lets each part finish."""
    edges = [count * part // parts for part in range(parts + 1)]
    with ThreadPoolExecutor(parts - 1) as pool:
        others = pool.map(work, edges[1:-1], edges[2:])
        return [work(edges[0], edges[1]), *others]


def map_indices(
    work: Callable[[int, Stopped], Result],
    count: int,
    workers: int,
    advance: Callable[[], Any] = lambda: None,
) -> list[Result]:
    """`work(index, stopped)` for each index, in order. An error or Ctrl-C sets `stopped()`."""
    results: list[Any] = [None] * count
    indices = iter(range(count))
    stop, lock = threading.Event(), threading.Lock()

    def drain() -> None:
        try:
            while not stop.is_set():
                with lock:
                    index = next(indices, None)
                if index is None:
                    return
                results[index] = work(index, stop.is_set)
                with lock:
                    advance()
        except BaseException:
            stop.set()
            raise

    if min(workers, count) <= 1:
        drain()
        return results
    with ThreadPoolExecutor(min(workers, count)) as pool:
        try:
            futures = [pool.submit(drain) for _ in range(min(workers, count))]
            while wait(futures, timeout=0.1).not_done:  # on Windows, Ctrl-C ends no untimed wait
                pass
        finally:
            stop.set()
    for future in futures:
        future.result()
    return results
