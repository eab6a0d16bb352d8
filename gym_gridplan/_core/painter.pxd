from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memcpy

from .game cimport Game

cdef struct Brush:
    const uint8_t* tiles        # [256 codes, tile rows, tile_bytes]
    const Py_ssize_t* origin    # where each cell starts in a frame; -1 if cropped away
    Py_ssize_t tile_rows, tile_bytes, row_bytes, frame_bytes
    int first_layer, layers     # the channels that hold one object each


cdef class Painter:
    cdef readonly Game game
    cdef readonly tuple shape
    cdef Brush brush
    cdef list memory

    cdef void paint_board(
        self, uint8_t* frame, const uint8_t* cells, const uint16_t* objects
    ) noexcept nogil


cdef inline void copy_short(uint8_t* to, const uint8_t* source, Py_ssize_t size) noexcept nogil:
    # Two overlapping copies of constant size compile to four moves; a call to memcpy would
    # cost more than the rest of a step.
    if size == 3:
        memcpy(to, source, 3)
    elif 4 <= size <= 8:
        memcpy(to, source, 4)
        memcpy(to + size - 4, source + size - 4, 4)
    elif 8 < size <= 16:
        memcpy(to, source, 8)
        memcpy(to + size - 8, source + size - 8, 8)
    elif 16 < size <= 32:
        memcpy(to, source, 16)
        memcpy(to + size - 16, source + size - 16, 16)
    else:
        memcpy(to, source, size)


cdef inline void paint(
    const Brush* brush, uint8_t* frame, int cell, int code, int layer
) noexcept nogil:
    cdef Py_ssize_t row, origin = brush.origin[cell]
    if origin < 0:
        return
    if brush.tile_rows == 1:
        copy_short(frame + origin, brush.tiles + code * brush.tile_bytes, brush.tile_bytes)
        if 0 < layer <= brush.layers:
            frame[origin + brush.first_layer + layer - 1] = 1
        return
    for row in range(brush.tile_rows):
        copy_short(
            frame + origin + row * brush.row_bytes,
            brush.tiles + (code * brush.tile_rows + row) * brush.tile_bytes,
            brush.tile_bytes,
        )
