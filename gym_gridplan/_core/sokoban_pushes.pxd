from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from .search cimport Space


cdef class PushSpace(Space):
    # Squares are the cells that the player could ever reach, renumbered so that the `live`
    # ones, from which a box can still reach a target, come first, and the targets first of all.
    # Square `squares` is every wall. A key is the sorted box squares, then the player's.
    cdef int squares, live, boxes
    cdef bint count_walking
    cdef bint hopeless          # a box starts where it can never reach a target
    cdef uint16_t* neighbour
    cdef int16_t* distance
    cdef int16_t* scratch
    cdef uint16_t* reached
    cdef uint8_t* occupied
    cdef int first_player

    cdef int walk_from(self, const uint16_t* boxes, int player, int16_t* distance) noexcept nogil
    cdef void settle_player(self, uint16_t* key) noexcept nogil
    cdef bint frozen(self, int square, bint* off_target, int* budget) noexcept nogil


cdef void pull_distances(
    const uint16_t* neighbour, int wall, int16_t* distance, uint16_t* queue, int sources
) noexcept nogil
