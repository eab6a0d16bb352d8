"""Lower bounds on the cost of a Sokoban position."""
cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from .arrays cimport allocate
from .game cimport MARK, WALL
from .search cimport Heuristic
from .sokoban cimport BLOCKED, BOX, UNSEEN
from .sokoban_pushes cimport PushSpace, pull_distances
from .steps cimport BoardHeuristic

cnp.import_array()

cdef enum:
    MOST_MATCHED = 64           # with more boxes, each simply takes its nearest target
    MOST_PAIR_STATES = 1 << 22
    NEVER = 0xFFFF
    FAR = 1 << 28


@cython.final
cdef class Matching(Heuristic):
    """The larger of two bounds.

    One gives each box a target of its own so that the pushes are fewest. The other is the exact
    number of moves that the worst pair of boxes needs if it is alone, walking included; it also
    finds every deadlock of two boxes.
    """

    cdef PushSpace pushes
    cdef int boxes
    cdef int16_t* to_target     # [square, target]
    cdef uint16_t* pair_moves   # [higher square, lower square, player]
    # The Hungarian method's state. It carries over, so one moved box costs one augmentation.
    cdef int box_of[MOST_MATCHED]       # the square matched with each target, or -1
    cdef int price[MOST_MATCHED]
    cdef uint8_t* wanted

    def __cinit__(self, PushSpace space):
        cdef int target, square, columns = space.boxes if space.boxes <= MOST_MATCHED else 1
        self.pushes, self.boxes = space, space.boxes
        self.to_target = <int16_t*>allocate(self.memory, 2 * space.live * columns)
        self.wanted = <uint8_t*>allocate(self.memory, space.squares)
        for target in range(columns):
            self.box_of[target] = -1
            for square in range(space.squares):
                space.scratch[square] = UNSEEN
                space.reached[square] = square + target
            space.scratch[space.squares] = BLOCKED
            pull_distances(
                space.neighbour, space.squares, space.scratch, space.reached, space.boxes // columns
            )
            for square in range(space.live):
                self.to_target[square * columns + target] = space.scratch[square]
        cdef size_t states = <size_t>space.live * space.live * space.squares
        cdef list temporary = []
        cdef uint32_t* queue
        if space.boxes >= 2 and states <= MOST_PAIR_STATES and not space.hopeless:
            self.pair_moves = <uint16_t*>allocate(self.memory, 2 * states)
            queue = <uint32_t*>allocate(temporary, 4 * (states // 2 + 1))
            with nogil:
                memset(self.pair_moves, 0xFF, 2 * states)
                self.solve_pairs(queue)

    cdef inline uint32_t pair_state(self, int one, int other, int player) noexcept nogil:
        return (max(one, other) * self.pushes.live + min(one, other)) * self.pushes.squares + player

    cdef void solve_pairs(self, uint32_t* queue) noexcept nogil:
        """Play backwards from every way to put two boxes on targets."""
        cdef const uint16_t* neighbour = self.pushes.neighbour
        cdef uint16_t* moves = self.pair_moves
        cdef uint32_t squares = self.pushes.squares, live = self.pushes.live, state, earlier
        cdef uint32_t one, other, player, back, ahead, head = 0, tail = 0
        cdef int direction, further
        for one in range(<uint32_t>self.boxes):
            for other in range(one):
                for player in range(squares):
                    if player != one and player != other:
                        queue[tail] = self.pair_state(one, other, player)
                        moves[queue[tail]] = 0
                        tail += 1
        while head < tail:
            state = queue[head]
            head += 1
            player, one, other = state % squares, state // squares // live, state // squares % live
            further = min(moves[state] + 1, NEVER - 1)
            for direction in range(4):
                back = neighbour[4 * player + direction]
                if back == squares or back == one or back == other:
                    continue
                earlier = state - player + back
                queue[tail] = earlier
                tail += moves[earlier] == NEVER
                moves[earlier] = min(moves[earlier], further)
                ahead = neighbour[4 * player + (direction ^ 1)]
                if (ahead == one or ahead == other) and player < live:
                    earlier = self.pair_state(player, one + other - ahead, back)
                    queue[tail] = earlier
                    tail += moves[earlier] == NEVER
                    moves[earlier] = min(moves[earlier], further)

    cdef float estimate(self, const uint64_t* key) noexcept nogil:
        cdef const uint16_t* boxes = <uint16_t*>key
        cdef int one, other, moves = 0, pushes = 0
        if self.pushes.hopeless:
            return INFINITY
        if self.pair_moves:
            for one in range(self.boxes):
                for other in range(one):
                    moves = max(moves, self.pair_moves[
                        self.pair_state(boxes[one], boxes[other], boxes[self.boxes])
                    ])
            if moves == NEVER:
                return INFINITY
        if self.boxes > MOST_MATCHED:
            for one in range(self.boxes):
                pushes += self.to_target[boxes[one]]
        else:
            pushes = self.match(boxes)
            if pushes < 0:
                return INFINITY
        return max(pushes, moves * self.pushes.count_walking)

    cdef int match(self, const uint16_t* boxes) noexcept nogil:
        """The fewest pushes of any matching, or -1 if some box is left without a target."""
        cdef int index, pushes, total = 0, least = FAR, count = self.boxes
        for index in range(count):
            self.wanted[boxes[index]] = True
        for index in range(count):
            least = min(least, self.price[index])
            if self.box_of[index] >= 0 and self.wanted[self.box_of[index]]:
                self.wanted[self.box_of[index]] = False
            else:
                self.box_of[index] = -1
        for index in range(count):
            self.price[index] -= least  # only differences matter, and they stay bounded
        for index in range(count):
            if self.wanted[boxes[index]]:
                self.wanted[boxes[index]] = False
                self.augment(boxes[index])
        for index in range(count):
            pushes = self.to_target[self.box_of[index] * count + index]
            if pushes == UNSEEN:
                return -1
            total += pushes
        return total

    cdef inline int reduced(self, int box, int target) noexcept nogil:
        cdef int pushes = self.to_target[box * self.boxes + target]
        # Dearer than any whole matching, so an impossible pair is chosen only if it must be.
        return (1 << 21 if pushes == UNSEEN else pushes) + self.price[target]

    cdef void augment(self, int box) noexcept nogil:
        """Match one more box along the cheapest alternating path (Dijkstra over targets)."""
        cdef int cost[MOST_MATCHED]
        cdef int came_from[MOST_MATCHED]
        cdef uint64_t done = 0
        cdef int target, nearest, least, base, count = self.boxes
        for target in range(count):
            cost[target], came_from[target] = self.reduced(box, target), -1
        while True:
            nearest, least = 0, 4 * FAR
            for target in range(count):
                if not done >> target & 1 and cost[target] < least:
                    nearest, least = target, cost[target]
            if self.box_of[nearest] < 0:
                break
            done |= 1ULL << nearest
            base = least - self.reduced(self.box_of[nearest], nearest)
            for target in range(count):
                if base + self.reduced(self.box_of[nearest], target) < cost[target]:
                    cost[target] = base + self.reduced(self.box_of[nearest], target)
                    came_from[target] = nearest
        for target in range(count):
            if done >> target & 1:
                self.price[target] += least - cost[target]
        while came_from[nearest] >= 0:
            self.box_of[nearest] = self.box_of[came_from[nearest]]
            nearest = came_from[nearest]
        self.box_of[nearest] = box


cdef class Manhattan(BoardHeuristic):
    """Each box's Manhattan distance to its nearest target; a box in a corner is hopeless."""

    cdef float* box_cost

    def __cinit__(self, space):
        cdef int cell, other, width = self.space.game.width, size = self.space.game.size
        cdef const uint16_t* around
        self.box_cost = <float*>allocate(self.memory, 4 * size)
        for cell in range(size):
            around = self.space.game.neighbour + 4 * cell
            self.box_cost[cell] = INFINITY
            if (
                WALL in (self.cells[around[0]], self.cells[around[1]])
                and WALL in (self.cells[around[2]], self.cells[around[3]])
            ):
                continue
            for other in range(size):
                if self.cells[other] & MARK:
                    self.box_cost[cell] = min(
                        self.box_cost[cell],
                        abs(cell // width - other // width) + abs(cell % width - other % width),
                    )

    cdef float estimate(self, const uint64_t* key) noexcept nogil:
        cdef const uint8_t* cells = <uint8_t*>key
        cdef float total = 0
        cdef int cell
        for cell in range(self.space.game.size):
            if cells[cell] == BOX:
                total += self.box_cost[cell]
        return total
