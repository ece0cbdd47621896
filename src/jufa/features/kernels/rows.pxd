from libc.stdint cimport int8_t, int32_t, uint64_t

from jufa.features.kernels.index cimport KeyIndex


cdef class RowSums:
    cdef KeyIndex _index
    cdef const int8_t[:, ::1] _small
    cdef const float[:, ::1] _exact
    cdef bint _quantised
    cdef float _scale
    cdef readonly Py_ssize_t width

    cdef void add(
        self, const uint64_t* keys, Py_ssize_t count, Py_ssize_t features, float* scores
    ) noexcept nogil
    cdef void _add_small(self, const int32_t* rows, Py_ssize_t features, float* scores) noexcept nogil


cdef void add_rows(
    const float* table, Py_ssize_t stride, Py_ssize_t width,
    const int32_t* rows, Py_ssize_t count, float* scores,
) noexcept nogil
