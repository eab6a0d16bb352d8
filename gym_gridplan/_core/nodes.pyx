"""A search's memory: nodes found by key, and the queue of those still open."""
cimport cython
from libc.stdlib cimport calloc, free, realloc

cdef enum:
    FIRST_CAPACITY = 4096
    MOST_NODES = 1 << 30


cdef bint resize(void** block, size_t size) noexcept nogil:
    cdef void* moved = realloc(block[0], size)
    if moved != NULL:
        block[0] = moved
    return moved != NULL


cdef bint rehash(NodeTable table, size_t slot_count) noexcept nogil:
    cdef uint64_t* slots = <uint64_t*>calloc(slot_count, 8)
    cdef size_t old, slot
    if slots == NULL:
        return False
    for old in range(table.slot_mask + 1 if table.slots else 0):
        if table.slots[old]:
            slot = (table.slots[old] >> 32) & (slot_count - 1)
            while slots[slot]:
                slot = (slot + 1) & (slot_count - 1)
            slots[slot] = table.slots[old]
    free(table.slots)
    table.slots, table.slot_mask = slots, slot_count - 1
    return True


@cython.final
cdef class NodeTable:
    def __cinit__(self, int words, double memory_limit):
        self.words, self.memory_limit = words, memory_limit

    def __dealloc__(self):
        free(self.keys)
        free(self.nodes)
        free(self.estimates)
        free(self.slots)
        free(self.open)

    cdef bint make_room(self, size_t extra) noexcept nogil:
        cdef size_t wanted = max(self.count, self.open_count) + extra
        if wanted <= self.capacity:
            return True
        # Beside its own fields, a node has a place in the queue and up to six hash slots.
        cdef size_t node_bytes = 8 * self.words + sizeof(Node) + sizeof(float) + 8 + 48
        cdef size_t most = <size_t>min(self.memory_limit / node_bytes, <double>MOST_NODES)
        cdef size_t capacity = min(most, max(<size_t>FIRST_CAPACITY, 2 * self.capacity, wanted))
        cdef size_t slot_count = 16
        if wanted > capacity:
            return False
        while slot_count < 2 * capacity:
            slot_count *= 2
        if not (
            resize(<void**>&self.keys, capacity * 8 * self.words)
            and resize(<void**>&self.nodes, capacity * sizeof(Node))
            and resize(<void**>&self.estimates, capacity * sizeof(float))
            and resize(<void**>&self.open, capacity * 8)
            and (slot_count == self.slot_mask + 1 or rehash(self, slot_count))
        ):
            return False
        self.capacity = capacity
        return True

    cdef size_t find_or_add(self, const uint64_t* key) noexcept nogil:
        cdef uint64_t code = 0, differs
        cdef size_t slot, node
        cdef int word, words = self.words
        for word in range(words):
            code = ((code << 29 | code >> 35) ^ key[word]) * 0x9E3779B97F4A7C15ULL
        code = (code ^ code >> 29) * 0xBF58476D1CE4E5B9ULL >> 32
        slot = code & self.slot_mask
        while self.slots[slot]:
            if self.slots[slot] >> 32 == code:
                node = <uint32_t>self.slots[slot] - 1
                differs = 0
                for word in range(words):
                    differs |= self.keys[node * words + word] ^ key[word]
                if not differs:
                    return node
            slot = (slot + 1) & self.slot_mask
        node = self.count
        self.count += 1
        self.slots[slot] = code << 32 | self.count
        for word in range(words):
            self.keys[node * words + word] = key[word]
        return node

    cdef void push(self, uint64_t entry) noexcept nogil:
        cdef uint64_t* heap = self.open
        cdef size_t hole = self.open_count
        self.open_count += 1
        while hole and heap[(hole - 1) // 2] > entry:
            heap[hole] = heap[(hole - 1) // 2]
            hole = (hole - 1) // 2
        heap[hole] = entry

    cdef uint64_t pop(self) noexcept nogil:
        cdef uint64_t* heap = self.open
        cdef size_t count = self.open_count - 1, hole = 0, child = 1
        cdef uint64_t first = heap[0], last = heap[count]
        self.open_count = count
        # Sink the hole to the bottom without comparing with `last`: fewer mispredictions.
        while child < count:
            child += heap[child + 1] < heap[child]
            heap[hole] = heap[child]
            hole, child = child, 2 * child + 1
        while hole and heap[(hole - 1) // 2] > last:
            heap[hole] = heap[(hole - 1) // 2]
            hole = (hole - 1) // 2
        heap[hole] = last
        return first
