"""Same-size convolutions of small boards, shaped (batch, height, width, channels).

On a CPU in float32, multiplications are the cost, and Winograd's algorithm (Lavin and Gray, 2016)
saves over half of them: tiles and kernels are taken to a basis in which convolving is one matrix
product for each basis point. A board is so small that each change of basis is one product too.
"""

import functools
import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

_POINTS = (0, 1, -1, 2, -2, 0.5, -0.5)  # with infinity; more would cost float32 its accuracy
_LEAST_CELLS = 256  # in a batch; for fewer, changing the kernel's basis is not repaid
_MOST_CELLS = 4096  # at a time, so that the intermediate results stay in the cache


class Basis(NamedTuple):
    board: Tensor  # (points, tile rows, tile columns, cells)
    kernel: Tensor  # (points, taps)
    back: Tensor  # (rows of a tile, its columns, points)


class Kernel(NamedTuple):
    """Weights arranged once, for any number of batches like the one given to `of`."""

    weight: Tensor
    basis: Basis | None

    @classmethod
    def of(cls, weight: Tensor, like: Tensor) -> "Kernel":
        outputs, inputs, side, _ = weight.shape
        batch, height, width, _ = like.shape
        may_pay = like.is_cpu and like.dtype == torch.float32
        if may_pay and batch * height * width >= _LEAST_CELLS:
            basis = _basis(height, width, side, inputs, outputs)
            if basis is not None:
                by_tap = weight.flatten(2).permute(2, 1, 0).flatten(1)
                return cls((basis.kernel @ by_tap).view(-1, inputs, outputs), basis)
        return cls(weight.to(like.dtype).contiguous(memory_format=torch.channels_last), None)

    def apply(self, x: Tensor, bias: Tensor | None = None) -> Tensor:
        if self.basis is None:
            return _direct(x, self.weight, None if bias is None else bias.to(x.dtype))
        boards = max(1, _MOST_CELLS // x[0, ..., 0].numel())
        if len(x) < 2 * boards:
            y = _winograd(x, self.weight, self.basis)
        else:
            y = torch.cat([_winograd(part, self.weight, self.basis) for part in x.split(boards)])
        return y if bias is None else y + bias


def convolve(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """In the type of `x`. An even kernel has its extra padding at the bottom and right."""
    return Kernel.of(weight, x).apply(x, bias)


def _direct(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    side = weight.shape[-1]
    if side % 2 == 0:
        x = functional.pad(x, (0, 0, 0, 1, 0, 1))
    y = functional.conv2d(x.permute(0, 3, 1, 2), weight, bias, padding=(side - 1) // 2)
    return y.permute(0, 2, 3, 1)


def _winograd(x: Tensor, weight: Tensor, basis: Basis) -> Tensor:
    batch, height, width, channels = x.shape
    (points, down, across, _), (rows, columns, _) = basis.board.shape, basis.back.shape
    by_cell = x.permute(1, 2, 0, 3).reshape(height * width, -1)
    products = torch.bmm((basis.board.flatten(0, 2) @ by_cell).view(points, -1, channels), weight)
    tiles = basis.back.flatten(0, 1) @ products.flatten(1)
    tiles = tiles.view(rows, columns, down, across, batch, -1).permute(4, 2, 0, 3, 1, 5)
    y = tiles.reshape(batch, down * rows, across * columns, -1)
    return y if y.shape[1:3] == (height, width) else y[:, :height, :width]


@functools.lru_cache(maxsize=64)
@torch.inference_mode(False)
def _basis(height: int, width: int, side: int, inputs: int, outputs: int) -> Basis | None:
    """None where the direct way is about as cheap."""
    (board_r, kernel_r, back_r), (board_c, kernel_c, back_c) = (
        _along_one_axis(length, side) for length in (height, width)
    )
    cells, points = height * width, len(kernel_r) * len(kernel_c)
    all_points = points * board_r.shape[1] * board_c.shape[1]
    cost = all_points * inputs * (cells + outputs) + cells * points * outputs
    if cost > 0.65 * cells * side**2 * inputs * outputs:
        return None
    board = torch.einsum("ati,buj->abtuij", board_r, board_c).flatten(4).flatten(0, 1)
    back = torch.einsum("ia,jb->ijab", back_r, back_c).flatten(2)
    return Basis(*(m.float().contiguous() for m in (board, torch.kron(kernel_r, kernel_c), back)))


def _along_one_axis(length: int, side: int) -> tuple[Tensor, Tensor, Tensor]:
    """Toom–Cook: polynomials are evaluated at a few points, multiplied there and interpolated."""
    tiles = math.ceil(length / (len(_POINTS) + 2 - side))
    tile = math.ceil(length / tiles)
    span = tile + side - 1
    points = torch.tensor(_POINTS[: span - 1], dtype=torch.float64)

    def evaluation(terms: int) -> Tensor:
        at_infinity = torch.eye(terms, dtype=torch.float64)[-1:]
        return torch.cat([points[:, None] ** torch.arange(terms), at_infinity])

    board = torch.zeros(span, tiles, tiles * tile + side - 1, dtype=torch.float64)
    for index in range(tiles):
        board[:, index, index * tile : index * tile + span] = evaluation(span).inverse().T
    padding = (side - 1) // 2
    return board[..., padding : padding + length], evaluation(side), evaluation(tile).T
