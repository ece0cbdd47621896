from libc.stdint cimport int32_t, uint64_t

from jufa.features.kernels.index cimport KeyIndex

cdef enum:
    MAX_KEYS = 512  # in one update


cdef class Linear:
    cdef readonly KeyIndex index
    cdef readonly Py_ssize_t outputs
    cdef public double clock
    cdef float _rate
    cdef float[:, ::1] _weights, _totals, _squares

    cdef void find(
        self, const uint64_t* keys, Py_ssize_t count, uint64_t dropout, int32_t* rows
    ) noexcept nogil
    cdef void add_rows(self, int32_t* rows, Py_ssize_t count, float* scores) noexcept nogil
    cdef int update(
        self, const uint64_t* keys, Py_ssize_t count, uint64_t dropout, const float* gradient,
        bint grow
    ) except -1 nogil
    cdef int _grow(self) except -1
