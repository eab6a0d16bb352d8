# What the best-first search needs: a space of fixed-size keys, and a heuristic over them.
from libc.stdint cimport uint64_t

from .game cimport Game


cdef class Space:
    cdef readonly Game game
    cdef int words              # 64-bit words in a key
    cdef uint64_t* start
    cdef uint64_t* successors   # `expand` fills these three
    cdef int* costs
    cdef int* labels            # whatever `actions` needs to spell the move out
    cdef int arrival            # the label that led to the key being expanded; -1 if unknown
    cdef list memory

    cdef int reserve(self, int words, int branching) except -1
    cdef bint is_goal(self, const uint64_t* key) noexcept nogil
    cdef int expand(self, const uint64_t* key) noexcept nogil
    # The environment actions for a path from the start.
    cdef list actions(self, list labels)


cdef class Heuristic:
    cdef readonly Space space
    cdef readonly bint admissible
    cdef int batch              # nodes to gather for one call of `score`
    cdef list memory

    # Estimate consecutive keys. Infinity says that no goal can be reached.
    cdef int score(self, const uint64_t* keys, int count, float* out) except -1 nogil
    cdef float estimate(self, const uint64_t* key) noexcept nogil
