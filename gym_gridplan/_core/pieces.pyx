"""Rules for games in which an action names a cell and a direction, and the piece there moves.

A game describes its pieces as `Shape`s; this module turns those into look-up tables.
"""
cimport numpy as cnp
from libc.string cimport memcpy, memset

from .arrays cimport pointer
from .game cimport FLOOR, MARK, MAX_CELLS, PART, Change, Position

from collections import namedtuple

import numpy as np

from .game import DIRECTIONS

cnp.import_array()

# kind:  shapes of one kind are the same piece, turned.
# cells: {(row, col): part}, starting with the anchor at (0, 0). No two shapes share a part.
# moves: {direction: anchor part afterwards}. The anchor moves by one cell.
Shape = namedtuple("Shape", "kind cells moves")


def _move_effect(shapes, shape, direction):
    """{(row, col): part} that a move leaves behind, counted from the old anchor."""
    rows, cols = DIRECTIONS[direction]
    after = shapes[shape.moves[direction]].cells
    moved = {(row + rows, col + cols): part for (row, col), part in after.items()}
    return dict.fromkeys(shape.cells, FLOOR) | moved


cdef Pattern to_pattern(dict cells, origin, int width):
    cdef Pattern pattern
    pattern.count = 0
    for (row, col), part in cells.items():
        pattern.offset[pattern.count] = (row - origin[0]) * width + col - origin[1]
        pattern.part[pattern.count] = part
        pattern.count += 1
    return pattern


def _on_board(cells, origin, int height, int width):
    """The rectangle where `origin` may lie so that all these cells are on the board."""
    rows = [row - origin[0] for row, _ in cells]
    cols = [col - origin[1] for _, col in cells]
    return (
        slice(-min(rows), max(0, height - max(rows))),
        slice(-min(cols), max(0, width - max(cols))),
    )


cdef inline bint allowed(const uint8_t* cells, const uint16_t* needs) noexcept nogil:
    return (cells[needs[0]] & PART == FLOOR) & (cells[needs[1]] & PART == FLOOR)


cdef inline int find_anchors(PieceGame game, const uint8_t* cells, int* anchor) noexcept nogil:
    cdef int cell, count = 0
    for cell in range(game.size):
        anchor[count] = cell
        count += game.is_anchor[cells[cell] & PART]
    return count


cdef class PieceGame(Game):
    """`remaining` counts the marked cells that pieces cover, unless a subclass redefines it."""

    shapes = {}  # by anchor part

    def __cinit__(self, int height, int width):
        cdef int part, direction
        self.action_count = 4 * self.size
        index = np.arange(self.size).reshape(height, width)
        fits = np.zeros((height, width, PARTS), np.uint8)
        needs = np.full((height, width, PARTS, 4, 2), self.size, np.uint16)
        for shape in self.shapes.values():
            for origin, part in shape.cells.items():
                self.kind[part] = shape.kind
                self.is_anchor[part] = origin == (0, 0)
                self.shape[part] = to_pattern(shape.cells, origin, width)
                fits[_on_board(shape.cells, origin, height, width) + (part,)] = True
                for direction in shape.moves:
                    effect = _move_effect(self.shapes, shape, direction)
                    self.effect[4 * part + direction] = to_pattern(effect, origin, width)
                    entered = [
                        (row - origin[0]) * width + col - origin[1]
                        for row, col in effect.keys() - shape.cells.keys()
                    ]
                    area = _on_board(effect, origin, height, width)
                    needs[area + (part, direction)] = index[area][..., None] + entered
        self.memory += [fits, needs]
        self.fits = <uint8_t*>pointer(fits, cnp.NPY_UINT8, self.size * PARTS)
        self.needs = <uint16_t*>pointer(needs, cnp.NPY_UINT16, self.size * PARTS * 8)

    cdef void begin(self, Position* position) noexcept nogil:
        cdef int cell, remaining = 0
        for cell in range(self.size):
            remaining += position.cells[cell] > (MARK | FLOOR)
        position.focus, position.remaining = 0, remaining

    cdef bint move(self, Position* position, int action, Change* change) noexcept nogil:
        cdef uint8_t* cells = position.cells
        cdef int origin = action >> 2, part = cells[origin] & PART
        cdef int rule = 4 * part + (action & 3), index, cell, old, new, covered = 0
        if not allowed(cells, self.needs + 2 * (origin * PARTS * 4 + rule)):
            return False
        cdef const Pattern* effect = &self.effect[rule]
        change.source, change.part, change.count = origin, part, effect.count
        for index in range(effect.count):
            cell = origin + effect.offset[index]
            old = cells[cell]
            new = old & MARK | effect.part[index]
            cells[cell] = new
            covered += (new > (MARK | FLOOR)) - (old > (MARK | FLOOR))
            change.cells[index] = cell
        position.remaining += covered
        return True

    cdef void mask(self, Position* position, uint8_t* legal) noexcept nogil:
        cdef const uint8_t* cells = position.cells
        cdef const uint16_t* needs
        cdef const Pattern* shape
        cdef int anchor[MAX_CELLS + 1]
        cdef uint8_t ways[4]
        cdef int cell, direction, index, part
        memset(legal, False, self.action_count)
        for index in range(find_anchors(self, cells, anchor)):
            cell = anchor[index]
            needs = self.needs + 8 * (cell * PARTS + (cells[cell] & PART))
            for direction in range(4):
                ways[direction] = allowed(cells, needs + 2 * direction)
            shape = &self.shape[cells[cell] & PART]
            for part in range(shape.count * self.fits[cell * PARTS + (cells[cell] & PART)]):
                memcpy(legal + 4 * (cell + shape.offset[part]), ways, 4)

    cdef int moves(self, Position* position, int* actions) noexcept nogil:
        cdef const uint8_t* cells = position.cells
        cdef const uint16_t* needs
        cdef int cell, direction, index, count = 0
        # The anchors wait in the last quarter of the list, which the actions reach last.
        cdef int* anchor = actions + 3 * self.size
        for index in range(find_anchors(self, cells, anchor)):
            cell = anchor[index]
            needs = self.needs + 8 * (cell * PARTS + (cells[cell] & PART))
            for direction in range(4):
                actions[count] = 4 * cell + direction
                count += allowed(cells, needs + 2 * direction)
        return count

    cdef int label(self, const uint8_t* cells, uint16_t* objects) noexcept nogil:
        cdef int cell, part, index, count = 0
        memset(objects, 0, 2 * self.size)
        for cell in range(self.size):
            part = cells[cell] & PART
            if self.is_anchor[part] and self.fits[cell * PARTS + part]:
                count += 1
                for index in range(self.shape[part].count):
                    objects[cell + self.shape[part].offset[index]] = count
        return count

    cdef const char* flaw(self, const uint8_t* cells, int* cell) noexcept nogil:
        cdef const Pattern* shape
        cdef int origin, part, index
        for origin in range(self.size):
            cell[0] = origin
            part = cells[origin] & PART
            if cells[origin] >= 2 * MARK or (part > FLOOR and not self.kind[part]):
                return "a cell holds an unknown code"
            if part <= FLOOR:
                continue
            if not self.fits[origin * PARTS + part]:
                return "a piece leaves the board"
            shape = &self.shape[part]
            for index in range(shape.count):
                if cells[origin + shape.offset[index]] & PART != shape.part[index]:
                    return "a piece is not whole"
        cell[0] = 0
        return NULL
