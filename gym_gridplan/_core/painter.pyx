"""Turns boards into observations: every kind is one tile looked up for each cell."""
cimport numpy as cnp

from .arrays cimport pointer
from .game cimport MAX_CELLS

import numpy as np

cnp.import_array()


cdef class Painter:
    """`tiles` is (codes, side, side, channels); `layers` more channels hold one object each."""

    def __cinit__(self, Game game not None, tiles, int layers=0, bint crop_border=False):
        codes, side, _, planes = tiles.shape
        channels = planes + layers
        table = np.zeros((256, side, side, channels), np.uint8)
        table[:codes, :, :, :planes] = tiles
        rows, cols = game.height - 2 * crop_border, game.width - 2 * crop_border
        if min(rows, cols) < 1 or layers < 0:
            raise ValueError("the observation would be empty")
        origin = np.full((game.height, game.width), -1, np.intp)
        origin[crop_border:rows + crop_border, crop_border:cols + crop_border] = (
            np.arange(rows)[:, None] * cols * side + np.arange(cols)
        ) * side * channels
        self.game = game
        self.shape = (rows * side, cols * side, channels)
        self.memory = [table, origin]
        self.brush = Brush(
            tiles=<uint8_t*>pointer(table, cnp.NPY_UINT8, table.size),
            origin=<Py_ssize_t*>pointer(origin, cnp.NPY_INTP, game.size),
            tile_rows=side,
            tile_bytes=side * channels,
            row_bytes=cols * side * channels,
            frame_bytes=rows * side * cols * side * channels,
            first_layer=planes,
            layers=layers,
        )

    cdef void paint_board(
        self, uint8_t* frame, const uint8_t* cells, const uint16_t* objects
    ) noexcept nogil:
        cdef Brush brush = self.brush
        cdef int cell
        for cell in range(self.game.size):
            paint(&brush, frame, cell, cells[cell], objects[cell] if brush.layers else 0)

    def __call__(self, boards):
        """One frame for each board."""
        cdef const uint8_t* cells = self.game.boards(boards)
        cdef uint16_t objects[MAX_CELLS]
        frames = np.empty((len(boards),) + self.shape, np.uint8)
        cdef uint8_t* frame = <uint8_t*>pointer(frames, cnp.NPY_UINT8, frames.size)
        for _ in range(len(boards)):
            if self.brush.layers:
                self.game.label(cells, objects)
            self.paint_board(frame, cells, objects)
            cells += self.game.size
            frame += self.brush.frame_bytes
        return frames
