"""Sokoban as a search over pushes: the walk before each push is one breadth-first search."""
cimport numpy as cnp
from libc.string cimport memcpy

from .arrays cimport allocate
from .game cimport MARK, PART, Position
from .sokoban cimport BLOCKED, BOX, UNSEEN, Sokoban, walk

cnp.import_array()

cdef enum:
    EMPTY = 0
    MOVABLE = 1
    FIXED = 2
    FREEZE_BUDGET = 64  # boxes to look at for one push; the check is exponential without it


cdef void pull_distances(
    const uint16_t* neighbour, int wall, int16_t* distance, uint16_t* queue, int sources
) noexcept nogil:
    """Fewest pushes that take a lone box from each UNSEEN square to one of the queued ones."""
    cdef int head = 0, tail = sources, direction, square, behind
    while head < sources:
        distance[queue[head]] = 0
        head += 1
    head = 0
    while head < tail:
        for direction in range(4):
            square = neighbour[4 * queue[head] + direction]
            behind = neighbour[4 * square + direction]
            if behind != wall and distance[behind] != BLOCKED and distance[square] == UNSEEN:
                distance[square] = distance[queue[head]] + 1
                queue[tail] = square
                tail += 1
        head += 1


cdef class PushSpace(Space):
    """A push costs 1, plus the walk to it if `count_walking`."""

    def __cinit__(self, Sokoban game, board, bint count_walking):
        cdef int size = game.size, cell, index, direction, rank, sources = 0
        cdef Position position
        position.cells = game.copy_board(self.memory, board)
        game.begin(&position)
        cdef const uint8_t* cells = position.cells
        self.count_walking = count_walking
        self.distance = <int16_t*>allocate(self.memory, 2 * (size + 1))
        self.scratch = <int16_t*>allocate(self.memory, 2 * (size + 1))
        self.reached = <uint16_t*>allocate(self.memory, 2 * (size + 1))
        self.occupied = <uint8_t*>allocate(self.memory, size + 1)
        cdef uint16_t* square_of = <uint16_t*>allocate(self.memory, 2 * (size + 1))

        self.squares = game.room(cells, position.focus, self.distance, self.reached)
        for cell in range(size + 1):
            square_of[cell] = self.squares
            self.scratch[cell] = UNSEEN if 0 <= self.distance[cell] < UNSEEN else BLOCKED
            if self.scratch[cell] == UNSEEN and cells[cell] & MARK:
                self.reached[sources] = cell
                sources += 1
        pull_distances(game.neighbour, size, self.scratch, self.reached, sources)
        index = 0
        for rank in range(3):  # targets, other live squares, dead squares
            self.live = index
            for cell in range(size):
                if self.scratch[cell] >= 0 and rank == (
                    (self.scratch[cell] > 0) + (self.scratch[cell] == UNSEEN)
                ):
                    square_of[cell] = index
                    index += 1
        self.neighbour = <uint16_t*>allocate(self.memory, 8 * (size + 1))
        for cell in range(size + 1):
            if cell == size or square_of[cell] < self.squares:
                for direction in range(4):
                    self.neighbour[4 * square_of[cell] + direction] = (
                        square_of[game.neighbour[4 * cell + direction]]
                    )

        self.boxes = sources
        self.reserve(self.boxes // 4 + 1, 4 * self.boxes + 1)
        cdef uint16_t* key = <uint16_t*>self.start
        for cell in range(size):
            if cells[cell] & PART == BOX and square_of[cell] < self.live:
                self.occupied[square_of[cell]] = MOVABLE
            elif cells[cell] == BOX:
                self.hopeless = True
        index = 0
        for cell in range(self.live):
            if self.occupied[cell] and index < self.boxes:
                key[index] = cell
            index += self.occupied[cell]
            self.occupied[cell] = EMPTY
        self.hopeless |= index != self.boxes
        self.occupied[self.squares] = FIXED
        key[self.boxes] = self.first_player = square_of[position.focus]
        self.settle_player(key)

    cdef int walk_from(self, const uint16_t* boxes, int player, int16_t* distance) noexcept nogil:
        cdef int index
        for index in range(self.squares):
            distance[index] = UNSEEN
        distance[self.squares] = BLOCKED
        for index in range(self.boxes):
            distance[boxes[index]] = BLOCKED
        return walk(self.neighbour, player, distance, self.reached)

    cdef void settle_player(self, uint16_t* key) noexcept nogil:
        """When walking is free, one square stands for the player's whole region."""
        cdef int index
        cdef uint16_t least = key[self.boxes]
        if not self.count_walking:
            for index in range(self.walk_from(key, least, self.scratch)):
                least = min(least, self.reached[index])
            key[self.boxes] = least

    cdef bint is_goal(self, const uint64_t* key) noexcept nogil:
        return self.boxes == 0 or (<uint16_t*>key)[self.boxes - 1] < self.boxes

    cdef bint frozen(self, int square, bint* off_target, int* budget) noexcept nogil:
        """Can this box never move again? Also notes whether a frozen box misses its target."""
        cdef int axis, one, other
        cdef bint stuck = True, misplaced = square >= self.boxes
        budget[0] -= 1
        if budget[0] < 0:
            return False
        self.occupied[square] = FIXED
        for axis in range(2):
            one = self.neighbour[4 * square + 2 * axis]
            other = self.neighbour[4 * square + 2 * axis + 1]
            if not (
                self.occupied[one] == FIXED
                or self.occupied[other] == FIXED
                or (one >= self.live and other >= self.live)
                or (self.occupied[one] and self.frozen(one, &misplaced, budget))
                or (self.occupied[other] and self.frozen(other, &misplaced, budget))
            ):
                stuck = False
                break
        self.occupied[square] = MOVABLE
        off_target[0] |= stuck and misplaced
        return stuck

    cdef int expand(self, const uint64_t* key) noexcept nogil:
        cdef const uint16_t* boxes = <uint16_t*>key
        cdef uint16_t* child
        cdef int index, direction, box, ahead, walked, budget, count = 0
        cdef bint deadlock
        self.walk_from(boxes, boxes[self.boxes], self.distance)
        for index in range(self.boxes):
            self.occupied[boxes[index]] = MOVABLE
        for index in range(self.boxes):
            box = boxes[index]
            self.occupied[box] = EMPTY
            for direction in range(4):
                ahead = self.neighbour[4 * box + direction]
                walked = self.distance[self.neighbour[4 * box + (direction ^ 1)]]
                if (<unsigned>walked >= UNSEEN) | (ahead >= self.live) | self.occupied[ahead]:
                    continue
                deadlock, budget = False, FREEZE_BUDGET
                self.frozen(ahead, &deadlock, &budget)
                self.occupied[ahead] = EMPTY
                if deadlock:
                    continue
                child = <uint16_t*>(self.successors + <size_t>count * self.words)
                memcpy(child, key, 8 * self.words)
                move_box(child, self.boxes, index, ahead)
                child[self.boxes] = box
                self.settle_player(child)
                self.costs[count] = 1 + walked * self.count_walking
                self.labels[count] = 4 * box + direction
                count += 1
            self.occupied[box] = MOVABLE
        for index in range(self.boxes):
            self.occupied[boxes[index]] = EMPTY
        return count

    cdef list actions(self, list labels):
        cdef uint16_t* boxes = <uint16_t*>self.successors
        cdef int player = self.first_player, box, direction, step, index
        memcpy(boxes, self.start, 8 * self.words)
        actions = []
        for label in labels:
            box, direction = divmod(label, 4)
            self.walk_from(boxes, self.neighbour[4 * box + (direction ^ 1)], self.distance)
            while self.distance[player]:
                for step in range(4):
                    if self.distance[self.neighbour[4 * player + step]] == (
                        self.distance[player] - 1
                    ):
                        break
                actions.append(step)
                player = self.neighbour[4 * player + step]
            actions.append(direction)
            for index in range(self.boxes):
                if boxes[index] == box:
                    boxes[index] = self.neighbour[4 * box + direction]
            player = box
        return actions


cdef inline void move_box(uint16_t* boxes, int count, int index, int square) noexcept nogil:
    """Replace one box and keep the list sorted."""
    while index > 0 and boxes[index - 1] > square:
        boxes[index] = boxes[index - 1]
        index -= 1
    while index < count - 1 and boxes[index + 1] < square:
        boxes[index] = boxes[index + 1]
        index += 1
    boxes[index] = square
