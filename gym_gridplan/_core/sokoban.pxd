from libc.stdint cimport int16_t, uint8_t, uint16_t

from .game cimport Game

cpdef enum:
    BOX = 2
    PLAYER = 3

cdef enum:
    BLOCKED = -1
    UNSEEN = 32767


cdef class Sokoban(Game):
    # Walking distances from a cell, as if there were no boxes; returns the cells reached.
    cdef int room(
        self, const uint8_t* cells, int start, int16_t* distance, uint16_t* reached
    ) noexcept nogil


cdef inline int walk(
    const uint16_t* neighbour, int start, int16_t* distance, uint16_t* reached
) noexcept nogil:
    """Breadth-first distances over UNSEEN cells. `reached` needs one spare item."""
    cdef int head = 0, tail = 1, cell, direction, other
    cdef int16_t further, old
    distance[start] = 0
    reached[0] = start
    while head < tail:
        cell = reached[head]
        head += 1
        further = distance[cell] + 1
        for direction in range(4):
            # No branches: they would be mispredicted half the time.
            other = neighbour[4 * cell + direction]
            old = distance[other]
            reached[tail] = other
            tail += old == UNSEEN
            distance[other] = min(old, further)
    return tail
