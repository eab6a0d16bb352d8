"""Where and how fast the arithmetic runs: device, precision, processes, compiling and graphs."""

import contextlib
import functools
import gc
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, distributed

from .drc import DRC, tick
from .network import Network


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9]\d?))?", str(name)):
        raise ValueError(f"device must be auto, cpu, cuda or cuda:N, not {name!r}")
    device = torch.device(name)
    if device.type == "cuda":
        index = int(os.environ.get("LOCAL_RANK", 0)) if device.index is None else device.index
        if index >= torch.cuda.device_count():
            raise ValueError(f"there is no CUDA device {index} here")
        torch.cuda.set_device(index)
        return torch.device("cuda", index)
    return device


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    if precision == "auto":
        if device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        precision = "bf16" if native else "fp32"
    return torch.bfloat16 if precision == "bf16" else torch.float32


@contextlib.contextmanager
def process_group(device: torch.device) -> Iterator[None]:
    """Join the other processes, if `torchrun` started several."""
    joins = int(os.environ.get("WORLD_SIZE", 1)) > 1 and not distributed.is_initialized()
    if joins:
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
        distributed.barrier()  # so that none sees the run folder after the first has made it
    yield
    if joins:  # not after an error, when the others may still be waiting for this one
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def world_size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def average_over_processes(tensor: Tensor) -> Tensor:
    if world_size() > 1:
        distributed.all_reduce(tensor)
        tensor /= world_size()
    return tensor


def copy_first_process(model: torch.nn.Module) -> None:
    if world_size() > 1:
        for weight in model.parameters():
            distributed.broadcast(weight.data, 0)


def compile_ticks(network: Network) -> None:
    if isinstance(network, DRC) and _can_compile(network.dense.weight.device):
        network.tick = _compiled_tick()


@functools.cache
def _compiled_tick() -> Any:
    return torch.compile(tick, dynamic=False)


@functools.cache
def _can_compile(device: torch.device) -> bool:
    try:
        torch.compile(lambda x: x.tanh() + 1)(torch.zeros(2, device=device))
    except Exception as error:  # whatever is missing, the eager code computes the same
        print(f"torch.compile is unavailable ({type(error).__name__}); going on", file=sys.stderr)
        return False
    return True


class Graphed:
    """Calls a function that works only on fixed tensors; on CUDA, replays it as a graph."""

    WARM_UP = 3  # real calls, in which lazy set-up happens

    def __init__(self, function: Callable[[], None], enabled: bool) -> None:
        self.function, self.enabled = function, enabled
        self.calls = 0
        self.graph: torch.cuda.CUDAGraph | None = None

    def __call__(self) -> None:
        self.calls += 1
        if not self.enabled:
            self.function()
            return
        if self.calls <= self.WARM_UP:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*capturable=True")
                self.function()
            return
        if self.graph is None:
            gc.collect()  # freeing an old graph in mid-capture would spoil the capture
            self.graph = torch.cuda.CUDAGraph()
            # Its own stream, so that graphs which replay at the same time share no workspace.
            stream = torch.cuda.current_stream()
            with torch.cuda.graph(self.graph, stream=stream, capture_error_mode="thread_local"):
                self.function()
        self.graph.replay()


class Lane:
    """A CUDA stream of one's own. On other devices work is done at once, and this does nothing."""

    def __init__(self, device: torch.device) -> None:
        self.stream = torch.cuda.Stream(device) if device.type == "cuda" else None

    def enter(self) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext() if self.stream is None else torch.cuda.stream(self.stream)

    def finish(self) -> None:
        if self.stream is not None:
            self.stream.synchronize()


def finish_all(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.synchronize(device)
