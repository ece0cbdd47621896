from libc.stdint cimport int32_t, uint64_t


cdef class KeyIndex:
    cdef object _entry_array, _key_array
    cdef uint64_t* _entries
    cdef uint64_t* _keys
    cdef uint64_t _buckets
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t _capacity

    cdef void find(self, const uint64_t* keys, Py_ssize_t count, int32_t* rows) noexcept nogil
    cdef int32_t row_of(self, uint64_t key) noexcept nogil
    cdef int32_t add(self, uint64_t key) except -1 nogil
    cdef uint64_t* _bucket(self, uint64_t mixed) noexcept nogil
    cdef uint64_t* _probe(self, uint64_t key) noexcept nogil
    cdef int _reserve(self, Py_ssize_t capacity) except -1
