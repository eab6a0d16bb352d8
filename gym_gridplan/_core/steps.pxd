from libc.stdint cimport uint8_t

from .game cimport PARTS
from .search cimport Heuristic, Space


cdef class StepSpace(Space):
    cdef int part_cost[PARTS]
    cdef bint slides
    cdef int* legal


cdef class BoardHeuristic(Heuristic):
    # The space's first board. Every key of a StepSpace is a board, too.
    cdef const uint8_t* cells
