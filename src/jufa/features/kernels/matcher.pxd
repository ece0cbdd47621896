from libc.stdint cimport int32_t, uint32_t

from jufa.features.kernels.index cimport KeyIndex


cdef struct Match:
    int32_t start
    int32_t end
    int32_t value


cdef class Matches:
    cdef Match* items
    cdef Py_ssize_t count

    cdef int _reserve(self, Py_ssize_t more) except -1


cdef class Matcher:
    cdef KeyIndex _edges
    cdef int32_t* _values
    cdef Py_ssize_t _capacity
    cdef readonly Py_ssize_t size

    cdef Matches search(self, const uint32_t* codes, Py_ssize_t length)
    cdef int32_t _node(self, str word) noexcept
