"""Problems of the IPC 2014 Tetris domain (M. Vallati), in PDDL."""

import re
from collections.abc import Iterator

import numpy as np

from .._core.game import DIRECTIONS, FLOOR, MARK, PART, WALL
from .._core.tetris import ELL, HEAD, SQUARE, Tetris
from ..game import Bytes
from ..levels import Level, LevelSet
from ..pieces import place
from ..sources import Source
from .grids import mark_rows

Cell = tuple[int, int]
Facts = list[tuple[int, str, list[Cell]]]  # line, predicate, cells

# kind: (predicate, type, the stem of its objects' names)
_NAMES = {
    SQUARE: ("at_square", "one_square", "square"),
    HEAD: ("at_two", "two_straight", "straight"),
    ELL: ("at_right_l", "right_l", "rightl"),
}
_KINDS = {names[0]: kind for kind, names in _NAMES.items()}
_TOKEN = re.compile(r";[^\n]*|\n|[()]|[^\s();]+")
_CELL = re.compile(r"f([0-9]{1,4})-([0-9]{1,4})f")


class _List(list["_List | str"]):
    line = 0


def is_pddl(source: Source) -> bool:
    return re.search(r"^[ \t]*\(\s*define\b", source.text, re.IGNORECASE | re.MULTILINE) is not None


def read(source: Source) -> list[LevelSet]:
    """The file's problems. A domain, which lies beside them in the IPC's folders, has none."""
    levels = []
    for define in _lists(_parse(source)):
        sections = {str(part[0]).lower(): part for part in _lists(define)}
        if "domain" not in sections:
            with source.one_level():
                levels.append(_read_problem(source, define.line, sections))
    return levels


def _parse(source: Source) -> _List:
    stack = [_List()]
    line = 1
    for match in _TOKEN.finditer("\n".join(source.lines)):
        token = match[0]
        if token == "\n":
            line += 1
        elif token == "(":
            stack.append(_List())
            stack[-1].line = line
            if len(stack) > 50:
                raise source.error(line, "brackets are nested too deeply")
        elif token == ")":
            if len(stack) == 1:
                raise source.error(line, "a bracket closes that never opened")
            closed = stack.pop()
            stack[-1].append(closed)
        elif token[0] != ";":
            stack[-1].append(token)
    if len(stack) > 1:
        raise source.error(stack[-1].line, "this bracket never closes")
    return stack[0]


def _lists(parent: _List) -> Iterator[_List]:
    return (item for item in parent if isinstance(item, _List) and item)


def _facts(source: Source, section: _List) -> Facts:
    facts: Facts = []
    for fact in _lists(section):
        predicate = str(fact[0]).lower()
        if predicate == "and":
            facts += _facts(source, fact)
        elif predicate != "=":
            if predicate not in ("clear", "connected", *_KINDS):
                raise source.error(fact.line, f"{predicate[:40]!r} is not in the Tetris domain")
            names = fact[2:] if predicate in _KINDS else fact[1:]
            cells = [_CELL.fullmatch(str(name).lower()) for name in names]
            if not cells or not all(cells):
                raise source.error(fact.line, "expected cells named f<row>-<col>f")
            facts.append((fact.line, predicate, [(int(c[1]), int(c[2])) for c in cells if c]))
    return facts


def _read_problem(source: Source, line: int, sections: dict[str, _List]) -> LevelSet:
    for name in "problem", ":init", ":goal":
        if name not in sections:
            raise source.error(line, f"the problem has no ({name} ...)")
    facts = _facts(source, sections[":init"])
    cells = {cell for _, _, named in facts for cell in named}
    height, width = (max((cell[axis] + 1 for cell in cells), default=0) for axis in (0, 1))
    source.check_size(line, height, width)
    board = np.full((height, width), WALL, np.uint8)
    board[tuple(zip(*cells, strict=True))] = FLOOR
    for fact in facts:
        if fact[1] in _KINDS:
            _place_piece(source, board, *fact)
    _check_init(source, sections[":init"].line, board, facts)

    goals = _facts(source, sections[":goal"])
    goal = {cell for _, _, named in goals for cell in named}
    mark_rows(board, max((row + 1 for row, _ in goal), default=0))
    if goal != set(_where(board >= MARK)) or any(fact[1] != "clear" for fact in goals):
        raise source.error(sections[":goal"].line, "the goal must be to clear whole top rows")
    return source.level(board, [line], str(sections["problem"][-1]))


def _place_piece(source: Source, board: Bytes, line: int, name: str, cells: list[Cell]) -> None:
    ordered = cells[::-1] if _KINDS[name] == HEAD else cells  # the head is named last
    offsets = [(row - ordered[0][0], col - ordered[0][1]) for row, col in ordered]
    for shape in Tetris.shapes.values():
        if shape.kind == _KINDS[name] and list(shape.cells) == offsets:
            if not place(board, shape, *ordered[0]):
                raise source.error(line, "the piece overlaps another")
            return
    raise source.error(line, f"these cells do not form the shape of {name}")


def _check_init(source: Source, line: int, board: Bytes, facts: Facts) -> None:
    """The facts must describe a plain grid, or the board would be another problem."""
    for predicate, expected in ("clear", _clear(board)), ("connected", _connections(board)):
        given = {tuple(cells): at for at, name, cells in facts if name == predicate}
        for cells in given.keys() - set(expected):
            raise source.error(given[cells], f"{_fact(predicate, cells)} contradicts the board")
        for cells in set(expected) - given.keys():
            raise source.error(line, f"{_fact(predicate, cells)} is missing")


def _where(condition: "np.typing.NDArray[np.bool_]") -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(condition).tolist()]


def _clear(board: Bytes) -> list[tuple[Cell, ...]]:
    return [(cell,) for cell in _where(board & PART == FLOOR)]


def _connections(board: Bytes) -> list[tuple[Cell, ...]]:
    cells = dict.fromkeys(_where(board != WALL))
    pairs = (((r, c), (r + down, c + right)) for r, c in cells for down, right in DIRECTIONS)
    return [pair for pair in pairs if pair[1] in cells]


def _name(cell: Cell) -> str:
    return f"f{cell[0]}-{cell[1]}f"


def _fact(predicate: str, cells: tuple[Cell, ...]) -> str:
    return f"({predicate} {' '.join(map(_name, cells))})"


def to_ipc(level: Level) -> str:
    """The level as a problem for the IPC's `domain.pddl`."""
    board = level.board
    objects = [f"{' '.join(map(_name, _where(board != WALL)))} - position"]
    init = [_fact("connected", pair) for pair in _connections(board)]
    init += [_fact("clear", cell) for cell in _clear(board)]
    for number, (row, col) in enumerate(_where(np.isin(board & PART, list(Tetris.shapes)))):
        shape = Tetris.shapes[board.item(row, col) & PART]
        predicate, kind, stem = _NAMES[shape.kind]
        cells = tuple((row + down, col + right) for down, right in shape.cells)
        objects.append(f"{stem}{number} - {kind}")
        init.append(_fact(f"{predicate} {stem}{number}", cells[:: -1 if shape.kind == HEAD else 1]))
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", level.title).strip("-")
    return "\n".join(
        [
            f"(define (problem {name if name[:1].isalpha() else f'tetris-{name}'.rstrip('-')})",
            "(:domain tetris)",
            "(:objects", *objects, ")",
            "(:init", *init, "(= (total-cost) 0)", ")",
            "(:goal (and", *(_fact("clear", (cell,)) for cell in _where(board >= MARK)), "))",
            "(:metric minimize (total-cost))",
            ")\n",
        ]
    )  # fmt: skip
