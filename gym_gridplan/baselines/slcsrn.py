"""An slCSRN-style heuristic, after Urbanovská and Komenda (2024).

One small recurrent cell is repeated at every position of every layer, so the weights fit any
board size and any number of pieces. The paper does not give the cell's equations. Ours are

    u = drive(input) + conv3x3(z) + mix(mean of z over the other layers)
    z = layer_norm(z + out(relu(u)))

from z = 0, and the value is a weighted sum of the last z over all positions and layers.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import checks
from ..files import StrPath
from ..game import Bytes, get_game
from . import checkpoints
from .convolution import convolve

_SIZES = 3  # a layer that holds one object has its number of cells as its role


class Cell(nn.Module):
    def __init__(self, hidden: int, has_layers: bool) -> None:
        super().__init__()
        self.neighbours = nn.Conv2d(hidden, hidden, 3)
        self.mix = nn.Conv2d(hidden, hidden, 1, bias=False) if has_layers else None
        self.out = nn.Conv2d(hidden, hidden, 1)

    def forward(self, z: Tensor, drive: Tensor, others: Tensor | None) -> Tensor:
        u = drive + convolve(z, self.neighbours.weight, self.neighbours.bias)
        if self.mix is not None and others is not None:
            u = u + convolve(others, self.mix.weight)
        z = z + convolve(u.relu(), self.out.weight, self.out.bias)
        return functional.layer_norm(z, z.shape[-1:])


class SLCSRN(nn.Module):
    """Orders positions by their distance from the goal. Pass it to `solve` as `heuristic=`.

    Args:
        game: "sokoban", "rush-hour" or "tetris".
        obs_type: "layered" or "multi_layered", the paper's one-layer and multi-layer inputs, or
            "symbolic" for all cell classes in a single layer.
        unfolded: give each iteration its own weights.
    """

    def __init__(
        self,
        game: str,
        obs_type: str = "layered",
        unfolded: bool = False,
        iterations: int = 10,
        hidden: int = 30,
    ) -> None:
        super().__init__()
        checks.one_of("obs_type", obs_type, ("layered", "multi_layered", "symbolic"))
        self.options = {"game": game, "obs_type": obs_type, "unfolded": unfolded}
        self.options |= {"iterations": iterations, "hidden": hidden}
        self.game, self.obs_type = get_game(game), obs_type
        self.iterations = checks.integer("iterations", iterations, 1, 1000)
        checks.integer("hidden", hidden, 2, 1024)
        look = self.game.appearance
        self.shared_planes = len(look.other_layers)
        roles = _SIZES if obs_type == "multi_layered" else len(look.kind_layers)
        has_layers = obs_type != "symbolic"
        inputs = 1 + self.shared_planes + roles if has_layers else len(look.classes)
        self.drive = nn.Conv2d(inputs + 1, hidden, 3)
        cells = (Cell(hidden, has_layers) for _ in range(iterations if unfolded else 1))
        self.cells = nn.ModuleList(cells)
        self.read_out = nn.Linear(hidden, 1, bias=False)
        self.dtype = torch.float32

    def _inputs(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """(layers of all boards, height, width, inputs), and the board of each layer."""
        if self.obs_type == "symbolic":
            return observations, torch.arange(len(observations), device=observations.device)
        layers = observations[..., self.shared_planes :].movedim(-1, 1)
        sizes = layers.sum((2, 3))
        is_multi = self.obs_type == "multi_layered"
        board, layer = torch.nonzero(sizes > 0 if is_multi else sizes >= 0, as_tuple=True)
        if is_multi:
            role = functional.one_hot(sizes[board, layer].long().clamp(max=_SIZES) - 1, _SIZES)
        else:
            role = functional.one_hot(layer, layers.shape[1])
        own = layers[board, layer, ..., None]
        role = role[:, None, None].expand(*own.shape[:3], -1).to(own.dtype)
        return torch.cat([own, observations[board, ..., : self.shared_planes], role], -1), board

    def forward(self, observations: Tensor | Bytes) -> Tensor:
        """One value for each of (batch, height, width, channels); lower means nearer the goal."""
        boards = torch.as_tensor(observations, device=self.drive.weight.device).float()
        inputs, board = self._inputs(boards)
        on_board = functional.pad(
            inputs, (0, 1), value=1
        )  # so that the edge can be told from floor
        drive = convolve(on_board.to(self.dtype), self.drive.weight, self.drive.bias)
        others = (torch.bincount(board)[board] - 1).clamp(min=1)[:, None, None, None]
        z = torch.zeros_like(drive)
        for iteration in range(self.iterations):
            mean = None
            if self.obs_type != "symbolic":
                total = z.new_zeros(len(boards), *z.shape[1:]).index_add(0, board, z)
                mean = (total[board] - z) / others
            z = self.cells[iteration % len(self.cells)](z, drive, mean)
        by_layer: Tensor = self.read_out(z.float().sum((1, 2)))[:, 0]
        return by_layer.new_zeros(len(boards)).index_add(0, board, by_layer)

    def description(self) -> dict[str, Any]:
        return {"heuristic": self.options}

    def save(self, path: StrPath, half: bool = False) -> None:
        checkpoints.save_model(path, self, self.description(), half)


def monotonicity_loss(values: Tensor, distances: Tensor) -> Tensor:
    """The mean hinge over pairs of a group (the last axis) whose distances differ."""
    order = (distances[..., :, None] - distances[..., None, :]).sign()
    gaps = values[..., :, None] - values[..., None, :]
    return ((1 - order * gaps).relu() * order.abs()).sum() / order.abs().sum().clamp(min=1)


def load_heuristic(source: StrPath) -> SLCSRN:
    """A learned heuristic from a bundled name, a run folder or a checkpoint."""
    tensors, description = checkpoints.load(source)
    try:
        return checkpoints.rebuild(lambda: SLCSRN(**description["heuristic"]), tensors, source)
    except (KeyError, TypeError):
        raise ValueError(f"{source} does not hold a heuristic") from None
