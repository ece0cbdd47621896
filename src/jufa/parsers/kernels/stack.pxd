from libc.stdint cimport int32_t, uint64_t

from jufa.decode.kernels.transitions cimport Config, Policy
from jufa.features.kernels.slots cimport SlotTable
from jufa.parsers.kernels.scorer cimport Scorer
from jufa.parsers.kernels.words cimport Words

cdef enum:
    SLOT_COUNT = 24


cdef class WordPolicy(Policy):
    cdef SlotTable templates
    cdef Words words

    cdef int32_t mark(self, int32_t word) noexcept nogil
    cdef void keys(self, const Config* config, uint64_t* keys) noexcept nogil


cdef class LinearPolicy(WordPolicy):
    cdef Scorer scorer

    cdef void score(self, const Config* config, float* scores) noexcept nogil
    cdef int _reward(self, const Config* config, float amount) except -1 nogil


cdef void fill_slots(const Config* config, int32_t* slots) noexcept nogil
