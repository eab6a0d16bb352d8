"""Rush Hour as the shared code sees it."""

import numpy as np

from .._core.game import FLOOR, MARK, PART
from .._core.rush_hour import (
    CAR_ACROSS,
    CAR_DOWN,
    RED_CAR,
    RED_TRUCK,
    TRUCK_ACROSS,
    TRUCK_DOWN,
    Blockers,
    RushHour,
)
from ..game import CODES, Bytes, Game, Metric
from ..levels import Level, LevelSet
from ..pieces import plan_to_text, strips_actions
from ..sources import Source
from ..strips import Task, fact
from . import car_lists, fogleman, grids
from .appearance import APPEARANCE

_PART_NAMES = {
    FLOOR: "clear",
    CAR_ACROSS: "car-across",
    TRUCK_ACROSS: "truck-across",
    CAR_DOWN: "car-down",
    TRUCK_DOWN: "truck-down",
    RED_CAR: "red",
    RED_TRUCK: "red",
}
_END_FOR_END = {CAR_DOWN: CAR_DOWN + 1, TRUCK_DOWN: TRUCK_DOWN + 2}
_SWAP = _END_FOR_END | {bottom: top for top, bottom in _END_FOR_END.items()}
_UPSIDE_DOWN = np.array(
    [code & MARK | _SWAP.get(code & PART, code & PART) for code in range(CODES)], np.uint8
)


def _read(source: Source) -> list[LevelSet]:
    levels = fogleman.read(source) or car_lists.read(source)
    return grids.read(source) if levels is None else levels


def _to_task(level: Level, metric: Metric) -> Task:
    red = RED_CAR if RED_CAR in level.board & PART else RED_TRUCK
    parked = int(np.argmax(level.board & MARK)) + 1 - len(RushHour.shapes[red].cells)
    return Task(strips_actions(level, metric, RushHour.shapes), [fact(parked, red)], _PART_NAMES)


def _flip(boards: Bytes) -> Bytes:
    return _UPSIDE_DOWN[boards[..., ::-1, :]]


GAME = Game(
    name="rush-hour",
    env_id="GridPlan/RushHour-v0",
    rules_class=RushHour,
    actor_codes=(),
    max_objects=16,
    progress_reward=0.0,
    appearance=APPEARANCE,
    metrics={"moves": Metric(), "slides": Metric(slides=True)},
    heuristics={"blockers": lambda level, metric: Blockers(metric.space(level))},
    strips=_to_task,
    read=_read,
    suffixes=(".txt", ".csv"),
    to_text=grids.to_text,
    writers={},
    plan_to_text=plan_to_text,
    curriculum=[
        {"cars": (2, 4), "min_moves": 2},
        {"cars": (4, 8), "min_moves": 4},
        {"cars": (7, 11), "min_moves": 6},
    ],
    symmetries=[np.asarray, _flip],
    corridor=lambda n: f"{'x' * (n + 2)}\nAA{'.' * n}\n{'x' * (n + 2)}",
    datasets=fogleman.DATASETS,
)
