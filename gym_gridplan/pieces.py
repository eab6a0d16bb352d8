"""What Rush Hour and Tetris share in Python: actions that name a cell, and placing shapes."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from ._core.game import DIRECTIONS, FLOOR, MARK, PART
from ._core.pieces import Shape
from .game import Bytes, Metric
from .levels import Level
from .strips import WAYS, Action, fact

UP, DOWN, LEFT, RIGHT = range(4)


def action(row: int, col: int, direction: int, width: int) -> int:
    """The action that moves the piece on this cell by one cell."""
    return (row * width + col) * 4 + direction


def plan_to_text(level: Level, actions: Sequence[int]) -> str:
    """Moves as `row,col` and the first letter of the direction."""
    moves = ((*divmod(number // 4, level.board.shape[1]), number % 4) for number in actions)
    return " ".join(f"{row},{col}{'udlr'[direction]}" for row, col, direction in moves)


def place(board: Bytes, shape: Shape, row: int, col: int) -> bool:
    """Put a shape's anchor on this cell, if all its cells are on the board and empty."""
    height, width = board.shape
    cells = [(row + down, col + right, part) for (down, right), part in shape.cells.items()]
    for r, c, _ in cells:
        if not (0 <= r < height and 0 <= c < width) or board.item(r, c) & PART != FLOOR:
            return False
    for r, c, part in cells:
        board[r, c] = board.item(r, c) & MARK | part
    return True


def strips_actions(level: Level, metric: Metric, shapes: Mapping[int, Shape]) -> list[Action]:
    """Every move of every shape that the level has. A piece is the fact at its anchor."""
    width = level.board.shape[1]
    cells = {(row, col): row * width + col for row, col in np.argwhere(level.board & PART).tolist()}
    present = set((level.board & PART).ravel().tolist())
    kinds = {shape.kind for anchor, shape in shapes.items() if anchor in present}

    def covered(anchor: int, row: int, col: int) -> set[int]:
        return {cells.get((row + down, col + right), -1) for down, right in shapes[anchor].cells}

    actions = []
    for (anchor, shape), (row, col) in itertools.product(shapes.items(), cells):
        before = covered(anchor, row, col)
        if shape.kind not in kinds or -1 in before:
            continue
        piece = fact(cells[row, col], anchor)
        for direction, turned in shape.moves.items():
            swept: set[int] = set()
            for distance in itertools.count(1) if metric.slides else [1]:
                down, right = DIRECTIONS[direction]
                to_row, to_col = row + down * distance, col + right * distance
                after = covered(turned, to_row, to_col)
                if -1 in after:
                    break
                swept |= after - before
                name = f"move-{anchor}-{row}-{col}-{WAYS[direction]}-{distance}"
                needs = [piece, *_clear(swept)]
                adds = [fact(cells[to_row, to_col], turned), *_clear(before - after)]
                deletes = [piece, *_clear(after - before)]
                actions.append(Action(needs, adds, metric.costs.get(anchor, 1), deletes, name))
    return actions


def _clear(cells: set[int]) -> list[int]:
    return [fact(cell, FLOOR) for cell in sorted(cells)]
