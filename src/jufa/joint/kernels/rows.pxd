from libc.stdint cimport int32_t, uint64_t

from jufa.parsers.kernels.words cimport Words

cdef enum:
    WINDOW = 5  # a word, and two neighbours on each side


cdef class PathRows:
    cdef readonly Words words
    cdef uint64_t[:, :, ::1] _edges
    cdef int32_t[::1] _latest, _earlier
    cdef int32_t _count

    cdef int32_t extended(self, int32_t row, int32_t edge) noexcept nogil
