"""Steps many episodes at once. A single environment is a batch of one."""
cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memchr, memcpy, memset

from .actions cimport read_action, read_actions
from .arrays cimport allocate, pointer, recycled, vector
from .game cimport MAX_CELLS, PART, WALL, Change, Game, Position
from .painter cimport Brush, Painter, paint
from .random cimport below, scramble

import numpy as np
from gymnasium.error import ResetNeeded

cnp.import_array()

cpdef enum Autoreset:
    NEXT_STEP
    SAME_STEP
    DISABLED

cdef enum:
    LARGE_BYTES = 1 << 18  # below this, releasing the GIL and recycling arrays gain nothing

# The head of a saved state; the board and the object numbers follow it.
cdef packed struct Clock:
    uint64_t random
    int64_t level
    int32_t steps
    int32_t done

cdef struct Episode:
    Clock clock
    Position position
    int limit


@cython.final
cdef class Batch:
    """`rewards` are for a step, a unit of progress and solving; `limits` of 0 mean none.

    `spread(work)`, if given, calls `work(first, stop)` on threads, for parts of the batch.
    """

    cdef readonly Game game
    cdef readonly object state_dtype
    cdef readonly bint started
    cdef Painter painter
    cdef Brush brush
    cdef Py_ssize_t count, level_count, state_bytes
    cdef cnp.npy_intp shape[4]
    cdef const uint8_t* levels
    cdef Episode* episodes
    cdef uint8_t* frames      # kept up to date cell by cell, and copied out
    cdef cnp.ndarray shared   # or else handed out as this read-only view
    cdef uint16_t* objects    # only for observations with a layer for each object
    cdef int* actions
    cdef double step_reward, progress_reward, solve_reward
    cdef int min_limit, max_limit
    cdef Autoreset autoreset
    cdef object spread
    cdef list memory, lent

    def __cinit__(
        self, Painter painter not None, levels, Py_ssize_t count, rewards, limits,
        Autoreset autoreset, bint copy, spread,
    ):
        cdef Game game = painter.game
        cdef Py_ssize_t index
        if count < 1 or len(levels) < 1:
            raise ValueError("a batch needs at least one environment and one level")
        self.game, self.painter, self.brush = game, painter, painter.brush
        self.count, self.autoreset, self.spread = count, autoreset, spread
        self.levels, self.level_count = game.boards(levels), len(levels)
        self.step_reward, self.progress_reward, self.solve_reward = rewards
        self.min_limit, self.max_limit = limits
        self.shape = (count,) + painter.shape
        self.memory, self.lent = [levels], []
        self.episodes = <Episode*>allocate(self.memory, <object>count * sizeof(Episode))
        self.frames = <uint8_t*>allocate(self.memory, <object>count * self.brush.frame_bytes)
        if not copy:
            self.shared = self.memory[-1].reshape(count, *painter.shape)
            self.shared.setflags(write=False)
        self.actions = <int*>allocate(self.memory, count * sizeof(int))
        cdef uint8_t* cells = <uint8_t*>allocate(self.memory, count * (game.size + 1))
        for index in range(count):
            self.episodes[index].position.cells = cells + index * (game.size + 1)
        fields = [("random", "u8"), ("level_id", "i8"), ("steps", "i4"), ("done", "i4")]
        fields.append(("board", "u1", (game.height, game.width)))
        if self.brush.layers:
            self.objects = <uint16_t*>allocate(self.memory, 2 * count * game.size)
            fields.append(("objects", "u2", (game.height, game.width)))
        self.state_dtype = np.dtype(fields)
        self.state_bytes = self.state_dtype.itemsize

    # One episode.

    cdef inline uint16_t* objects_of(self, Py_ssize_t index) noexcept nogil:
        return self.objects + index * self.game.size if self.objects else NULL

    cdef void refresh(self, Py_ssize_t index) noexcept nogil:
        """Derive everything that a saved state leaves out."""
        cdef Episode* episode = &self.episodes[index]
        episode.limit = self.max_limit
        if self.min_limit < self.max_limit:
            episode.limit -= scramble(~episode.clock.random) % (self.max_limit - self.min_limit + 1)
        self.game.begin(&episode.position)
        self.painter.paint_board(
            self.frames + index * self.brush.frame_bytes,
            episode.position.cells,
            self.objects_of(index),
        )

    cdef void restart(self, Py_ssize_t index, int64_t level) noexcept nogil:
        """Begin an episode on this level, or on a random one if it is negative."""
        cdef Episode* episode = &self.episodes[index]
        cdef uint64_t random = episode.clock.random
        cdef int64_t drawn = below(&random, self.level_count)
        level = drawn if level < 0 else level
        episode.clock = Clock(random, level, 0, False)
        memcpy(episode.position.cells, self.levels + level * self.game.size, self.game.size)
        if self.objects:
            self.game.label(episode.position.cells, self.objects_of(index))
        self.refresh(index)

    cdef inline double advance(self, Py_ssize_t index, int action) noexcept nogil:
        cdef Episode* episode = &self.episodes[index]
        cdef const uint8_t* cells = episode.position.cells
        cdef uint8_t* frame = self.frames + index * self.brush.frame_bytes
        cdef int before = episode.position.remaining, changed, cell, moved, layer = 0
        cdef uint16_t* objects = self.objects_of(index)
        cdef Change change
        if self.game.move(&episode.position, action, &change) and change.count:
            moved = objects[change.source] if objects else 0
            for changed in range(change.count):
                cell = change.cells[changed]
                if objects:
                    layer = moved if self.game.kind[cells[cell] & PART] else 0
                    objects[cell] = layer
                paint(&self.brush, frame, cell, cells[cell], layer)
        episode.clock.steps += episode.clock.steps < 0x7FFFFFFF
        episode.clock.done = (
            episode.position.remaining == 0 or 0 < episode.limit <= episode.clock.steps
        )
        return (
            self.step_reward
            + self.progress_reward * (before - episode.position.remaining)
            + (self.solve_reward if episode.position.remaining == 0 else 0)
        )

    cdef int require_start(self) except -1:
        if not self.started:
            raise ResetNeeded("call reset() first")
        return 0

    cdef cnp.ndarray frame(self, Py_ssize_t index):
        cdef cnp.ndarray frame = cnp.PyArray_EMPTY(3, self.shape + 1, cnp.NPY_UINT8, 0)
        memcpy(frame.data, self.frames + index * self.brush.frame_bytes, self.brush.frame_bytes)
        return frame

    # The scalar entry points, for a batch of one.

    def reset_one(self, int64_t level):
        if level >= self.level_count:
            raise IndexError(level)
        self.restart(0, level)
        self.started = True
        return self.frame(0), {"level_id": self.episodes.clock.level, "is_success": False}

    def step_one(self, action):
        cdef double reward = 0
        self.require_start()
        cdef int number = read_action(action, self.game.action_count)
        if not self.episodes.clock.done or self.episodes.position.remaining:
            reward = self.advance(0, number)
        solved = <bint>(self.episodes.position.remaining == 0)
        info = {"level_id": self.episodes.clock.level, "is_success": solved}
        return self.frame(0), reward, solved, False, info

    # The whole batch.

    def seed(self, streams, chosen):
        cdef const uint64_t* stream = <uint64_t*>pointer(streams, cnp.NPY_UINT64, self.count)
        cdef const uint8_t* wanted = <uint8_t*>pointer(chosen, cnp.NPY_BOOL, self.count)
        cdef Py_ssize_t index
        for index in range(self.count):
            if wanted[index]:
                self.episodes[index].clock.random = stream[index]

    def reset(self, levels, chosen):
        cdef const int64_t* level = <int64_t*>pointer(levels, cnp.NPY_INT64, self.count)
        cdef const uint8_t* wanted = <uint8_t*>pointer(chosen, cnp.NPY_BOOL, self.count)
        cdef Py_ssize_t index
        if levels.max() >= self.level_count:
            raise IndexError(levels.max())
        if not chosen.all():
            self.require_start()
        for index in range(self.count):
            if wanted[index]:
                self.restart(index, level[index])
        self.started = True
        return self.observe(), self.info(np.zeros(self.count, bool), chosen)

    cpdef cnp.ndarray observe(self):
        if self.shared is not None:
            return self.shared
        cdef Py_ssize_t size = self.count * self.brush.frame_bytes
        cdef cnp.ndarray frames = (
            cnp.PyArray_EMPTY(4, self.shape, cnp.NPY_UINT8, 0) if size < LARGE_BYTES
            else recycled(self.lent, 4, self.shape)
        )
        if self.spread is not None:
            self.copy_in_parts(frames)
        elif size < LARGE_BYTES:
            memcpy(frames.data, self.frames, size)
        else:
            with nogil:
                memcpy(frames.data, self.frames, size)
        return frames

    cdef copy_in_parts(self, cnp.ndarray frames):
        def work(Py_ssize_t first, Py_ssize_t stop):
            first, stop = first * self.brush.frame_bytes, stop * self.brush.frame_bytes
            with nogil:
                memcpy(frames.data + first, self.frames + first, stop - first)

        self.spread(work)

    cdef dict info(self, cnp.ndarray success, cnp.ndarray present):
        cdef cnp.ndarray level_ids = vector(self.count, cnp.NPY_INT64)
        cdef int64_t* level = <int64_t*>level_ids.data
        cdef Py_ssize_t index
        for index in range(self.count):
            level[index] = self.episodes[index].clock.level
        return {
            "level_id": level_ids,
            "_level_id": self.flags(present),
            "is_success": self.flags(success),
            "_is_success": self.flags(present),
        }

    cdef cnp.ndarray flags(self, cnp.ndarray source):
        """A copy of one flag an episode; None means all set."""
        cdef cnp.ndarray flags = vector(self.count, cnp.NPY_BOOL)
        if source is None:
            memset(flags.data, True, self.count)
        else:
            memcpy(flags.data, source.data, self.count)
        return flags

    def step(self, actions):
        cdef Py_ssize_t index
        self.require_start()
        read_actions(actions, self.game.action_count, self.count, self.actions)
        if self.autoreset == DISABLED:
            for index in range(self.count):
                if self.episodes[index].clock.done:
                    raise ResetNeeded(f"environment {index} has ended; reset it with reset_mask")
        cdef cnp.ndarray rewards = vector(self.count, cnp.NPY_FLOAT64)
        cdef cnp.ndarray terminated = vector(self.count, cnp.NPY_BOOL)
        cdef cnp.ndarray truncated = vector(self.count, cnp.NPY_BOOL)
        cdef bint ended
        if self.spread is None:
            ended = self.advance_part(0, self.count, rewards, terminated, truncated)
        else:
            ended = self.advance_in_parts(rewards, terminated, truncated)
        if ended and self.autoreset == SAME_STEP:
            info = self.restart_ended(terminated)
        else:
            info = self.info(terminated, None)
        return self.observe(), rewards, terminated, truncated, info

    cdef bint advance_in_parts(
        self, cnp.ndarray rewards, cnp.ndarray terminated, cnp.ndarray truncated
    ) except -1:
        def work(Py_ssize_t first, Py_ssize_t stop):
            cdef bint ended
            with nogil:
                ended = self.advance_part(first, stop, rewards, terminated, truncated)
            return ended

        return any(self.spread(work))

    cdef bint advance_part(
        self, Py_ssize_t first, Py_ssize_t stop,
        cnp.ndarray reward_array, cnp.ndarray terminated_array, cnp.ndarray truncated_array,
    ) noexcept nogil:
        """True if an episode ended."""
        cdef double* rewards = <double*>reward_array.data
        cdef char* terminated = terminated_array.data
        cdef char* truncated = truncated_array.data
        cdef Episode* episode
        cdef Py_ssize_t index
        cdef bint ended = False
        for index in range(first, stop):
            episode = &self.episodes[index]
            if episode.clock.done:
                self.restart(index, -1)
                rewards[index] = 0
            else:
                rewards[index] = self.advance(index, self.actions[index])
            terminated[index] = episode.clock.done & (episode.position.remaining == 0)
            truncated[index] = episode.clock.done & (episode.position.remaining != 0)
            ended |= episode.clock.done
        return ended

    cdef dict restart_ended(self, cnp.ndarray terminated):
        cdef cnp.ndarray ended = vector(self.count, cnp.NPY_BOOL)
        cdef cnp.ndarray last_frames = vector(self.count, cnp.NPY_OBJECT)
        cdef Py_ssize_t index
        for index in range(self.count):
            ended.data[index] = self.episodes[index].clock.done
        last_info = self.info(terminated, ended)
        for index in range(self.count):
            if ended.data[index]:
                last_frames[index] = self.frame(index)
                self.restart(index, -1)
        info = self.info(cnp.PyArray_ZEROS(1, self.shape, cnp.NPY_BOOL, 0), None)
        info["final_obs"], info["_final_obs"] = last_frames, ended
        info["final_info"], info["_final_info"] = last_info, self.flags(ended)
        return info

    def masks(self, bint single=False):
        """Legal actions. Where there is none, action 0 is marked, so that sampling works."""
        cdef cnp.npy_intp shape[2]
        cdef Py_ssize_t index
        self.require_start()
        shape[0], shape[1] = self.count, self.game.action_count
        single = single and self.count == 1
        cdef cnp.ndarray masks = cnp.PyArray_EMPTY(2 - single, shape + single, cnp.NPY_BOOL, 0)
        cdef uint8_t* legal = <uint8_t*>masks.data
        for index in range(self.count):
            self.game.mask(&self.episodes[index].position, legal)
            legal[0] |= memchr(legal, True, shape[1]) == NULL
            legal += shape[1]
        return masks

    # Saved states.

    def get_state(self):
        cdef Py_ssize_t index, size = self.game.size
        self.require_start()
        cdef cnp.ndarray states = np.empty(self.count, self.state_dtype)
        cdef char* record = states.data
        for index in range(self.count):
            memcpy(record, &self.episodes[index].clock, sizeof(Clock))
            memcpy(record + sizeof(Clock), self.episodes[index].position.cells, size)
            if self.objects:
                memcpy(record + sizeof(Clock) + size, self.objects_of(index), 2 * size)
            record += self.state_bytes
        return states

    def set_state(self, cnp.ndarray states not None):
        cdef Py_ssize_t index, size = self.game.size
        cdef const char* reason
        if (
            states.dtype != self.state_dtype
            or states.size != self.count
            or not cnp.PyArray_IS_C_CONTIGUOUS(states)
        ):
            raise ValueError(f"expected {self.count} contiguous states of {self.state_dtype}")
        for index in range(self.count):
            reason = self.state_flaw(states.data + index * self.state_bytes)
            if reason != NULL:
                raise ValueError(f"state {index} is invalid: {reason.decode('ascii')}")
        cdef const char* record = states.data
        for index in range(self.count):
            memcpy(&self.episodes[index].clock, record, sizeof(Clock))
            memcpy(self.episodes[index].position.cells, record + sizeof(Clock), size)
            if self.objects:
                memcpy(self.objects_of(index), record + sizeof(Clock) + size, 2 * size)
            self.refresh(index)
            record += self.state_bytes
        self.started = True

    cdef const char* state_flaw(self, const char* record) noexcept nogil:
        cdef uint8_t cells[MAX_CELLS + 1]
        cdef int cell, size = self.game.size
        cdef Clock clock
        memcpy(&clock, record, sizeof(Clock))
        if not 0 <= clock.level < self.level_count:
            return "its level is not in this environment's set"
        if clock.steps < 0 or not 0 <= clock.done <= 1:
            return "its clock is out of range"
        memcpy(cells, record + sizeof(Clock), size)
        cells[size] = WALL
        cdef const char* reason = self.game.flaw(cells, &cell)
        if reason != NULL:
            return reason
        if not self.game.rearranges(cells, self.levels + clock.level * size):
            return "its walls, goals or objects are not those of its level in this environment"
        if self.objects and not self.game.numbers_objects(cells, record + sizeof(Clock) + size):
            return "its object numbers do not match its board"
        return NULL
