"""Turns Rush Hour grids of letters into boards, fast enough for millions of them."""
cimport numpy as cnp
from libc.stdint cimport uint8_t, uint32_t

from .arrays cimport pointer
from .game cimport FLOOR, MARK, WALL

import numpy as np

from . import rush_hour

cnp.import_array()

cdef enum:
    MOST_LETTERED = 25  # a grid with more cars than this may use a letter again
    UNREAD = 255

cdef int[2][2] ANCHOR = [
    [rush_hour.CAR_ACROSS, rush_hour.TRUCK_ACROSS], [rush_hour.CAR_DOWN, rush_hour.TRUCK_DOWN]
]
cdef int[2] RED_ANCHOR = [rush_hour.RED_CAR, rush_hour.RED_TRUCK]
cdef uint8_t[256] PLAIN = [
    FLOOR if chr(code) in ".o_-" else WALL if chr(code) in "x#" else UNREAD for code in range(256)
]


cdef const char* read_grid(
    const uint8_t* letters, uint8_t* cells, int height, int width, int* where
) noexcept nogil:
    cdef int cell, across, down, length, stride, anchor, index, size = height * width
    cdef int cars = 0, repeated = -1, red_row = -1
    cdef uint8_t letter, red = c"A"
    cdef uint32_t seen = 0
    for cell in range(size):
        cells[cell] = PLAIN[letters[cell]]
        if letters[cell] == c"X":
            red = c"X"
    for cell in range(size):
        if cells[cell] != UNREAD:
            continue
        where[0], letter = cell, letters[cell]
        if not c"A" <= letter <= c"Z":
            return "unknown character {}"
        across = down = 1
        while cell % width + across < width and letters[cell + across] == letter:
            across += 1
        while cell + down * width < size and letters[cell + down * width] == letter:
            down += 1
        length, stride = across + down - 1, 1 if down == 1 else width
        if letter == c"X" and (down > 1 or across == 1):
            return "X is the red car and must lie across; a wall is a small x or #"
        if min(across, down) > 1 or not 2 <= length <= 3:
            return "car {} is not a straight line of 2 or 3 cells"
        anchor = ANCHOR[down > 1][length - 2]
        if letter == red:
            if down > 1:
                return "the red car {} must lie across"
            anchor, red_row = RED_ANCHOR[length - 2], cell // width
        for index in range(length):
            if cells[cell + index * stride] != UNREAD:
                return "car {} is not a straight line of 2 or 3 cells"
            cells[cell + index * stride] = anchor + index
        if seen >> (letter - c"A") & 1:
            repeated = cell
        seen |= 1 << (letter - c"A")
        cars += 1
    where[0] = max(0, repeated)
    if repeated >= 0 and cars <= MOST_LETTERED:
        return "letter {} names two cars"
    if red_row < 0:
        return "there is no red car (a capital A or X)"
    cells[(red_row + 1) * width - 1] |= MARK
    return NULL


def read_grids(letters):
    """(boards, None), or (boards so far, (index, row, cause)) at the first bad grid."""
    cdef Py_ssize_t index, count
    cdef int height, width, where = 0
    cdef const char* cause
    count, height, width = letters.shape
    boards = np.empty_like(letters)
    cdef const uint8_t* grid = <uint8_t*>pointer(letters, cnp.NPY_UINT8, letters.size)
    cdef uint8_t* cells = <uint8_t*>pointer(boards, cnp.NPY_UINT8, letters.size)
    for index in range(count):
        cause = read_grid(grid, cells, height, width, &where)
        if cause != NULL:
            named = cause.decode("ascii").format(repr(chr(grid[where])) if letters.size else "")
            return boards, (index, where // max(1, width), named)
        grid += height * width
        cells += height * width
    return boards, None
