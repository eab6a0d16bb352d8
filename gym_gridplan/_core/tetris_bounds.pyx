"""A lower bound for planning Tetris that knows the pieces must all fit below the line.

Put a price on each cell where pieces may rest. Let every piece, alone on the board, choose the
resting place with the least travel cost plus price. No two pieces really share a cell, so the
sum of those choices, less the sum of all prices, never exceeds the true cost. Subgradient ascent
finds prices that make the bound high, and the result is one look-up for each piece.
"""
cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, ceil
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from .arrays cimport allocate
from .game cimport FLOOR, MARK, PART, PARTS, WALL
from .pieces cimport Pattern, PieceGame
from .steps cimport BoardHeuristic, StepSpace

cnp.import_array()

cdef enum:
    PRICINGS = 8            # the bound is the best of this many sets of prices
    ROUNDS = 200
    WORK = 1 << 24          # the most place look-ups for one pricing, so large boards stay quick
    FIRST_REPRICING = 2048  # estimates; the gap doubles each time

cdef struct Place:
    int cell, part
    int count               # of covered cells; 0 if a piece may not rest here
    int covered[3]
    int next[4]             # by direction; 0 for none


@cython.final
cdef class Packing(BoardHeuristic):
    cdef PieceGame game
    cdef Place* places
    cdef int* place_of      # [cell * PARTS + part]; 0 is a blank place that costs nothing
    cdef int* move_cost
    cdef float* bound       # [place, pricing]
    cdef float total_price[PRICINGS]
    cdef double* price
    cdef double* best_price
    cdef int* demand
    cdef int* queue
    cdef int* travel        # [piece, place]
    cdef int place_count, pieces, pricings
    cdef long long estimates, next_repricing
    cdef bint overfull

    def __cinit__(self, StepSpace space):
        cdef PieceGame game = space.game
        cdef int cell, part, index, room = 0
        self.game, self.move_cost = game, space.part_cost
        self.place_of = <int*>allocate(self.memory, 4 * game.size * PARTS)
        self.places = <Place*>allocate(self.memory, sizeof(Place) * (game.size * PARTS + 1))
        self.place_count = 1
        for cell in range(game.size):
            room += (0 < self.cells[cell] < MARK) - (self.cells[cell] & PART > FLOOR)
            self.pieces += game.is_anchor[self.cells[cell] & PART]
            for part in range(PARTS):
                if game.is_anchor[part] and game.fits[cell * PARTS + part]:
                    self.add_place(cell, part)
        self.overfull = room < 0
        for index in range(1, self.place_count):
            self.link(&self.places[index])
        self.bound = <float*>allocate(self.memory, 4 * PRICINGS * self.place_count)
        self.price = <double*>allocate(self.memory, 8 * game.size)
        self.best_price = <double*>allocate(self.memory, 8 * game.size)
        self.demand = <int*>allocate(self.memory, 4 * game.size)
        self.queue = <int*>allocate(self.memory, 4 * self.place_count)
        self.next_repricing = FIRST_REPRICING
        if <long long>self.pieces * self.place_count <= WORK:
            self.travel = <int*>allocate(self.memory, 4 * self.pieces * self.place_count)
        with nogil:
            self.tabulate()  # with no prices: the plain distances
            self.reprice(self.cells)

    cdef void add_place(self, int cell, int part) noexcept:
        cdef const Pattern* shape = &self.game.shape[part]
        cdef Place* place = &self.places[self.place_count]
        cdef int index
        place.cell, place.part, place.count = cell, part, shape.count
        for index in range(shape.count):
            place.covered[index] = cell + shape.offset[index]
            if self.cells[place.covered[index]] == WALL:
                return
            if self.cells[place.covered[index]] & MARK:
                place.count = 0
        self.place_of[cell * PARTS + part] = self.place_count
        self.place_count += 1

    cdef void link(self, Place* place) noexcept:
        cdef const Pattern* effect
        cdef int direction, index, cell, rule
        for direction in range(4):
            place.next[direction] = 0
            rule = 4 * place.part + direction
            if self.game.needs[2 * (place.cell * PARTS * 4 + rule)] == self.game.size:
                continue
            effect = &self.game.effect[rule]
            for index in range(effect.count):
                if self.game.is_anchor[effect.part[index]]:
                    cell = place.cell + effect.offset[index]
                    place.next[direction] = self.place_of[cell * PARTS + effect.part[index]]

    cdef inline double rent(self, const Place* place) noexcept nogil:
        cdef double total = 0
        cdef int index
        for index in range(place.count):
            total += self.price[place.covered[index]]
        return total

    cdef void measure_travel(self, int start, int* travel) noexcept nogil:
        cdef int head = 0, tail = 1, direction, place, other
        memset(travel, 0xFF, 4 * self.place_count)
        travel[start], self.queue[0] = 0, start
        while head < tail:
            place = self.queue[head]
            head += 1
            for direction in range(4):
                other = self.places[place].next[direction]
                if other and travel[other] < 0:
                    travel[other] = travel[place] + self.move_cost[self.places[place].part]
                    self.queue[tail] = other
                    tail += 1

    cdef double choose_places(self) noexcept nogil:
        """The bound under today's prices; counts the demand for each cell on the way."""
        cdef double total = 0, least, cost
        cdef int piece, place, chosen, cell
        cdef const int* travel
        for cell in range(self.game.size):
            self.demand[cell] = 0
            total -= self.price[cell]
        for piece in range(self.pieces):
            travel = self.travel + piece * self.place_count
            least, chosen = INFINITY, 0
            for place in range(1, self.place_count):
                if travel[place] >= 0 and self.places[place].count:
                    cost = travel[place] + self.rent(&self.places[place])
                    if cost < least:
                        least, chosen = cost, place
            total += least
            for cell in range(self.places[chosen].count):
                self.demand[self.places[chosen].covered[cell]] += 1
        return total

    cdef void reprice(self, const uint8_t* cells) noexcept nogil:
        """Add the prices that suit this board."""
        cdef int cell, place, _round, piece = 0, size = self.game.size
        cdef double value, best = -INFINITY, step = 0.5
        if self.travel == NULL:
            return
        for cell in range(size):
            place = self.place_of[cell * PARTS + (cells[cell] & PART)]
            if place:
                self.measure_travel(place, self.travel + piece * self.place_count)
                piece += 1
        for _round in range(min(ROUNDS, WORK // max(1, self.pieces * self.place_count))):
            value = self.choose_places()
            if value > best:
                best = value
                memcpy(self.best_price, self.price, 8 * size)
            for cell in range(size):
                self.price[cell] = max(0, self.price[cell] + step * (self.demand[cell] - 1))
            step *= 0.975
        for cell in range(size):
            # Multiples of 1/64 add up exactly in float32, so rounding never overestimates.
            self.price[cell] = <int>(64 * self.best_price[cell] + 0.5) / 64.0
        self.tabulate()

    cdef void tabulate(self) noexcept nogil:
        """Store every place's least travel plus rent, over the oldest such table but the first."""
        cdef int column = 1 + (self.pricings - 1) % (PRICINGS - 1) if self.pricings else 0
        cdef float* bound = self.bound + column
        cdef const Place* place
        cdef int index, direction
        cdef float through
        cdef bint changed = True
        self.pricings += 1
        self.total_price[column] = 0
        for index in range(self.game.size):
            self.total_price[column] += self.price[index]
        for index in range(1, self.place_count):
            place = &self.places[index]
            bound[index * PRICINGS] = self.rent(place) if place.count else INFINITY
        while changed:
            changed = False
            for index in range(self.place_count - 1, 0, -1):
                place = &self.places[index]
                for direction in range(4):
                    through = bound[place.next[direction] * PRICINGS] + self.move_cost[place.part]
                    if place.next[direction] and through < bound[index * PRICINGS]:
                        bound[index * PRICINGS] = through
                        changed = True

    cdef float estimate(self, const uint64_t* key) noexcept nogil:
        cdef const uint8_t* cells = <uint8_t*>key
        cdef float total[PRICINGS]
        cdef const float* bound
        cdef float best = 0
        cdef int cell, column
        if self.overfull:
            return INFINITY
        self.estimates += 1
        if self.estimates == self.next_repricing:
            self.next_repricing *= 2
            self.reprice(cells)
        for column in range(PRICINGS):
            total[column] = -self.total_price[column]
        for cell in range(self.game.size):
            bound = self.bound + PRICINGS * self.place_of[cell * PARTS + (cells[cell] & PART)]
            for column in range(PRICINGS):
                total[column] += bound[column]
        for column in range(PRICINGS):
            best = max(best, total[column])
        return ceil(best)
