cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

cdef struct Node:
    uint32_t parent
    int32_t cost
    int32_t label
    uint32_t closed


@cython.final
cdef class NodeTable:
    cdef int words
    cdef size_t count, capacity, slot_mask, open_count
    cdef double memory_limit
    cdef uint64_t* keys
    cdef Node* nodes
    cdef float* estimates
    cdef uint64_t* slots        # open addressing: high half of the hash, then node + 1
    cdef uint64_t* open         # a binary heap: priority, then node

    # Grow so that this many nodes can be added and pushed; false if the limit forbids it.
    cdef bint make_room(self, size_t extra) noexcept nogil
    # The node with this key; a new one is the last, and its fields are the caller's to fill.
    cdef size_t find_or_add(self, const uint64_t* key) noexcept nogil
    cdef void push(self, uint64_t entry) noexcept nogil
    cdef uint64_t pop(self) noexcept nogil
