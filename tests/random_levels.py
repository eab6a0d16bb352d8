"""Small random levels, solvable or not, written as text without the package's generators."""

import itertools
import random

from gym_gridplan import rush_hour, sokoban, tetris

GAMES = {"sokoban": sokoban, "rush-hour": rush_hour, "tetris": tetris}


def _put(grid, rng, shape, letters):
    row, col = rng.randrange(len(grid)), rng.randrange(len(grid[0]))
    cells = [(row + down, col + right) for down, right in shape]
    if all(0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == "." for r, c in cells):
        for (r, c), letter in zip(cells, itertools.cycle(letters)):
            grid[r][c] = letter
        return True
    return False


def _sokoban(rng):
    height, width, boxes = rng.randint(3, 4), rng.randint(3, 5), rng.randint(1, 3)
    cells = list(itertools.product(range(height), range(width)))
    floor = rng.sample(cells, len(cells) - rng.randint(0, 3))
    targets = rng.sample(floor, boxes)
    floor.sort(key=lambda cell: rng.random() + (cell[0] in (0, height - 1)) * 0.6)
    letter = dict.fromkeys(floor, " .") | dict.fromkeys(floor[:boxes], "$*") | {floor[-1]: "@+"}
    rows = [
        "".join(letter.get((r, c), "##")[(r, c) in targets] for c in range(-1, width + 1))
        for r in range(-1, height + 1)
    ]
    return "\n".join(rows)


def _rush_hour(rng):
    grid = [["."] * rng.choice([4, 5])]
    grid = [grid[0].copy() for _ in range(rng.randint(3, 5))]
    while not _put(grid, rng, [(0, n) for n in range(rng.choice([2, 2, 3]))], "A"):
        pass
    for letter in "BCDEFGHx":
        length, down = 1 if letter == "x" else rng.choice([2, 2, 3]), rng.random() < 0.65
        _put(grid, rng, [(n, 0) if down else (0, n) for n in range(length)], letter)
    return "\n".join(map("".join, grid))


def _tetris(rng):
    width = rng.randint(2, 3)
    grid = [["."] * width for _ in range(rng.randint(3, 5))]
    shapes = [
        ([(0, 0)], "o"),
        ([(0, 0), (1, 0), (1, 1)], "L"),
        ([(0, 0), (1, 0)], "^+"),
        ([(0, 0), (1, 0)], "+v"),
        ([(0, 0), (0, 1)], "<+"),
        ([(0, 0), (0, 1)], "+>"),
        ([(0, 0)], "#"),
    ]
    for _ in range(rng.randint(2, 4)):
        _put(grid, rng, *rng.choice(shapes))
    grid[0][0] = "o" if grid[0][0] in "#." else grid[0][0]
    return "\n".join(map("".join, grid))


def random_levels(game, seed, count=1):
    rng = random.Random(seed)
    write = {"sokoban": _sokoban, "rush-hour": _rush_hour, "tetris": _tetris}[game]
    return GAMES[game].parse("\n\n".join(write(rng) for _ in range(count)))
