from libc.stdint cimport int32_t, uint8_t, uint32_t

from jufa.features.kernels.matcher cimport Matcher, Matches
from jufa.text.kernels.units cimport Units


# A word that ends at some place, linked to the others that end there.
cdef struct Step:
    int32_t start
    float log_count
    uint32_t other


cdef class Rivals:
    cdef const uint32_t[::1] _folded
    cdef Matcher _listed
    cdef const uint8_t[::1] _log_counts
    cdef object _user_counts
    cdef double _log_total

    cdef int drop_beaten(self, Units units, Matches own) except -1
    cdef Matches _search(self, Units units)
    cdef int _link(self, Matches listed, Matches own, Step* steps, uint32_t* last) except -1
    cdef void _mark_path(self, Step* steps, uint32_t* last, double* best, Py_ssize_t size) noexcept
