"""The rules of Rush Hour.

The exit is the one marked cell, and `focus`. `remaining` is the red car's distance from it plus
the cells in between that are taken.
"""
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t

from .game cimport FLOOR, MARK, PART, WALL, Change, Position
from .pieces cimport PieceGame
from .steps cimport BoardHeuristic, StepSpace

from .pieces import Shape

# A car's parts are numbered on from its anchor, which is its left or top end.
cpdef enum:
    CAR_ACROSS = 2
    TRUCK_ACROSS = 4
    CAR_DOWN = 7
    TRUCK_DOWN = 9
    RED_CAR = 12
    RED_TRUCK = 14


def _car(anchor, length, across):
    cells = {(0, step) if across else (step, 0): anchor + step for step in range(length)}
    return Shape(anchor, cells, dict.fromkeys((2, 3) if across else (0, 1), anchor))


cdef inline int way_out(const uint8_t* cells, int exit) noexcept nogil:
    cdef int cell = exit, remaining = 0
    while cell >= 0 and cells[cell] & PART < RED_CAR:
        remaining += 1 + (cells[cell] & PART != FLOOR)
        cell -= 1
    return remaining


cdef class RushHour(PieceGame):
    shapes = {
        CAR_ACROSS: _car(CAR_ACROSS, 2, True),
        TRUCK_ACROSS: _car(TRUCK_ACROSS, 3, True),
        CAR_DOWN: _car(CAR_DOWN, 2, False),
        TRUCK_DOWN: _car(TRUCK_DOWN, 3, False),
        RED_CAR: _car(RED_CAR, 2, True),
        RED_TRUCK: _car(RED_TRUCK, 3, True),
    }

    cdef void begin(self, Position* position) noexcept nogil:
        cdef int cell = 0
        while cell < self.size and not position.cells[cell] & MARK:
            cell += 1
        position.focus, position.remaining = cell, way_out(position.cells, cell)

    cdef bint move(self, Position* position, int action, Change* change) noexcept nogil:
        if not PieceGame.move(self, position, action, change):
            return False
        position.remaining = way_out(position.cells, position.focus)
        return True

    cdef const char* flaw(self, const uint8_t* cells, int* cell) noexcept nogil:
        cdef const char* reason = PieceGame.flaw(self, cells, cell)
        cdef int index, reds = 0, exits = 0, red = 0, exit = 0
        if reason != NULL:
            return reason
        for index in range(self.size):
            if cells[index] & PART in (RED_CAR, RED_TRUCK):
                reds, red = reds + 1, index
            if cells[index] & MARK:
                exits, exit = exits + 1, index
        cell[0] = red
        if reds != 1:
            return "the board needs exactly one red car, lying across"
        if exits != 1 or exit // self.width != red // self.width:
            return "the board needs exactly one exit, in the red car's row"
        for index in range(exit + 1, (exit // self.width + 1) * self.width):
            if cells[index] != WALL:
                return "only wall may lie beyond the exit"
        return NULL


cdef class Blockers(BoardHeuristic):
    """The red car's own moves, and those that take each car in its way out of that row."""

    cdef PieceGame game
    cdef int exit
    cdef bint slides

    def __cinit__(self, StepSpace space):
        cdef Position position
        position.cells = <uint8_t*>self.cells
        self.game = <RushHour?>space.game
        self.game.begin(&position)
        self.exit, self.slides = position.focus, space.slides

    cdef float estimate(self, const uint64_t* key) noexcept nogil:
        cdef const uint8_t* cells = <uint8_t*>key
        cdef int cell = self.exit, row = cell // self.game.width, part, length, above, moves
        cdef int total = 0
        while cells[cell] & PART < RED_CAR:
            part = cells[cell] & PART
            if part >= CAR_DOWN:
                length, above = self.game.shape[part].count, part - self.game.kind[part]
                moves = 4
                if row >= length:
                    moves = length - above
                if row + length < self.game.height:
                    moves = min(moves, above + 1)
                if moves == 4:
                    return INFINITY
                total += 1 if self.slides else moves
            elif part != FLOOR:
                return INFINITY
            cell -= 1
        return total + (min(1, self.exit - cell) if self.slides else self.exit - cell)
