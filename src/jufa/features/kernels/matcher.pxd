from libc.stdint cimport int32_t, uint32_t, uint64_t


cdef struct Match:
    int32_t start
    int32_t end
    int32_t value


cdef struct Node:
    uint64_t edge
    int32_t value
    uint32_t dead_ends


cdef class Matches:
    cdef Match* items
    cdef Py_ssize_t count

    cdef int _reserve(self, Py_ssize_t more) except -1


cdef class Matcher:
    cdef object _node_array
    cdef Node* _nodes
    cdef uint32_t[::1] _arrivals
    cdef Py_ssize_t _used
    cdef Py_ssize_t _buckets
    cdef readonly Py_ssize_t size

    cpdef add(self, str word, int32_t value=*)
    cdef Matches search(self, const uint32_t* codes, Py_ssize_t length)
    cdef Node* _node(self, str word) noexcept
    cdef inline uint32_t _bucket(self, uint64_t edge) noexcept
    cdef inline uint32_t _probe(self, uint64_t edge) noexcept
    cdef int _reserve(self, Py_ssize_t more) except -1
