"""hmax, hadd and hFF, from one Dijkstra pass over a STRIPS task with its deletes ignored."""
cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .arrays cimport allocate, pointer
from .game cimport PART, PARTS
from .nodes cimport NodeTable
from .steps cimport BoardHeuristic

import numpy as np

cnp.import_array()

cdef enum:
    DEAREST = 1 << 29       # sums stop here, short of overflow

# Lists of numbers, one list for each index.
cdef struct Lists:
    const int* start
    const int* items


@cython.final
cdef class Relaxation(BoardHeuristic):
    """A fact is `cell * 32 + part`, and holds where that cell has that part.

    `actions` are (preconditions, adds, cost), each with at least one precondition.
    """

    cdef bint sums, extracts_plan
    cdef int facts, actions, goals
    cdef int* fact_at           # [cell * PARTS + part]; -1 if no action or goal mentions it
    cdef Lists needs, adds, needed_by
    cdef const int* action_cost
    cdef const int* need_count
    cdef int* cost              # of each fact; the goals are the first facts
    cdef int* supporter
    cdef int* missing           # of each action: preconditions not reached yet
    cdef int* paid              # and what the others cost
    cdef int* stack
    cdef NodeTable queue

    def __cinit__(self, space, str kind, actions, goal):
        cdef int index, slots = self.space.game.size * PARTS
        self.sums, self.extracts_plan = kind != "hmax", kind == "hff"
        self.admissible = not self.sums
        number = {fact: index for index, fact in enumerate(dict.fromkeys(goal))}
        self.goals = len(number)
        needs = [[number.setdefault(f, len(number)) for f in action[0]] for action in actions]
        adds = [[number.setdefault(f, len(number)) for f in action[1]] for action in actions]
        self.facts, self.actions = len(number), len(actions)
        needed_by = [[] for _ in number]
        for index, facts in enumerate(needs):
            for fact in facts:
                needed_by[fact].append(index)
        fact_at = np.full(slots, -1)
        fact_at[list(number)] = list(number.values())
        self.fact_at = self.keep(fact_at)
        self.needs, self.adds = self.pack(needs), self.pack(adds)
        self.needed_by = self.pack(needed_by)
        self.action_cost = self.keep([action[2] for action in actions])
        self.need_count = self.keep([len(facts) for facts in needs])
        self.cost = <int*>allocate(self.memory, 4 * self.facts)
        self.supporter = <int*>allocate(self.memory, 4 * self.facts)
        self.missing = <int*>allocate(self.memory, 4 * self.actions)
        self.paid = <int*>allocate(self.memory, 4 * self.actions)
        self.stack = <int*>allocate(self.memory, 4 * (self.goals + self.needs.start[self.actions]))
        self.queue = NodeTable(1, INFINITY)
        if not self.queue.make_room(self.facts + self.adds.start[self.actions] + 1):
            raise MemoryError

    cdef int* keep(self, numbers) except NULL:
        array = np.array(numbers, np.int32)
        self.memory.append(array)
        return <int*>pointer(array, cnp.NPY_INT32, len(array))

    cdef Lists pack(self, list lists):
        return Lists(
            self.keep(np.cumsum([0] + [len(items) for items in lists])),
            self.keep([item for items in lists for item in items]),
        )

    cdef inline void settle(self, int fact) noexcept nogil:
        """This fact's cost is final: apply the actions that waited only for it."""
        cdef int index, action, added, total, effect, cost = self.cost[fact]
        for index in range(self.needed_by.start[fact], self.needed_by.start[fact + 1]):
            action = self.needed_by.items[index]
            self.paid[action] = min(self.paid[action] * self.sums + cost, <int>DEAREST)
            self.missing[action] -= 1
            if self.missing[action]:
                continue
            total = self.paid[action] + self.action_cost[action]
            for effect in range(self.adds.start[action], self.adds.start[action + 1]):
                added = self.adds.items[effect]
                if total < self.cost[added]:
                    self.cost[added], self.supporter[added] = total, action
                    self.queue.push(<uint64_t>total << 32 | added)

    cdef float estimate(self, const uint64_t* key) noexcept nogil:
        cdef const uint8_t* cells = <uint8_t*>key
        cdef int cell, fact, open_goals = self.goals
        cdef uint64_t entry
        cdef double total = 0
        memset(self.cost, 0x7F, 4 * self.facts)
        memset(self.paid, 0, 4 * self.actions)
        memcpy(self.missing, self.need_count, 4 * self.actions)
        self.queue.open_count = 0
        for cell in range(self.space.game.size):
            fact = self.fact_at[cell * PARTS + (cells[cell] & PART)]
            if fact >= 0:
                self.cost[fact], self.supporter[fact] = 0, -1
                open_goals -= fact < self.goals
        for cell in range(self.space.game.size):
            fact = self.fact_at[cell * PARTS + (cells[cell] & PART)]
            if fact >= 0:
                self.settle(fact)
        while open_goals and self.queue.open_count:
            entry = self.queue.pop()
            fact = <uint32_t>entry
            if <int>(entry >> 32) == self.cost[fact]:
                open_goals -= fact < self.goals
                self.settle(fact)
        if open_goals:
            return INFINITY
        if self.extracts_plan:
            return self.plan_cost()
        for fact in range(self.goals):
            total = total + self.cost[fact] if self.sums else max(total, self.cost[fact])
        return total

    cdef int plan_cost(self) noexcept nogil:
        """Collect the cheapest supporters back from the goals, each once."""
        cdef int index, action, total = 0, top = self.goals
        for index in range(self.goals):
            self.stack[index] = index
        while top:
            top -= 1
            action = self.supporter[self.stack[top]]
            if action < 0 or self.missing[action]:
                continue
            self.missing[action] = True  # every supporter had none missing, so this marks it
            total += self.action_cost[action]
            for index in range(self.needs.start[action], self.needs.start[action + 1]):
                self.stack[top] = self.needs.items[index]
                top += 1
        return total
