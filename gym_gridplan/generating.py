"""What all generators share: seeding, distinct levels, bounded effort and progress."""

from collections.abc import Callable, Sequence

import numpy as np

from . import checks
from .game import Bytes, Game
from .levels import Level, LevelSet, check_total
from .parallel import map_indices, progress_bar, worker_count
from .solving import solve

_ROUND = 256  # the most attempts handed to the workers at once


def generate_levels(
    game: Game,
    attempt: Callable[[int], Bytes | None],
    count: int,
    board_size: Sequence[int],
    seed: int | None,
    patience: int,
    workers: int | None,
    progress: bool | None,
) -> LevelSet:
    """Collect distinct boards from `attempt(seed)`, which may fail `patience` times in a row."""
    count = checks.integer("count", count, 1)
    check_total(count, *board_size)
    seeds = np.random.default_rng(None if seed is None else checks.integer("seed", seed))
    workers = worker_count(workers)
    found: dict[bytes, None] = {}
    failures = 0
    with progress_bar(count, progress, "level") as bar:
        while len(found) < count:
            size = min(_ROUND, max(workers, count - len(found)))
            drawn = seeds.integers(2**63, size=size).tolist()
            for board in map_indices(lambda i, _: attempt(drawn[i]), size, workers):  # noqa: B023
                failures += 1
                if len(found) < count and board is not None and board.tobytes() not in found:
                    found[board.tobytes()] = None
                    failures = 0
                    bar.update()
                if failures >= patience and len(found) < count:
                    raise ValueError(
                        f"found {len(found)} of {count} levels, then none in {patience} attempts: "
                        "these options allow too few distinct levels, or none"
                    )
    boards = np.frombuffer(b"".join(found), np.uint8).reshape(count, *board_size)
    return LevelSet(game, boards)


def move_range(min_moves: int | None, max_moves: int | None) -> range:
    least = 1 if min_moves is None else checks.integer("min_moves", min_moves, 0, 10**6)
    most = 10**6 if max_moves is None else checks.integer("max_moves", max_moves, max(1, least))
    return range(max(1, least), most + 1)


def has_optimum_in(level: Level, moves: range, node_limit: int) -> bool:
    """A node limit, unlike a time limit, gives the same levels on every machine."""
    cost = solve(level, node_limit=node_limit).cost
    return cost is not None and cost in moves
