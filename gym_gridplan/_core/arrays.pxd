# The boundary between NumPy and pointers: arrays are checked here, once.
cimport numpy as cnp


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
