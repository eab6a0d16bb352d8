"""The rules once more, in plain Python. The models read levels from their text form."""

import heapq
import itertools
from dataclasses import dataclass, replace

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def add(cell, step):
    return cell[0] + step[0], cell[1] + step[1]


def cells_of(rows, letters):
    return frozenset(
        (r, c) for r, row in enumerate(rows) for c, letter in enumerate(row) if letter in letters
    )


@dataclass(frozen=True)
class Sokoban:
    floor: frozenset
    targets: frozenset
    boxes: frozenset
    player: tuple

    @classmethod
    def read(cls, text):
        rows = text.split("\n")
        (player,) = cells_of(rows, "@+")
        return cls(cells_of(rows, " .$*@+"), cells_of(rows, ".*+"), cells_of(rows, "$*"), player)

    def move(self, action):
        ahead = add(self.player, STEPS[action])
        beyond = add(ahead, STEPS[action])
        if ahead in self.floor - self.boxes:
            return replace(self, player=ahead)
        if ahead in self.boxes and beyond in self.floor - self.boxes:
            return replace(self, player=ahead, boxes=self.boxes - {ahead} | {beyond})
        return self

    def remaining(self):
        return len(self.boxes - self.targets)

    def edges(self, metric):
        for after in map(self.move, range(4)):
            yield after, 1 if metric == "moves" else int(after.boxes != self.boxes)

    def layers(self):
        return [self.targets, {self.player}, self.boxes]

    def objects(self):
        return {frozenset([box]) for box in self.boxes}


@dataclass(frozen=True)
class Pieces:
    width: int
    floor: frozenset
    marked: frozenset
    pieces: frozenset  # of (name, cells)

    def covered(self):
        return {cell for _, cells in self.pieces for cell in cells}

    def move(self, action):
        cell, step = divmod(action // 4, self.width), STEPS[action % 4]
        for name, cells in self.pieces:
            if cell in cells and (after := self.moved(name, cells, step)):
                free = self.floor - self.covered() | set(cells)
                if set(after) <= free:
                    return replace(self, pieces=self.pieces - {(name, cells)} | {(name, after)})
        return self

    def action(self, cell, direction):
        return (cell[0] * self.width + cell[1]) * 4 + direction

    def objects(self):
        return {frozenset(cells) for _, cells in self.pieces}

    def with_length(self, length):
        return {cell for _, cells in self.pieces if len(cells) == length for cell in cells}


class RushHour(Pieces):
    @classmethod
    def read(cls, text):
        grid, _, column = text.partition("\nexit column ")
        rows = grid.split("\n")
        letters = set(grid) - set(".x\n")
        cars = {(letter == "A", tuple(sorted(cells_of(rows, letter)))) for letter in letters}
        exit = (min(cells_of(rows, "A"))[0], int(column or len(rows[0])) - 1)
        return cls(
            len(rows[0]), cells_of(rows, {".", *letters}), frozenset([exit]), frozenset(cars)
        )

    def moved(self, name, cells, step):
        along_lane = (cells[0][0] == cells[1][0]) == (step[0] == 0)
        return along_lane and tuple(add(cell, step) for cell in cells)

    def red(self):
        return next(cells for is_red, cells in self.pieces if is_red)

    def remaining(self):
        ((row, exit),) = self.marked
        way = {(row, col) for col in range(self.red()[-1][1] + 1, exit + 1)}
        return len(way) + len(way - (self.floor - self.covered()))

    def edges(self, metric):
        for (_, cells), direction in itertools.product(self.pieces, range(4)):
            before, cell = self, cells[0]
            while (after := before.move(self.action(cell, direction))) != before:
                yield after, 1
                before, cell = after, add(cell, STEPS[direction])
                if metric == "moves":
                    break

    def layers(self):
        return [self.marked, set(self.red()), self.with_length(2), self.with_length(3)]


class Tetris(Pieces):
    @classmethod
    def read(cls, text):
        rows = text.split("\n")
        line = next(index for index, row in enumerate(rows) if row[0] == "-")
        del rows[line]
        pieces = {("square", (cell,)) for cell in cells_of(rows, "o")}
        for arrow, (down, right) in zip("^v<>", STEPS, strict=True):
            heads = cells_of(rows, arrow)
            pieces |= {("domino", (head, add(head, (-down, -right)))) for head in heads}
        left = set(cells_of(rows, "L"))
        while left:
            ell = tuple(add(min(left), step) for step in [(0, 0), (1, 0), (1, 1)])
            pieces.add(("L", ell))
            left -= set(ell)
        floor = cells_of(rows, ".o^v<>+L")
        marked = frozenset(cell for cell in floor if cell[0] < line)
        return cls(len(rows[0]), floor, marked, frozenset(pieces))

    def moved(self, name, cells, step):
        if name == "domino":
            head, tail = cells
            return add(head, step) != tail and (add(head, step), head)
        return tuple(add(cell, step) for cell in cells)

    def remaining(self):
        return len(self.covered() & self.marked)

    def edges(self, metric):
        for (_, cells), direction in itertools.product(self.pieces, range(4)):
            yield self.move(self.action(cells[0], direction)), len(cells) if metric == "ipc" else 1

    def layers(self):
        heads = {cells[0] for name, cells in self.pieces if name == "domino"}
        return [self.marked, heads, *map(self.with_length, (1, 2, 3))]


def model(level):
    kind = {"sokoban": Sokoban, "rush-hour": RushHour, "tetris": Tetris}[level.game.name]
    return kind.read(str(level))


def optimum(start, metric="moves"):
    """Dijkstra over everything; None if there is no solution."""
    order = itertools.count()
    queue, done = [(0, next(order), start)], set()
    while queue:
        cost, _, position = heapq.heappop(queue)
        if position.remaining() == 0:
            return cost
        if position not in done:
            done.add(position)
            for after, step in position.edges(metric):
                if after not in done:
                    heapq.heappush(queue, (cost + step, next(order), after))
    return None
