"""The one training loop: schedule, logs, evaluation, checkpoints, stopping and resuming."""

import contextlib
import math
import signal
import threading
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .. import checks
from ..parallel import progress_bar
from . import checkpoints, devices, runs
from .config import Imitation, Impala, Ranking, Training
from .imitation import ImitationLearner
from .impala import ImpalaLearner
from .learner import Learner
from .ranking import RankingLearner
from .recipes import RECIPES, recipe

LEARNERS: dict[type[Training], Any] = {
    Impala: ImpalaLearner,
    Imitation: ImitationLearner,
    Ranking: RankingLearner,
}
_SHOWN = ("loss", "success", "accuracy", "eval_success")
_STEPS_A_ROW = 5000
_MOST_ROWS = 10_000
_ITERATIONS_A_COPY = 100


@dataclass(frozen=True)
class Result:
    folder: Path
    steps: int
    stopped_by: str | None  # "time" or "signal", if the run is unfinished
    metrics: dict[str, float]  # the latest of each column of the log
    wrote_files: bool  # under torchrun, only the first process does


def train(config: Training | str, *, progress: bool | None = None, **changes: Any) -> Result:
    """Train a configuration, or a recipe by name with some of its fields changed."""
    checks.require("tensorboard")
    config = _settle(config, changes)
    device = devices.choose_device(config.device)
    folder = Path(config.out or "") if config.resume else runs.new_folder(config)
    with devices.process_group(device), _plain_memory_errors():
        torch.manual_seed(config.seed)
        run = _Run(config, LEARNERS[type(config)](config, device), folder)
        with _deferred_signals() as signalled:
            return run.to_end(signalled, progress)


def _settle(given: Training | str, changes: dict[str, Any]) -> Training:
    """What was asked for, over the resumed run's or the initial network's, over the recipe's."""
    if isinstance(given, str):
        given = recipe(given)
    defaults = vars(RECIPES.get(given.recipe) or type(given)())
    changes = {k: v for k, v in vars(given).items() if v != defaults.get(k)} | changes
    if (out := changes.get("out")) is not None:
        changes["out"] = Path(out).expanduser()
    config = replace(given, **changes)
    if config.resume:
        return runs.resumed_settings(config, changes)
    if config.init is not None:
        inherited = LEARNERS[type(config)].settings_of(config.init)
        return replace(config, **inherited | changes)
    return config


