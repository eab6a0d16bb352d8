# The boundary between NumPy and pointers: arrays are checked here, once.
cimport numpy as cnp
from cpython.list cimport PyList_GET_ITEM
from cpython.ref cimport _Py_REFCNT


cdef inline void* pointer(cnp.ndarray array, int dtype, Py_ssize_t count) except NULL:
    """The data of a contiguous array that has exactly this type and size."""
    if (
        array is None
        or not cnp.PyArray_EquivTypenums(cnp.PyArray_TYPE(array), dtype)
        or not cnp.PyArray_ISCARRAY_RO(array)
        or cnp.PyArray_SIZE(array) != count
    ):
        raise ValueError(f"expected a contiguous array of {count} items of NumPy type {dtype}")
    return cnp.PyArray_DATA(array)


cdef inline void* allocate(list owner, cnp.npy_intp size) except NULL:
    """Zeroed bytes that live as long as the list does."""
    cdef cnp.ndarray array = cnp.PyArray_ZEROS(1, &size, cnp.NPY_UINT8, 0)
    owner.append(array)
    return cnp.PyArray_DATA(array)


cdef inline cnp.ndarray vector(cnp.npy_intp count, int dtype):
    return cnp.PyArray_EMPTY(1, &count, dtype, 0)


cdef inline cnp.ndarray recycled(list lent, int axes, cnp.npy_intp* shape):
    """Bytes that nobody else can see: one of the last two arrays lent, if it has been let go of.

    The system zeroes a large new array page by page, which costs more than filling it.
    """
    cdef Py_ssize_t index
    for index in range(len(lent)):
        if _Py_REFCNT(PyList_GET_ITEM(lent, index)) == 1:  # every view of it holds a reference
            return lent[index].view()
    lent[:] = [*lent[-1:], cnp.PyArray_EMPTY(axes, shape, cnp.NPY_UINT8, 0)]
    return lent[-1].view()
