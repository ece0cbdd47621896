from libc.stdint cimport int32_t, uint64_t

from jufa.features.kernels.hashing cimport Hash


cdef class Expander:
    cdef readonly Py_ssize_t count
    cdef const uint64_t[:, ::1] _prefixes
    cdef const uint64_t[:, ::1] _literals
    cdef const int32_t[:, ::1] _references
    cdef const int32_t[::1] _firsts

    cdef void expand(
        self, const Hash* cells, Py_ssize_t length, Py_ssize_t columns, uint64_t* keys
    ) noexcept nogil
