"""The rules of Sokoban. `focus` is the player; `remaining` counts boxes off their targets."""
from .game cimport FLOOR, MARK, MAX_CELLS, PART, WALL, Change, Position

cdef enum:
    WAIT = 4


cdef inline int landing(Sokoban game, Position* position, int direction) noexcept nogil:
    """The cell that a step would fill: beyond the box if there is one, else the next one."""
    cdef int ahead = game.neighbour[4 * position.focus + direction]
    if position.cells[ahead] & PART == BOX:
        return game.neighbour[4 * ahead + direction]
    return ahead


cdef inline void put(Position* position, Change* change, int cell, int part) noexcept nogil:
    position.cells[cell] = position.cells[cell] & MARK | part
    change.cells[change.count] = cell
    change.count += 1


cdef class Sokoban(Game):
    def __cinit__(self, int height, int width, bint noop=False):
        self.action_count = 4 + noop
        self.kind[<int>BOX] = 1

    cdef void begin(self, Position* position) noexcept nogil:
        cdef int cell, remaining = 0, focus = self.size
        for cell in range(self.size):
            remaining += position.cells[cell] == BOX
            if position.cells[cell] & PART == PLAYER:
                focus = cell
        position.focus, position.remaining = focus, remaining

    cdef bint move(self, Position* position, int action, Change* change) noexcept nogil:
        change.count = 0
        if action == WAIT:
            return True
        cdef int last = landing(self, position, action)
        if position.cells[last] & PART != FLOOR:
            return False
        cdef int ahead = self.neighbour[4 * position.focus + action]
        change.source, change.part = ahead, PLAYER
        if last != ahead:
            position.remaining += (position.cells[last] == FLOOR) - (position.cells[ahead] == BOX)
            change.part = BOX
            put(position, change, last, BOX)
        put(position, change, position.focus, FLOOR)
        put(position, change, ahead, PLAYER)
        position.focus = ahead
        return True

    cdef void mask(self, Position* position, uint8_t* legal) noexcept nogil:
        cdef int direction
        for direction in range(4):
            legal[direction] = position.cells[landing(self, position, direction)] & PART == FLOOR
        if self.action_count > WAIT:
            legal[WAIT] = True

    cdef int moves(self, Position* position, int* actions) noexcept nogil:
        cdef uint8_t legal[5]
        cdef int direction, count = 0
        self.mask(position, legal)
        for direction in range(4):
            actions[count] = direction
            count += legal[direction]
        return count

    cdef int label(self, const uint8_t* cells, uint16_t* objects) noexcept nogil:
        cdef int cell, count = 0
        for cell in range(self.size):
            count += cells[cell] & PART == BOX
            objects[cell] = count if cells[cell] & PART == BOX else 0
        return count

    cdef int room(
        self, const uint8_t* cells, int start, int16_t* distance, uint16_t* reached
    ) noexcept nogil:
        cdef int cell
        for cell in range(self.size + 1):
            distance[cell] = BLOCKED if cells[cell] == WALL else UNSEEN
        return walk(self.neighbour, start, distance, reached)

    cdef const char* flaw(self, const uint8_t* cells, int* cell) noexcept nogil:
        cdef int index, part, players = 0, boxes = 0, targets = 0, unknown = 0, player = 0
        for index in range(self.size):
            part = cells[index] & ~MARK
            unknown += (part > PLAYER) | (cells[index] == MARK)
            boxes += part == BOX
            targets += cells[index] >= MARK
            players += part == PLAYER
            player = max(player, index * (part == PLAYER))
        if unknown:
            return "a cell holds an unknown code"
        if players != 1:
            cell[0] = player
            if players:
                return "the level has more than one player"
            return "the level has no player"
        if boxes == 0:
            return "the level has no box"
        if boxes > targets:
            return "the level has more boxes than targets"
        if boxes < targets:
            return "the level has more targets than boxes"
        if find_leak(self, cells, player, cell):
            return "no wall encloses the level: the player can walk off the board"
        return NULL


cdef bint find_leak(Sokoban game, const uint8_t* cells, int player, int* leak) noexcept nogil:
    cdef int16_t distance[MAX_CELLS + 1]
    cdef uint16_t reached[MAX_CELLS + 1]
    cdef int index, direction, border = WALL
    for index in range(game.width):
        border |= cells[index] | cells[game.size - 1 - index]
    for index in range(game.height):
        border |= cells[index * game.width] | cells[(index + 1) * game.width - 1]
    if border == WALL:
        return False
    for index in range(game.room(cells, player, distance, reached)):
        for direction in range(4):
            if game.neighbour[4 * reached[index] + direction] == game.size:
                leak[0] = reached[index]
                return True
    return False
