"""Sokoban levels by reverse play, after Racanière et al. (2017).

A random walk carves a room. Boxes start on their targets and are pulled away, so every level is
solvable. Of all positions seen, the one kept has the largest product of how often the player
changed boxes and how far the boxes moved.
"""
cimport cython
cimport numpy as cnp
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from .arrays cimport allocate
from .game cimport FLOOR, MARK, WALL
from .random cimport below
from .sokoban cimport BLOCKED, BOX, PLAYER, UNSEEN, Sokoban, walk

import numpy as np

cnp.import_array()

cdef enum:
    ROOMS = 50          # rooms to try for one level
    FEW_BOXES = 8       # more than these can seldom all be pulled clear
    TURN_PERCENT = 35
    PULL_ON_PERCENT = 60

# What the carving walk opens beside its own cell, as bits for up, down, left and right.
cdef int[5] STAMPS = [0b1100, 0b0011, 0b0110, 0b1010, 0b0101]


@cython.final
cdef class Generator:
    """`effort` is the number of pulls tried in each room; more gives harder levels."""

    cdef Sokoban game
    cdef int boxes, effort, floors
    cdef uint64_t random
    cdef uint8_t* cells
    cdef int16_t* room          # UNSEEN on floors, BLOCKED on walls
    cdef int16_t* distance
    cdef uint16_t* reached
    cdef uint16_t* floor        # the first `boxes` are the targets
    cdef uint16_t* box          # these two hold the boxes, then the player
    cdef uint16_t* best
    cdef int* pulls
    cdef list memory

    def __cinit__(self, Sokoban game not None, int boxes, int effort):
        cdef Py_ssize_t size = 2 * (game.size + 1)
        if min(game.height, game.width) < 3 or not 0 < boxes < game.size:
            raise ValueError("the boxes do not fit the board")
        self.game, self.boxes, self.effort, self.memory = game, boxes, effort, []
        self.room = <int16_t*>allocate(self.memory, size)
        self.distance = <int16_t*>allocate(self.memory, size)
        self.reached = <uint16_t*>allocate(self.memory, size)
        self.floor = <uint16_t*>allocate(self.memory, size)
        self.box = <uint16_t*>allocate(self.memory, size)
        self.best = <uint16_t*>allocate(self.memory, size)
        self.pulls = <int*>allocate(self.memory, 16 * (boxes + 1))

    def __call__(self, uint64_t seed):
        """One board, or None if no room worked."""
        cdef cnp.ndarray board = np.empty((self.game.height, self.game.width), np.uint8)
        cdef bint found = False
        cdef int _attempt
        self.random, self.cells = seed, <uint8_t*>board.data
        with nogil:
            for _attempt in range(ROOMS):
                self.carve()
                found = self.floors > 2 * self.boxes + 1 and self.scatter() and self.furnish()
                if found:
                    break
        return board if found else None

    cdef inline bint is_inner(self, int cell) noexcept nogil:
        cdef int row = cell // self.game.width, col = cell % self.game.width
        return 0 < row < self.game.height - 1 and 0 < col < self.game.width - 1

    cdef void carve(self) noexcept nogil:
        cdef int height = self.game.height, width = self.game.width, _step, side, stamp, other
        cdef int cell = (1 + below(&self.random, height - 2)) * width
        cdef int direction = below(&self.random, 4)
        cell += 1 + below(&self.random, width - 2)
        memset(self.cells, WALL, self.game.size)
        for _step in range(max(2 * (height + width), self.game.size // 3, 5 * self.boxes)):
            self.cells[cell] = FLOOR
            stamp = STAMPS[below(&self.random, 5)]
            for side in range(4):
                other = self.game.neighbour[4 * cell + side]
                if stamp >> side & 1 and self.is_inner(other):
                    self.cells[other] = FLOOR
            if below(&self.random, 100) < TURN_PERCENT:
                direction = below(&self.random, 4)
            if self.is_inner(self.game.neighbour[4 * cell + direction]):
                cell = self.game.neighbour[4 * cell + direction]
        self.floors = 0
        self.room[self.game.size] = BLOCKED
        for cell in range(self.game.size):
            self.room[cell] = UNSEEN if self.cells[cell] else BLOCKED
            self.floor[self.floors] = cell
            self.floors += self.cells[cell] == FLOOR
        for cell in range(self.boxes if self.floors > self.boxes else 0):
            other = cell + below(&self.random, self.floors - cell)
            self.floor[cell], self.floor[other] = self.floor[other], self.floor[cell]
            self.cells[self.floor[cell]] |= MARK

    cdef int look_around(self, const uint16_t* box) noexcept nogil:
        cdef int index
        memcpy(self.distance, self.room, 2 * (self.game.size + 1))
        for index in range(self.boxes):
            self.distance[box[index]] = BLOCKED
        return walk(self.game.neighbour, box[self.boxes], self.distance, self.reached)

    cdef int pull(self) noexcept nogil:
        """Pull a random box one cell or more; return which, or -1 if none can be pulled."""
        cdef const uint16_t* neighbour = self.game.neighbour
        cdef int index, direction, near, far, count = 0
        self.look_around(self.box)
        for index in range(4 * self.boxes):
            near = neighbour[4 * self.box[index >> 2] + (index & 3)]
            far = neighbour[4 * near + (index & 3)]
            self.pulls[count] = index
            count += (<unsigned>self.distance[near] < UNSEEN) & (self.distance[far] != BLOCKED)
        if count == 0:
            return -1
        index = self.pulls[below(&self.random, count)]
        index, direction = index >> 2, index & 3
        while True:
            self.box[index] = near = neighbour[4 * self.box[index] + direction]
            self.box[self.boxes] = far = neighbour[4 * near + direction]
            if (
                self.distance[neighbour[4 * far + direction]] == BLOCKED
                or below(&self.random, 100) >= PULL_ON_PERCENT
            ):
                return index

    cdef int displacement(self) noexcept nogil:
        """How far the boxes are from their own targets. Of a few, none may be on any target."""
        cdef int index, here, home, width = self.game.width, total = 0
        for index in range(self.boxes):
            here, home = self.box[index], self.floor[index]
            if not self.cells[here] & MARK:
                total += abs(here // width - home // width) + abs(here % width - home % width)
            elif self.boxes <= FEW_BOXES:
                return 0
        return total

    cdef bint scatter(self) noexcept nogil:
        cdef int spent = 0, moved, last, swaps, _depth
        cdef long long score, best = 0
        while spent < self.effort:
            memcpy(self.box, self.floor, 2 * self.boxes)
            self.box[self.boxes] = self.floor[
                self.boxes + below(&self.random, self.floors - self.boxes)
            ]
            last, swaps = -1, 0
            for _depth in range(min(self.effort, 12 * self.boxes)):
                spent += 1
                moved = self.pull()
                if moved < 0:
                    break
                swaps += moved != last
                last = moved
                score = <long long>swaps * self.displacement()
                if score > best:
                    best = score
                    memcpy(self.best, self.box, 2 * (self.boxes + 1))
            if best == 0 and 4 * spent > self.effort >= 48 * self.boxes:
                break  # this room is cramped: spend the rest on another
        return best > 0

    cdef bint furnish(self) noexcept nogil:
        """Put the boxes down, and the player on any plain floor within reach."""
        cdef int index, count = 0
        for index in range(self.look_around(self.best)):
            self.reached[count] = self.reached[index]
            count += self.cells[self.reached[index]] == FLOOR
        if count == 0:
            return False
        self.cells[self.reached[below(&self.random, count)]] = PLAYER
        for index in range(self.boxes):
            self.cells[self.best[index]] = self.cells[self.best[index]] & MARK | BOX
        return True
