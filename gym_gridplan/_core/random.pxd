# SplitMix64: the whole random state is one integer, so it is cheap to save and restore.
from libc.stdint cimport uint64_t


cdef inline uint64_t scramble(uint64_t z) noexcept nogil:
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t below(uint64_t* state, uint64_t bound) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return scramble(state[0]) % bound
