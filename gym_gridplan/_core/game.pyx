"""The interface that every game's rules implement; game.pxd documents it."""
cimport numpy as cnp
from libc.string cimport memcpy, memset

from .arrays cimport allocate, pointer

import numpy as np

cnp.import_array()

DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))


cdef class Game:
    """Stateless rules for boards of one size."""

    def __cinit__(self, int height, int width, *args, **kwargs):
        cdef int cell, row, col
        if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
            raise ValueError(f"a board has 1 to {MAX_SIDE} rows and columns, not {height}x{width}")
        self.height, self.width, self.size = height, width, height * width
        self.memory = []
        self.neighbour = <uint16_t*>allocate(self.memory, (self.size + 1) * 8)
        for cell in range(self.size + 1):
            row, col = cell // width, cell % width
            self.neighbour[4 * cell] = cell - width if 0 < row < height else self.size
            self.neighbour[4 * cell + 1] = cell + width if row < height - 1 else self.size
            self.neighbour[4 * cell + 2] = cell - 1 if col > 0 else self.size
            self.neighbour[4 * cell + 3] = (
                cell + 1 if col < width - 1 and row < height else self.size
            )

    cdef void begin(self, Position* position) noexcept nogil:
        pass

    cdef bint move(self, Position* position, int action, Change* change) noexcept nogil:
        return False

    cdef void mask(self, Position* position, uint8_t* legal) noexcept nogil:
        pass

    cdef int moves(self, Position* position, int* actions) noexcept nogil:
        return 0

    cdef int label(self, const uint8_t* cells, uint16_t* objects) noexcept nogil:
        return 0

    cdef const char* flaw(self, const uint8_t* cells, int* cell) noexcept nogil:
        return NULL

    cdef const uint8_t* boards(self, object array) except NULL:
        return <uint8_t*>pointer(array, cnp.NPY_UINT8, len(array) * self.size)

    cdef uint8_t* copy_board(self, list owner, object board) except NULL:
        """A valid board with its closing WALL byte, zero-padded to whole 64-bit words."""
        cdef uint8_t* cells = <uint8_t*>allocate(owner, self.size + 8)
        cdef int cell
        memcpy(cells, pointer(board, cnp.NPY_UINT8, self.size), self.size)
        cdef const char* reason = self.flaw(cells, &cell)
        if reason != NULL:
            raise ValueError(reason.decode("ascii"))
        return cells

    cdef bint rearranges(self, const uint8_t* cells, const uint8_t* level) noexcept nogil:
        """Has this board the level's walls and marks, and as much of each kind of object?"""
        cdef int surplus[PARTS]
        cdef int cell, differs = 0
        memset(surplus, 0, sizeof(surplus))
        for cell in range(self.size):
            differs |= (cells[cell] ^ level[cell]) & MARK
            differs |= (cells[cell] & PART == WALL) != (level[cell] & PART == WALL)
        for cell in range(self.size):
            if cells[cell] != level[cell]:
                surplus[self.kind[cells[cell] & PART]] += 1
                surplus[self.kind[level[cell] & PART]] -= 1
        for cell in range(PARTS):
            differs |= surplus[cell]
        return not differs

    cdef bint numbers_objects(self, const uint8_t* cells, const char* given) noexcept nogil:
        """Is `given` a renumbering of the board's objects?"""
        cdef uint16_t objects[MAX_CELLS]
        cdef uint16_t owner[MAX_CELLS + 1]
        cdef uint16_t number
        cdef int cell, count = self.label(cells, objects)
        memset(owner, 0, 2 * (count + 1))
        for cell in range(self.size):
            memcpy(&number, given + 2 * cell, 2)
            if number > count or (number == 0) != (objects[cell] == 0):
                return False
            if owner[number] not in (0, objects[cell]):
                return False
            owner[number] = objects[cell]
        return True

    def first_flaw(self, boards):
        """The (index, row, reason) of the first invalid board, or None."""
        cdef const uint8_t* source = self.boards(boards)
        cdef uint8_t cells[MAX_CELLS + 1]
        cdef const char* reason
        cdef Py_ssize_t index
        cdef int cell
        cells[self.size] = WALL
        for index in range(len(boards)):
            cell = 0
            memcpy(cells, source + index * self.size, self.size)
            reason = self.flaw(cells, &cell)
            if reason != NULL:
                return index, cell // self.width, reason.decode("ascii")
        return None

    def count_objects(self, boards):
        cdef const uint8_t* source = self.boards(boards)
        cdef uint16_t objects[MAX_CELLS + 1]
        cdef Py_ssize_t index
        counts = np.empty(len(boards), np.int32)
        cdef int* out = <int*>pointer(counts, cnp.NPY_INT32, len(boards))
        for index in range(len(boards)):
            out[index] = self.label(source + index * self.size, objects)
        return counts

    def objects(self, board):
        """Each cell's object number, or 0."""
        objects = np.empty((self.height, self.width), np.uint16)
        self.label(
            <uint8_t*>pointer(board, cnp.NPY_UINT8, self.size),
            <uint16_t*>pointer(objects, cnp.NPY_UINT16, self.size),
        )
        return objects

    def is_solved(self, board):
        cdef list memory = []
        cdef Position position
        position.cells = self.copy_board(memory, board)
        self.begin(&position)
        return position.remaining == 0

    def play(self, board, actions):
        """The first board and the board after each action."""
        cdef list memory = []
        cdef Position position
        cdef Change change
        cdef Py_ssize_t step
        actions = list(actions)
        boards = np.empty((len(actions) + 1, self.height, self.width), np.uint8)
        cdef uint8_t* out = <uint8_t*>self.boards(boards)
        position.cells = self.copy_board(memory, board)
        self.begin(&position)
        memcpy(out, position.cells, self.size)
        for step, action in enumerate(actions, 1):
            if not 0 <= action < self.action_count:
                raise ValueError(f"action {action} is outside 0..{self.action_count - 1}")
            self.move(&position, action, &change)
            memcpy(out + step * self.size, position.cells, self.size)
        return boards