class _Run:
    def __init__(self, config: Training, learner: Learner, folder: Path) -> None:
        self.config, self.learner, self.folder = config, learner, folder
        self.is_writer = devices.rank() == 0
        self.step, self.earlier_seconds = 0, 0.0
        self.levels_checksum = zlib.crc32(learner.levels.boards.data)
        self.row: dict[str, float] = {}
        self.pending: list[dict[str, float]] = []
        if config.resume:
            self.restore()
        elif config.init is not None:
            checkpoints.restore(learner.model, checkpoints.load(config.init)[0], config.init)
        devices.copy_first_process(learner.model)
        seed = int(
            np.random.SeedSequence([config.seed, devices.rank(), self.step]).generate_state(1)[0]
        )
        torch.manual_seed(seed)
        learner.start(seed)
        self.started = self.saved_at = self.logged_at = time.monotonic()

    def restore(self) -> None:
        tensors, description = checkpoints.load(self.folder)
        if self.config.levels and description.get("levels") not in (None, self.levels_checksum):
            raise ValueError(f"the levels in {self.config.levels} have changed since the run began")
        checkpoints.restore(self.learner.model, tensors, self.folder)
        self.learner.optimiser.restore(tensors)
        self.learner.counters.update(description["counters"])
        self.step, self.earlier_seconds = description["step"], description["seconds"]

    def to_end(self, signalled: threading.Event, progress: bool | None) -> Result:
        config, learner = self.config, self.learner
        stride = learner.steps_per_iteration * devices.world_size()
        row_every = max(_STEPS_A_ROW, config.total_steps // _MOST_ROWS)
        evaluate_every = math.ceil(config.total_steps / config.evaluations)
        stopped_by = None
        with contextlib.ExitStack() as stack:
            if self.is_writer:
                stack.enter_context(runs.locked(self.folder))
                runs.save_settings(self.folder, config)
                self.log = stack.enter_context(contextlib.closing(runs.Log(self.folder, self.step)))
                self.save()
            show = progress if self.is_writer else False
            bar = stack.enter_context(
                progress_bar(config.total_steps, show, "step", initial=self.step, unit_scale=True)
            )
            while self.step < config.total_steps and not stopped_by:
                rate = learner.optimiser.schedule(self.step / config.total_steps)
                self.pending.append({**learner.iterate(), "learning_rate": rate})
                self.step += stride
                stopped_by = self.reason_to_stop(signalled)
                bar.update(min(stride, config.total_steps - bar.n))
                if self.step // stride % _ITERATIONS_A_COPY == 0:
                    devices.copy_first_process(learner.model)  # unlike machines round differently
                if not self.is_writer:
                    self.pending.clear()
                    continue
                is_last = self.step >= config.total_steps
                evaluates = is_last or self.step % evaluate_every < stride
                is_due = time.monotonic() - self.saved_at >= config.checkpoint_seconds
                if evaluates or stopped_by or is_due or self.step % row_every < stride:
                    self.write_row(evaluates, stride)
                    bar.set_postfix({name: self.row[name] for name in _SHOWN if name in self.row})
                    if evaluates or stopped_by or is_due:
                        self.save()
        stopped_by = None if self.step >= config.total_steps else stopped_by
        return Result(self.folder, self.step, stopped_by, self.row, self.is_writer)

    def reason_to_stop(self, signalled: threading.Event) -> str | None:
        """All processes reach the same verdict, or one would wait for the others for ever."""
        minutes, limit = (time.monotonic() - self.started) / 60, self.config.max_minutes
        norm = self.learner.optimiser.gradient_norm.item()
        flags = [signalled.is_set(), limit is not None and minutes >= limit]
        flags.append(not math.isfinite(self.pending[-1]["loss"] + norm))
        votes = torch.tensor(flags, dtype=torch.float32, device=self.learner.device)
        by_signal, by_time, diverged = devices.average_over_processes(votes).tolist()
        if diverged:
            raise self.divergence()
        return "signal" if by_signal else "time" if by_time else None

    def divergence(self) -> FloatingPointError:
        return FloatingPointError(
            f"the loss or the weights are not finite at step {self.step:,}; the last good "
            f"weights are in {self.folder / checkpoints.LATEST}. Try a lower learning rate."
        )

    def seconds(self) -> float:
        return self.earlier_seconds + time.monotonic() - self.started

    def write_row(self, evaluates: bool, stride: int) -> None:
        if not all(weight.isfinite().all() for weight in self.learner.model.parameters()):
            raise self.divergence()
        row = {name: float(np.mean([it[name] for it in self.pending])) for name in self.pending[0]}
        speed = len(self.pending) * stride / (time.monotonic() - self.logged_at)
        row |= self.learner.episode_statistics() | self.learner.counters
        if evaluates:
            path = self.folder / runs.SNAPSHOTS / f"step-{self.step:010d}.safetensors"
            description = {**self.learner.description(), "step": self.step}
            checkpoints.save_model(path, self.learner.model, description)
            if len(self.learner.eval_levels):
                row |= self.learner.evaluate()
        row = {"step": self.step, "seconds": self.seconds(), "steps_per_second": speed, **row}
        self.log.write(row)
        self.row |= row
        self.pending.clear()
        self.logged_at = time.monotonic()

    def save(self) -> None:
        learner = self.learner
        tensors = checkpoints.model_tensors(learner.model) | learner.optimiser.tensors()
        clock = {"step": self.step, "seconds": self.seconds(), "counters": learner.counters}
        description = learner.description() | clock | {"levels": self.levels_checksum}
        checkpoints.save(self.folder / checkpoints.LATEST, tensors, description)
        self.saved_at = time.monotonic()


@contextlib.contextmanager
def _plain_memory_errors() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise MemoryError("the device is out of memory; try fewer environments") from error


@contextlib.contextmanager
def _deferred_signals() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM set the event, so that the run saves first. A second Ctrl-C ends it."""
    signalled = threading.Event()

    def defer(number: int, frame: Any) -> None:
        if signalled.is_set() and number == signal.SIGINT and devices.world_size() == 1:
            raise KeyboardInterrupt
        signalled.set()

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGINT, signal.SIGTERM] if is_main else []
    before = [signal.signal(number, defer) for number in numbers]
    try:
        yield signalled
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
