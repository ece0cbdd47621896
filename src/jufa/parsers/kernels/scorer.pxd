from libc.stdint cimport int32_t, uint64_t

from jufa.features.kernels.slots cimport SlotTable
from jufa.learn.kernels.linear cimport Linear
from jufa.parsers.kernels.words cimport Words

cdef struct Memo:
    uint64_t signature
    float scores[4]

cdef struct Pending:
    Memo* memo
    uint64_t signature
    Py_ssize_t first, size


cdef class Scorer:
    cdef readonly SlotTable templates
    cdef Linear linear
    cdef Words words
    cdef uint64_t _dropout
    cdef Memo* _memos

    cdef void score(self, const int32_t* slots, float* scores) noexcept nogil
    cdef int update(self, const int32_t* slots, const float* gradient, bint grow) except -1 nogil
