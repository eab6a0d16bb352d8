# What the stepper, the search and the generators know about a game.
#
# A board is one byte a cell, row by row, followed by one WALL byte that stands for every cell
# off the board. Rules reach other cells only through tables that end there, so they stay in
# bounds whatever the bytes hold.
from libc.stdint cimport uint8_t, uint16_t

cpdef enum:
    WALL = 0
    FLOOR = 1
    PART = 31       # mask: what stands on the cell; each game numbers its parts from 2
    MARK = 32       # flag: the cell is a target, the exit or in the goal half
    MAX_SIDE = 128

cdef enum:
    PARTS = 32
    MAX_CELLS = 16384
    MAX_CHANGED = 6

cdef struct Position:
    uint8_t* cells
    int focus       # a cell that the game wants to find without scanning
    int remaining   # work left; zero exactly when solved

cdef struct Change:
    int source      # a cell that the moved object covered before the move
    int part        # what stood there
    int count
    int cells[MAX_CHANGED]  # every cell that it covered or now covers


cdef class Game:
    cdef readonly int height, width, size, action_count
    cdef uint16_t* neighbour    # [cell * 4 + direction], for up, down, left, right
    cdef uint8_t kind[PARTS]    # the kind of object that a part belongs to, or 0
    cdef list memory

    # Derive `focus` and `remaining` from the cells.
    cdef void begin(self, Position* position) noexcept nogil
    # Play an action in range. An illegal one changes nothing and returns false.
    cdef bint move(self, Position* position, int action, Change* change) noexcept nogil
    # Write one byte an action: is it legal?
    cdef void mask(self, Position* position, uint8_t* legal) noexcept nogil
    # List one action for each distinct move, and count them.
    cdef int moves(self, Position* position, int* actions) noexcept nogil
    # Number the objects from 1, cell by cell, and count them.
    cdef int label(self, const uint8_t* cells, uint16_t* objects) noexcept nogil
    # Say why this is no board of the game, and at which cell; NULL if it is one.
    cdef const char* flaw(self, const uint8_t* cells, int* cell) noexcept nogil

    cdef bint rearranges(self, const uint8_t* cells, const uint8_t* level) noexcept nogil
    cdef bint numbers_objects(self, const uint8_t* cells, const char* given) noexcept nogil
    cdef const uint8_t* boards(self, object array) except NULL
    cdef uint8_t* copy_board(self, list owner, object board) except NULL
