"""Search over whole boards, moved by the very rules that the environment uses."""
cimport numpy as cnp
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from .arrays cimport allocate, pointer
from .game cimport Change, Game, Position
from .nodes cimport NodeTable

import numpy as np

cnp.import_array()

cdef enum:
    REPEAT = 1 << 20  # a label is an action, plus this for each further cell of a slide


cdef inline int follow(Game game, int action) noexcept nogil:
    """The action that moves the same piece on, after `action` has moved it."""
    return 4 * game.neighbour[action] + (action & 3)


cdef class StepSpace(Space):
    """A move costs `costs.get(part, 1)`. With `slides`, it may go any distance in a line."""

    def __cinit__(self, Game game, board, dict costs not None, bint slides=False):
        cdef uint8_t* cells = game.copy_board(self.memory, board)
        cdef int part, branching = 4 * (1 + int(game.objects(board).max()))
        if slides:
            branching = 4 * game.size  # each empty cell is entered from at most four sides
        self.reserve(game.size // 8 + 1, min(branching, game.action_count) + 1)
        memcpy(self.start, cells, 8 * self.words)
        for part in range(PARTS):
            self.part_cost[part] = costs.get(part, 1)
        self.slides = slides
        self.legal = <int*>allocate(self.memory, sizeof(int) * game.action_count)

    cdef bint is_goal(self, const uint64_t* key) noexcept nogil:
        cdef Position position
        position.cells = <uint8_t*>key
        self.game.begin(&position)
        return position.remaining == 0

    cdef int expand(self, const uint64_t* key) noexcept nogil:
        cdef Position parent, child
        cdef Change change
        cdef const uint64_t* source
        cdef uint64_t* target
        cdef int index, word, action, label, count = 0, words = self.words, just_slid = -1
        parent.cells = <uint8_t*>key
        self.game.begin(&parent)
        if self.slides and self.arrival >= 0:
            # Wherever the last piece could slide now, it could have gone in one move.
            action = self.arrival % REPEAT
            for _ in range(self.arrival // REPEAT + 1):
                action = follow(self.game, action)
            just_slid = action >> 2
        for index in range(self.game.moves(&parent, self.legal)):
            action = label = self.legal[index]
            if action >> 2 == just_slid:
                continue
            source, child = key, parent
            while True:
                target = self.successors + <size_t>count * words
                for word in range(words):
                    target[word] = source[word]
                child.cells = <uint8_t*>target
                if not self.game.move(&child, action, &change):
                    break
                self.costs[count], self.labels[count] = self.part_cost[change.part], label
                count += 1
                if not self.slides:
                    break
                source, action, label = target, follow(self.game, action), label + REPEAT
        return count

    cdef list actions(self, list labels):
        cdef int action
        actions = []
        for label in labels:
            action = label % REPEAT
            for _ in range(label // REPEAT + 1):
                actions.append(action)
                action = follow(self.game, action)
        return actions

    def explore(self, size_t most):
        """Every reachable board and its fewest moves to a goal (-1 if none); None past `most`."""
        cdef NodeTable table = NodeTable(self.words, float("inf"))
        cdef size_t node = 0, edges = 0, room = 1 << 14, index, count
        cdef cnp.ndarray ends = np.empty((room, 2), np.int32)
        cdef int* end = <int*>ends.data
        if not table.make_room(1):
            raise MemoryError
        table.find_or_add(self.start)
        with nogil:
            while node < table.count <= most:
                count = self.expand(table.keys + node * self.words)
                if not table.make_room(count):
                    break
                if edges + count > room:
                    room = 4 * (edges + count)
                    with gil:
                        ends = np.resize(ends, (room, 2))
                        end = <int*>ends.data
                for index in range(count):
                    end[2 * edges] = node
                    end[2 * edges + 1] = table.find_or_add(self.successors + index * self.words)
                    edges += 1
                node += 1
        if node < table.count:
            return None
        cdef cnp.ndarray distances = np.full(table.count, -1, np.int32)
        for node in range(table.count):
            if self.is_goal(table.keys + node * self.words):
                (<int*>distances.data)[node] = 0
        spread_back(end, edges, <int*>distances.data, table.count)
        return to_boards(self, table.keys, table.count), distances


cdef int spread_back(const int* end, size_t edges, int* distance, size_t nodes) except -1:
    """Breadth-first search against the edges, from the nodes at distance 0."""
    cdef list memory = []
    cdef int* last = <int*>allocate(memory, 4 * nodes)  # linked lists of incoming edges, from 1
    cdef int* previous = <int*>allocate(memory, 4 * (edges + 1))
    cdef int* queue = <int*>allocate(memory, 4 * nodes)
    cdef size_t edge, node, head = 0, tail = 0
    for edge in range(edges):
        previous[edge + 1] = last[end[2 * edge + 1]]
        last[end[2 * edge + 1]] = edge + 1
    for node in range(nodes):
        if distance[node] == 0:
            queue[tail] = node
            tail += 1
    while head < tail:
        edge = last[queue[head]]
        while edge:
            node = end[2 * (edge - 1)]
            if distance[node] < 0:
                distance[node] = distance[queue[head]] + 1
                queue[tail] = node
                tail += 1
            edge = previous[edge]
        head += 1
    return 0


cdef cnp.ndarray to_boards(Space space, const uint64_t* keys, size_t count):
    cdef cnp.ndarray boards = np.empty((count, space.game.height, space.game.width), np.uint8)
    cdef size_t index, size = space.game.size
    for index in range(count):
        memcpy(boards.data + index * size, keys + index * space.words, size)
    return boards


cdef class BoardHeuristic(Heuristic):
    def __cinit__(self, StepSpace space, *args, **kwargs):
        self.cells = <uint8_t*>space.start


cdef class FunctionHeuristic(BoardHeuristic):
    """Calls `function(boards)`, which returns float32 values, on up to about `batch` boards."""

    cdef object function

    def __cinit__(self, space, function, int batch):
        self.function, self.batch, self.admissible = function, max(1, batch), False

    cdef int score(self, const uint64_t* keys, int count, float* out) except -1 nogil:
        with gil:
            values = self.function(to_boards(self.space, keys, count))
            memcpy(out, pointer(values, cnp.NPY_FLOAT32, count), count * sizeof(float))
        return 0
