"""What Rush Hour and Tetris share in Python: actions that name a cell, and placing shapes."""

from collections.abc import Sequence

from ._core.game import FLOOR, MARK, PART
from ._core.pieces import Shape
from .game import Bytes
from .levels import Level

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
