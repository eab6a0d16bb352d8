"""The one best-first search: A*, greedy, and with a zero heuristic, blind."""
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from .arrays cimport allocate
from .nodes cimport Node, NodeTable

cnp.import_array()

cpdef enum Outcome:
    SOLVED
    UNSOLVABLE
    OUT_OF_TIME
    OUT_OF_NODES
    OUT_OF_MEMORY
    RUNNING

cdef double POLL_SECONDS = 0.02


cdef class Space:
    def __cinit__(self, Game game not None, *args, **kwargs):
        self.game, self.arrival, self.memory = game, -1, []

    cdef int reserve(self, int words, int branching) except -1:
        self.words = words
        self.start = <uint64_t*>allocate(self.memory, 8 * words)
        self.successors = <uint64_t*>allocate(self.memory, <Py_ssize_t>8 * words * branching)
        self.costs = <int*>allocate(self.memory, sizeof(int) * branching)
        self.labels = <int*>allocate(self.memory, sizeof(int) * branching)
        return 0

    cdef bint is_goal(self, const uint64_t* key) noexcept nogil:
        return False

    cdef int expand(self, const uint64_t* key) noexcept nogil:
        return 0

    cdef list actions(self, list labels):
        return labels


cdef class Heuristic:
    """Zero everywhere, until a subclass knows better."""

    def __cinit__(self, Space space not None, *args, **kwargs):
        self.space, self.admissible, self.batch, self.memory = space, True, 1, []

    cdef int score(self, const uint64_t* keys, int count, float* out) except -1 nogil:
        cdef Py_ssize_t index
        for index in range(count):
            out[index] = self.estimate(keys + index * self.space.words)
        return 0

    cdef float estimate(self, const uint64_t* key) noexcept nogil:
        return 0

    def at_start(self):
        cdef float value
        self.score(self.space.start, 1, &value)
        return value


cdef class Search:
    """One run from the start of the heuristic's space. `stopped()` is polled, like Ctrl-C."""

    cdef Space space
    cdef Heuristic heuristic
    cdef NodeTable table
    cdef bint greedy
    cdef double deadline, next_poll, node_limit
    cdef object stopped
    cdef size_t goal
    cdef readonly size_t scored
    cdef float lowest           # estimate so far
    cdef long long lowest_at    # the expansions before it was seen
    cdef readonly long long expanded

    def __cinit__(
        self, Heuristic heuristic not None, bint greedy, double time_limit, double node_limit,
        double memory_limit, stopped,
    ):
        self.space, self.heuristic, self.greedy = heuristic.space, heuristic, greedy
        self.table = NodeTable(self.space.words, memory_limit)
        self.node_limit, self.stopped, self.lowest = node_limit, stopped, INFINITY
        self.deadline, self.next_poll = monotonic() + time_limit, monotonic() + POLL_SECONDS

    def run(self):
        cdef int outcome = RUNNING
        if not self.table.make_room(1):
            return OUT_OF_MEMORY
        self.table.nodes[self.table.find_or_add(self.space.start)] = Node(0, 0, -1, False)
        with nogil:
            while outcome == RUNNING:
                outcome = self.advance()
        return outcome

    def plan(self):
        """The actions and the cost of the path to the goal that `run` found."""
        cdef size_t node = self.goal
        labels = []
        while node:
            labels.append(self.table.nodes[node].label)
            node = self.table.nodes[node].parent
        return self.space.actions(labels[::-1]), self.table.nodes[self.goal].cost

    cdef inline void enqueue(self, size_t node) noexcept nogil:
        cdef float priority = self.table.estimates[node]
        cdef uint32_t bits
        if priority == INFINITY:
            return
        if not self.greedy:
            priority += self.table.nodes[node].cost
        priority += <float>0  # -0 becomes 0
        memcpy(&bits, &priority, 4)
        bits = ~bits if bits >> 31 else bits | 0x80000000U  # now integers sort as the floats do
        # Ties: greedy search takes the oldest node, and A* the newest, which lies deepest.
        self.table.push(<uint64_t>bits << 32 | <uint32_t>(node if self.greedy else ~node))

    cdef int advance(self) except -1 nogil:
        """Score the new nodes in one call, then expand until there is a batch of new ones."""
        cdef size_t node, count = self.table.count
        cdef int outcome
        if count > self.scored:
            self.heuristic.score(
                self.table.keys + self.scored * self.space.words,
                count - self.scored,
                self.table.estimates + self.scored,
            )
            if not self.table.make_room(count - self.scored):
                return OUT_OF_MEMORY
            for node in range(self.scored, count):
                self.enqueue(node)
                if self.table.estimates[node] < self.lowest:
                    self.lowest, self.lowest_at = self.table.estimates[node], self.expanded
            self.scored = count
        if self.table.open_count == 0:
            return UNSOLVABLE
        # A batch wastes expansions while the estimates fall, so it grows only on a plateau.
        count += min(self.heuristic.batch, 1 + (self.expanded - self.lowest_at) // 4)
        while self.table.open_count and self.table.count < count:
            node = <uint32_t>self.table.pop()
            outcome = self.visit(node if self.greedy else <uint32_t>~node)
            if outcome != RUNNING:
                return outcome
        return RUNNING

    cdef inline int visit(self, size_t node) except -1 nogil:
        cdef int index, count, cost, words = self.space.words
        cdef size_t child, known
        if self.table.nodes[node].closed:
            return RUNNING
        if self.space.is_goal(self.table.keys + node * words):
            self.goal = node
            return SOLVED
        if self.expanded >= self.node_limit:
            return OUT_OF_NODES
        # Reading the clock costs a tenth of a small expansion, and nothing beside a large one.
        if (self.expanded & 15 == 0 or words > 8 or self.heuristic.batch > 1) and self.is_late():
            return OUT_OF_TIME
        self.table.nodes[node].closed = True
        self.expanded += 1
        self.space.arrival = self.table.nodes[node].label
        count = self.space.expand(self.table.keys + node * words)
        self.space.arrival = -1
        if not self.table.make_room(count):
            return OUT_OF_MEMORY
        for index in range(count):
            known = self.table.count
            child = self.table.find_or_add(self.space.successors + <size_t>index * words)
            cost = self.table.nodes[node].cost + self.space.costs[index]
            if child == known or (cost < self.table.nodes[child].cost and not self.greedy):
                self.table.nodes[child] = Node(node, cost, self.space.labels[index], False)
                if child < self.scored:
                    self.enqueue(child)
        return RUNNING

    cdef int is_late(self) except -1 nogil:
        cdef double now = monotonic()
        if now >= self.next_poll:
            self.next_poll = now + POLL_SECONDS
            with gil:
                PyErr_CheckSignals()
                if self.stopped():
                    return True
        return now >= self.deadline
