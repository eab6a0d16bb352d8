"""The window for playing by hand."""

from collections.abc import Callable

import numpy as np

from .._core.game import DIRECTIONS, PART
from ..drawing import INK, WHITE
from ..levels import LevelSet
from ..window import open_display, pygame, to_surface
from .table import Table

_KEYS = [
    (pygame.K_UP, pygame.K_w),
    (pygame.K_DOWN, pygame.K_s),
    (pygame.K_LEFT, pygame.K_a),
    (pygame.K_RIGHT, pygame.K_d),
]
_BAR = 64
_MIN_WIDTH = 560
_HIGHLIGHT = (255, 214, 0)
_POINTER = (123, 44, 191)
_DIM = (170, 177, 190)


class App:
    def __init__(self, levels: LevelSet, index: int = 0) -> None:
        height, self.columns = levels.board_size
        self.tile = max(5, min(80, 640 // height, 1200 // self.columns))
        size = max(_MIN_WIDTH, self.columns * self.tile), height * self.tile + 2 * _BAR
        self.screen = open_display(f"gym-gridplan: {levels.game.name}", size)
        self.origin = pygame.Vector2((size[0] - self.columns * self.tile) // 2, _BAR)
        pygame.font.init()
        pygame.key.set_repeat(250, 90)
        self.large, self.small = pygame.font.Font(None, 28), pygame.font.Font(None, 20)
        self.table = Table(levels, index)
        self.moves_pieces = not levels.game.actor_codes
        self.selected: int | None = None  # a cell of the chosen piece
        self.running = True

    def run(self) -> None:
        try:
            while self.running:
                self.draw()
                for event in [pygame.event.wait(100), *pygame.event.get()]:
                    self.handle(event)
        finally:
            self.table.close()
            pygame.display.quit()

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.QUIT:
            self.running = False
        elif event.type == pygame.KEYDOWN:
            self.press(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 and self.moves_pieces:
            cell = self.cell_at(event.pos)
            self.selected = cell if cell is not None and self.objects()[cell] else None
        elif event.type == pygame.MOUSEMOTION and event.buttons[0]:
            self.drag_to(self.cell_at(event.pos))

    def press(self, key: int) -> None:
        table = self.table
        changes: dict[int, Callable[[], None]] = {
            pygame.K_u: table.undo,
            pygame.K_z: table.undo,
            pygame.K_BACKSPACE: table.undo,
            pygame.K_r: table.restart,
            pygame.K_n: lambda: table.skip(1),
            pygame.K_p: lambda: table.skip(-1),
        }
        if key in changes:
            changes[key]()
            self.selected = None
        elif key in (pygame.K_q, pygame.K_ESCAPE):
            self.running = False
        elif key == pygame.K_h:
            table.ask_for_hint()
        elif key == pygame.K_RETURN and (action := table.hinted_action) is not None:
            self.selected = action // 4 if self.moves_pieces else None
            self.push(action % 4)
        elif key == pygame.K_TAB and self.moves_pieces and (objects := self.objects()).any():
            current = 0 if self.selected is None else objects[self.selected]
            self.selected = int(np.argmax(objects == current % objects.max() + 1))
        for direction, keys in enumerate(_KEYS):
            if key in keys:
                self.push(direction)

    def objects(self) -> "np.typing.NDArray[np.uint16]":
        return self.table.position.rules.objects(self.table.position.board).ravel()

    def anchor(self, cell: int) -> int:
        """The cell of this piece that moves in the direction of its moves."""
        objects, position = self.objects(), self.table.position
        is_anchor = np.isin(position.board.ravel() & PART, list(position.rules.shapes))  # type: ignore[attr-defined]
        return int(np.argmax(is_anchor & (objects == objects[cell])))

    def push(self, direction: int) -> bool:
        if not self.moves_pieces:
            return self.table.move(direction)
        if self.selected is None:
            return False
        anchor = self.anchor(self.selected)
        if not self.table.move(4 * anchor + direction):
            return False
        down, right = DIRECTIONS[direction]
        step = down * self.columns + right
        objects, held = self.objects(), self.selected + step
        is_same_piece = 0 <= held < len(objects) and objects[held] == objects[anchor + step]
        self.selected = held if is_same_piece else anchor + step
        return True

    def drag_to(self, cell: int | None) -> None:
        for _ in range(self.table.position.board.size):
            if cell is None or self.selected is None:
                return
            down, right = np.subtract(
                divmod(cell, self.columns), divmod(self.selected, self.columns)
            )
            gains = [down * rows + right * cols for rows, cols in DIRECTIONS]
            ways = sorted((way for way in range(4) if gains[way] > 0), key=lambda way: -gains[way])
            if not any(self.push(way) for way in ways):
                return

    def cell_at(self, pixel: tuple[int, int]) -> int | None:
        col, row = (int(value // self.tile) for value in pixel - self.origin)
        on_board = 0 <= row < len(self.table.position.board) and 0 <= col < self.columns
        return row * self.columns + col if on_board else None

    def centre(self, cell: int) -> pygame.Vector2:
        row, col = divmod(cell, self.columns)
        return self.origin + pygame.Vector2(col + 0.5, row + 0.5) * self.tile

    def draw(self) -> None:
        table, screen = self.table, self.screen
        screen.fill(INK)
        screen.blit(to_surface(table.position.picture(self.tile)), self.origin)
        if self.selected is not None:
            self.draw_selection(self.selected)
        if (action := table.hinted_action) is not None:
            self.draw_hint(action)
        title = "".join(filter(str.isprintable, table.history[0].title))[:40]
        self.write(f"Level {table.index + 1} of {len(table.levels)}  {title}", self.small, _DIM, 10)
        self.write(table.score_line(), self.large, WHITE, 32)
        bottom = screen.get_height() - _BAR
        self.write(table.message(), self.large, _HIGHLIGHT, bottom + 10)
        moving = "drag, or Tab and arrows" if self.moves_pieces else "arrows move"
        keys = f"{moving}   U undo   R restart   H hint   N next   P previous   Q quit"
        self.write(keys, self.small, _DIM, bottom + 40)
        pygame.display.flip()

    def draw_selection(self, selected: int) -> None:
        objects = self.objects()
        covered = (objects == objects[selected]).reshape(-1, self.columns)
        pixels = covered.repeat(self.tile, 0).repeat(self.tile, 1).T.astype(np.uint8)
        surface = pygame.surfarray.make_surface(pixels)
        surface.set_colorkey(0)
        outline = [self.origin + point for point in pygame.mask.from_surface(surface).outline()]
        pygame.draw.lines(self.screen, _POINTER, True, outline, 4)

    def draw_hint(self, action: int) -> None:
        position = self.table.position
        actor = np.isin(position.board, position.game.actor_codes).argmax()
        down, right = DIRECTIONS[action % 4]
        ahead = pygame.Vector2(right, down) * self.tile
        base = self.centre(action // 4 if self.moves_pieces else int(actor)) + 0.3 * ahead
        arrow = [base + 0.4 * ahead, base + 0.25 * ahead.rotate(90), base - 0.25 * ahead.rotate(90)]
        pygame.draw.polygon(self.screen, _POINTER, arrow)
        pygame.draw.polygon(self.screen, WHITE, arrow, 2)

    def write(self, text: str, font: pygame.font.Font, colour: tuple[int, ...], top: int) -> None:
        image = font.render(text, True, colour)
        self.screen.blit(image, ((self.screen.get_width() - image.get_width()) // 2, top))
