from libc.stdint cimport int32_t

from jufa.decode.kernels.transitions cimport Config, Policy
from jufa.parsers.kernels.scorer cimport Scorer

cdef enum:
    SLOT_COUNT = 24


cdef class LinearPolicy(Policy):
    cdef Scorer scorer

    cdef void score(self, const Config* config, float* scores) noexcept nogil
    cdef int32_t mark(self, int32_t word) noexcept nogil
    cdef int _reward(self, const Config* config, float amount) except -1 nogil


cdef void fill_slots(const Config* config, int32_t* slots) noexcept nogil
