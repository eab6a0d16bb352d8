"""The rules of planning Tetris (IPC 2014). The marked cells must be cleared."""
from libc.stdint cimport uint8_t

from .game cimport MARK
from .pieces cimport PieceGame

from .game import DIRECTIONS
from .pieces import Shape

cpdef enum:
    SQUARE = 2
    HEAD = 3    # plus the direction that the domino faces
    TAIL = 7    # likewise
    ELL = 11    # its top; the corner and the foot follow


def _domino(facing):
    rows, cols = DIRECTIONS[facing]
    cells = {(0, 0): HEAD + facing, (-rows, -cols): TAIL + facing}
    # The head leads and the tail takes its place, so a domino turns but never reverses.
    return Shape(HEAD, cells, {way: HEAD + way for way in range(4) if way != facing ^ 1})


cdef class Tetris(PieceGame):
    shapes = {
        SQUARE: Shape(SQUARE, {(0, 0): SQUARE}, dict.fromkeys(range(4), SQUARE)),
        HEAD: _domino(0),
        HEAD + 1: _domino(1),
        HEAD + 2: _domino(2),
        HEAD + 3: _domino(3),
        ELL: Shape(
            ELL, {(0, 0): ELL, (1, 0): ELL + 1, (1, 1): ELL + 2}, dict.fromkeys(range(4), ELL)
        ),
    }

    cdef const char* flaw(self, const uint8_t* cells, int* cell) noexcept nogil:
        cdef const char* reason = PieceGame.flaw(self, cells, cell)
        cdef int index, rows = 0
        if reason != NULL:
            return reason
        for index in range(self.size):
            if cells[index] & MARK:
                rows = index // self.width + 1
        for index in range(rows * self.width):
            if cells[index] == MARK or 0 < cells[index] < MARK:
                return "the cells to clear must be the top rows, without their walls"
        if rows == 0:
            return "the board has no cells to clear"
        return NULL
