# Actions as callers give them, checked before anything moves.
cimport numpy as cnp
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint64_t


cdef inline int read_action(given, int bound) except -1:
    try:
        number = PyNumber_Index(given)
    except TypeError:
        raise TypeError(f"an action is one integer, not {given!r}") from None
    if not 0 <= number < bound:
        raise ValueError(f"action {number} is outside 0..{bound - 1}")
    return number


cdef inline int read_actions(given, uint64_t bound, Py_ssize_t count, int* into) except -1:
    cdef cnp.ndarray actions = given if cnp.PyArray_CheckExact(given) else cnp.PyArray_FROM_O(given)
    cdef Py_ssize_t index
    cdef bint outside = False
    if not cnp.PyArray_ISINTEGER(actions):
        raise TypeError(f"actions are integers, not {actions.dtype}")
    if actions.ndim != 1 or actions.shape[0] != count:
        raise ValueError(f"expected actions of shape ({count},), not {(<object>actions).shape}")
    if cnp.PyArray_TYPE(actions) != cnp.NPY_INT64 or not cnp.PyArray_ISCARRAY_RO(actions):
        actions = actions.astype("int64")
    cdef const uint64_t* values = <uint64_t*>actions.data
    for index in range(count):
        outside |= values[index] >= bound
        into[index] = <int>values[index] if values[index] < bound else 0
    if outside:
        index = (actions.view("uint64") >= bound).argmax()
        raise ValueError(
            f"action {actions[index]} of environment {index} is outside 0..{bound - 1}"
        )
    return 0
