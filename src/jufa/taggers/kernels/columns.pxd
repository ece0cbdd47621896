from libc.stdint cimport uint16_t, uint32_t, uint64_t

from jufa.features.kernels.hashing cimport Hash
from jufa.features.kernels.index cimport KeyIndex


cdef enum:
    WORD, FIRST, LAST, FIRST_TWO, LAST_TWO, SHAPE, OWN_COLUMNS


cdef class WordColumns:
    cdef readonly Py_ssize_t count
    cdef const uint32_t[::1] _folded
    cdef KeyIndex _index
    cdef const uint16_t[:, ::1] _classes

    cdef int fill(self, list words, Hash* cells) except -1
    cdef void _describe(self, str word, Hash* cells) noexcept
