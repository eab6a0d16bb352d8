from libc.stdint cimport uint8_t, uint16_t

from .game cimport MAX_CHANGED, PARTS, Game

# Offsets count cells from the one that the action names.
cdef struct Pattern:
    int count
    int offset[MAX_CHANGED]
    uint8_t part[MAX_CHANGED]


cdef class PieceGame(Game):
    cdef Pattern shape[PARTS]           # the piece that a part belongs to
    cdef Pattern effect[PARTS * 4]      # what a move writes
    cdef uint8_t is_anchor[PARTS]
    cdef uint8_t* fits                  # [cell * PARTS + part]: is the whole piece on the board?
    cdef uint16_t* needs                # [cell, part, direction, 2]: cells that must be empty
